//! The pipeline state that changes a translation.

use std::array;

use maxrec::{Attributes, Feedback, PipelineState, VertexAttribute};

use crate::convert::{ToC, field, mirror};
use crate::error::{Failure, Result};
use crate::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecFeedback {
    pub stream: u32,
    pub stride: u32,
    /// The number of words in use.
    pub word_count: u32,
    /// The words of a vertex, each as its attribute's address divided by 4. 0xff leaves one out.
    pub words: [u8; 128],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecPipelineState {
    pub size: u32,
    pub attribute_types: [MaxrecAttributeType; 32],
    pub target_types: [MaxrecNumberType; 8],
    /// Without this, the stage before is taken to write just the varyings that are read.
    pub has_previous_outputs: MaxrecBool,
    /// Later stages: the outputs of the stage before. What it does not write of a vertex reads as (0, 0, 0, 1).
    pub previous_outputs: MaxrecAttributes,
    /// Without this, every output is kept.
    pub has_next_inputs: MaxrecBool,
    /// Vertex stages: the inputs of the stage after. Just these are written, as (0, 0, 0, 1) if the program does not.
    pub next_inputs: MaxrecAttributes,
    pub input_topology: MaxrecInputTopology,
    pub tessellation: MaxrecTessellation,
    pub quads: MaxrecBool,
    pub fixed_point_size: MaxrecBool,
    pub symmetric_depth: MaxrecBool,
    pub positions_are_pixels: MaxrecBool,
    pub clip_distances: u32,
    /// The number of buffers of transform feedback in use.
    pub feedback_count: u32,
    pub feedback: [MaxrecFeedback; 4],
    pub early_tests: MaxrecBool,
    pub post_depth_coverage: MaxrecBool,
    pub per_sample: MaxrecBool,
    pub depth_promise: MaxrecDepthPromise,
    pub alpha_test: MaxrecComparison,
    pub dithered_coverage: MaxrecBool,
    pub mirrored_y: MaxrecBool,
    pub dual_source: MaxrecBool,
    pub single_color: u32,
    pub scales_resolution: MaxrecBool,
    /// Which textures and images are scaled is told by the parameters that have a bit for each element.
    pub scales_elements: MaxrecBool,
    /// Without this, the control stage is taken to write all the per-patch words that are read.
    pub has_previous_patch_outputs: MaxrecBool,
    /// Tessellation evaluation: the per-patch outputs of the control stage. Other words read as 0.
    pub previous_patch_outputs: MaxrecAttributes,
    /// Without this, only the program's own per-patch words are written.
    pub has_next_patch_inputs: MaxrecBool,
    /// Tessellation control: the per-patch inputs of the evaluation stage. Those that the program leaves out are 0.
    pub next_patch_inputs: MaxrecAttributes,
    /// Without this, `primitive_topology` is unknown.
    pub has_primitive_topology: MaxrecBool,
    pub primitive_topology: MaxrecPrimitiveTopology,
    pub primitive_restart: MaxrecBool,
    pub last_provoking_vertex: MaxrecBool,
    /// The number of `vertex_attributes` in use.
    pub vertex_attribute_count: u32,
    pub vertex_attributes: [MaxrecVertexAttribute; 32],
    pub two_sided_color: MaxrecBool,
    pub point_sprite_coords: u32,
    pub point_origin_lower_left: MaxrecBool,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecVertexAttribute {
    pub location: u32,
    pub buffer: u32,
    pub offset: u32,
    pub bits: [u8; 4],
    pub number: MaxrecVertexNumber,
    pub swaps_red_and_blue: MaxrecBool,
}

impl ToC<MaxrecVertexAttribute> for VertexAttribute {
    fn to_c(&self) -> MaxrecVertexAttribute {
        let Self { location, buffer, offset, bits, number, swaps_red_and_blue, .. } = *self;
        MaxrecVertexAttribute {
            location,
            buffer,
            offset,
            bits,
            number: number.to_c(),
            swaps_red_and_blue: swaps_red_and_blue.into(),
        }
    }
}

mirror!(PipelineState <-> MaxrecPipelineState {
    attribute_types, target_types, input_topology, tessellation, quads, fixed_point_size, symmetric_depth,
    positions_are_pixels, clip_distances, early_tests, post_depth_coverage, per_sample, depth_promise, alpha_test,
    dithered_coverage, mirrored_y, dual_source, single_color, scales_resolution, scales_elements,
    primitive_restart, last_provoking_vertex, two_sided_color, point_sprite_coords, point_origin_lower_left;
    |it| has_previous_outputs: it.previous_outputs.is_some(), previous_outputs: it.previous_outputs.unwrap_or_default(),
    has_next_inputs: it.next_inputs.is_some(), next_inputs: it.next_inputs.unwrap_or_default(),
    has_previous_patch_outputs: it.previous_patch_outputs.is_some(),
    previous_patch_outputs: it.previous_patch_outputs.unwrap_or_default(),
    has_next_patch_inputs: it.next_patch_inputs.is_some(), next_patch_inputs: it.next_patch_inputs.unwrap_or_default(),
    has_primitive_topology: it.primitive_topology.is_some(),
    primitive_topology: it.primitive_topology.unwrap_or_default(),
    vertex_attribute_count: it.vertex_attributes,
    vertex_attributes: array::from_fn(|index| it.vertex_attributes.get(index).copied().unwrap_or_default()),
    feedback_count: it.feedback, feedback: array::from_fn(|index| it.feedback.get(index))
} back read_links_and_lists);

impl ToC<MaxrecFeedback> for Option<&Feedback> {
    fn to_c(&self) -> MaxrecFeedback {
        let (stream, stride, words) = self.map_or((0, 0, &[][..]), |it| (it.stream, it.stride, &it.words));
        let word = |index| words.get(index).copied().unwrap_or(Feedback::SKIP);
        MaxrecFeedback { stream, stride, word_count: words.len() as u32, words: array::from_fn(word) }
    }
}

fn read_links_and_lists(from: &MaxrecPipelineState, to: &mut PipelineState) -> Result<()> {
    let link = |is_known: MaxrecBool, set: MaxrecAttributes| (is_known != 0).then(|| Attributes::from_words(set.words));
    to.previous_outputs = link(from.has_previous_outputs, from.previous_outputs);
    to.next_inputs = link(from.has_next_inputs, from.next_inputs);
    to.previous_patch_outputs = link(from.has_previous_patch_outputs, from.previous_patch_outputs);
    to.next_patch_inputs = link(from.has_next_patch_inputs, from.next_patch_inputs);
    to.primitive_topology =
        (from.has_primitive_topology != 0).then(|| field(from.primitive_topology, "primitive_topology")).transpose()?;
    for given in in_use(&from.vertex_attributes, from.vertex_attribute_count, "vertex_attribute_count")? {
        let mut attribute =
            VertexAttribute::new(given.location, given.buffer, given.bits, field(given.number, "number")?);
        (attribute.offset, attribute.swaps_red_and_blue) = (given.offset, given.swaps_red_and_blue != 0);
        to.vertex_attributes.push(attribute);
    }
    for buffer in in_use(&from.feedback, from.feedback_count, "feedback_count")? {
        let words = in_use(&buffer.words, buffer.word_count, "word_count")?;
        to.feedback.push(Feedback::new(buffer.stream, buffer.stride, words));
    }
    Ok(())
}

fn in_use<'a, T>(array: &'a [T], count: u32, name: &str) -> Result<&'a [T]> {
    array.get(..count as usize).ok_or_else(|| Failure::argument(format!("{name}: {count} is past {}", array.len())))
}
