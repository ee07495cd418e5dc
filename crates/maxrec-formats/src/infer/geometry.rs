//! What a geometry program emits.

use maxrec_interface::Attributes;
use maxrec_isa::modifiers::Output;
use maxrec_isa::{Opcode, Reg, Source, ops};

use crate::code;

/// The most vertices, and the most words in all of them, that every Vulkan host takes.
const MOST_VERTICES: u32 = 256;
const MOST_WORDS: u32 = 1024;

/// The topology is the simplest that the longest strip fills. A loop may emit any number of vertices.
pub(super) fn directives(code: &[u8], outputs: Attributes) -> Vec<String> {
    let (mut vertices, mut strip, mut longest_strip) = (0u32, 0u32, 0);
    let (mut last_emit, mut last_cut, mut repeats, mut has_streams) = (None, None, false, false);
    for (address, instruction) in code::instructions(code) {
        if instruction.opcode() == Opcode::Out {
            let output = ops::Out::from(instruction);
            has_streams |= !matches!(output.b(), Source::Immediate(0) | Source::Register(Reg::ZERO));
            if output.op() != Output::Cut {
                (vertices, strip, last_emit) = (vertices + 1, strip + 1, Some(address));
                longest_strip = longest_strip.max(strip);
            }
            if output.op() != Output::Emit {
                (strip, last_cut) = (0, Some(address));
            }
        } else if let Some(start) = code::branch_target(address, instruction)
            && last_emit >= Some(start)
        {
            repeats = true;
            if last_cut < Some(start) {
                longest_strip = u32::MAX;
            }
        }
    }
    if vertices == 0 && !outputs.is_empty() {
        return vec![".passthrough".into()];
    }
    let topology = match longest_strip {
        _ if has_streams => "points",
        0 | 1 => "points",
        2 => "line_strip",
        _ => "triangle_strip",
    };
    let room = (MOST_WORDS / outputs.iter().count().max(1) as u32).min(MOST_VERTICES);
    let vertices = if repeats { vertices.max(room) } else { vertices };
    vec![
        format!(".output_topology {topology}"),
        format!(".max_output_vertices {}", vertices.clamp(1, MOST_WORDS)),
        format!(".stream_mask {}", if has_streams { 15 } else { 1 }),
        ".threads_per_primitive 1".into(),
    ]
}
