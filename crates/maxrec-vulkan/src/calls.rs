//! A case's draws, as an emulated pipeline sees them.

use std::borrow::Cow;

use maxrec::{DrawBuffer, DrawCall, InputTopology, PageTable};
use maxrec_cases::{Case, Draw, Memory, Topology};

/// The values of each draw, and a case that also has the vertices and the indices in its memory.
pub(crate) fn draw_calls<'a>(case: &'a Case, draw: &Draw, is_emulated: bool) -> (Cow<'a, Case>, Vec<DrawCall>) {
    let (mut whole, mut common) = (Cow::Borrowed(case), DrawCall::new(0, 0));
    let mut add = |words: &[u32]| {
        let end = whole.memory.iter().map(|range| range.address + 4 * range.words.len() as u64).max().unwrap_or(0);
        // A word into its page, so that no test passes only as its buffers are aligned.
        let address = (end >> PageTable::PAGE_BITS).wrapping_add(1) << PageTable::PAGE_BITS | 4;
        if is_emulated {
            whole.to_mut().memory.push(Memory::new(address, words));
        }
        DrawBuffer::new(address, size_of_val(words) as u32)
    };
    for (buffer, attribute) in common.vertex_buffers.iter_mut().zip(&draw.attributes) {
        *buffer = add(&attribute.words);
        (buffer.stride, buffer.divisor) = (attribute.format.bytes() as u32, attribute.per_instance.into());
    }
    if let Some(indices) = &draw.indices {
        (common.index_bytes, common.indices) = (indices.bytes, add(&indices.words).address);
    }
    for (buffer, &address) in common.feedback_buffers.iter_mut().zip(&draw.feedback) {
        let bytes = case.locate(address).map_or(0, |(range, offset)| 4 * case.memory[range].words.len() - offset);
        *buffer = DrawBuffer::new(address, bytes as u32);
    }
    common.patch_vertices = draw.patch_size;
    let calls = draw.ranges().map(|range| {
        let mut call = common.clone();
        (call.count, call.instances, call.base_vertex) = (range.vertices, range.instances, range.first_vertex);
        (call.base_instance, call.indices) =
            (range.first_instance, call.indices + u64::from(range.first_index * call.index_bytes));
        call
    });
    (whole, calls.collect())
}

/// The draw of an emulated pipeline's last step, which has only the case's targets.
pub(crate) fn list_of(primitives: InputTopology, draw: &Draw) -> Draw {
    let topology = match primitives.vertices() {
        1 => Topology::Points,
        2 => Topology::Lines,
        _ => Topology::Triangles,
    };
    let mut list = Draw::new(topology, 0, draw.size);
    (list.layers, list.targets, list.depth) = (draw.layers, draw.targets.clone(), draw.depth.clone());
    list
}
