//! Reads the state of a draw from the 3D class's registers.

use std::array;

use maxrec_interface::{
    Attributes, Comparison, DrawBuffer, DrawCall, PrimitiveTopology, VertexAttribute, VertexNumber,
};

use crate::bits::{address, bits};
use crate::draw_state::{DrawState, attribute_type, comparison, feedback};
use crate::method::*;
use crate::texels::target_type;

/// The footprint over which alpha to coverage is dithered.
const PIXELS_2X2: u32 = 1;

/// A register file. What lies past its end reads as 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Registers<'a>(pub(crate) &'a [u32]);

impl Registers<'_> {
    pub(crate) fn word(self, method: u32) -> u32 {
        self.0.get(method as usize / 4).copied().unwrap_or(0)
    }

    pub(crate) fn bits(self, method: u32, high: usize, low: usize) -> u32 {
        bits(&[self.word(method)], high, low)
    }

    pub(crate) fn flag(self, method: u32) -> bool {
        self.word(method) & 1 != 0
    }

    fn float(self, method: u32) -> f32 {
        f32::from_bits(self.word(method))
    }

    /// The 40-bit address whose high word is at a method.
    pub(crate) fn address(self, method: u32) -> u64 {
        address(self.bits(method, 7, 0), self.word(method + 4))
    }

    pub(crate) fn passed_through(self) -> Attributes {
        Attributes::from_words(array::from_fn(|index| !self.word(PASSTHROUGH_SKIP_MASK + 4 * index as u32)))
    }

    pub(crate) fn draw_state(self) -> DrawState {
        let attribute = |method| attribute_type(self.bits(method, 6, 6) == 0, self.bits(method, 29, 27));
        let formats: [u8; 8] = array::from_fn(|output| self.target_format(output));
        let viewport_transform_off = !self.flag(VIEWPORT_TRANSFORM);
        DrawState {
            topology: self.topology(),
            tessellation: self.word(TESSELLATION),
            attribute_types: array::from_fn(|index| attribute(VERTEX_ATTRIBUTE + 4 * index as u32)),
            feedback: (0..4).filter(|_| self.flag(FEEDBACK_ENABLE)).map(|buffer| self.feedback(buffer)).collect(),
            depth_minus_one_to_one: !self.flag(Z_CLIP_RANGE),
            viewport_transform_off,
            viewport: Some([0, 4].map(|axis| match viewport_transform_off {
                true => self.bits(SURFACE_CLIP + axis, 31, 16) as f32,
                false => 2.0 * self.float(VIEWPORT_SCALE + axis).abs(),
            })),
            point_size: self.float(POINT_SIZE),
            overrides_point_size: !self.flag(PROGRAM_POINT_SIZE),
            clip_distances: Some(self.word(CLIP_ENABLE) as u8),
            target_types: formats.map(target_type),
            targets: formats.iter().rfold(0, |targets, &format| targets << 1 | u8::from(format != 0)),
            has_one_color: !self.flag(MRT_ENABLE),
            early_tests: self.flag(EARLY_Z),
            post_depth_coverage: self.flag(POST_DEPTH_COVERAGE),
            per_sample: self.bits(HYBRID_ANTI_ALIAS, 3, 0) > 1,
            alpha_test: if self.flag(ALPHA_TEST) { comparison(self.word(ALPHA_FUNCTION)) } else { Comparison::Always },
            alpha_reference: self.float(ALPHA_REFERENCE),
            dithered_coverage: self.flag(ALPHA_CONTROL) && self.bits(ALPHA_DITHER, 3, 0) == PIXELS_2X2,
            flips_y: self.flag(WINDOW_ORIGIN),
            dual_source: self.blends_second_source(),
            vertex_attributes: (0..32).filter_map(|location| self.vertex_attribute(location)).collect(),
            primitive_restart: self.flag(RESTART),
            last_provoking_vertex: self.flag(PROVOKING_VERTEX),
            two_sided_color: self.flag(TWO_SIDED_LIGHT),
            point_sprites: self
                .flag(POINT_SPRITE)
                .then(|| (self.bits(POINT_SPRITE_SELECT, 12, 3), self.bits(POINT_SPRITE_SELECT, 2, 2) == 0)),
        }
    }

    /// The number that `BEGIN` has for the primitives.
    fn topology(self) -> u32 {
        if !self.flag(TOPOLOGY_OVERRIDE) {
            return self.bits(BEGIN, 15, 0);
        }
        use PrimitiveTopology::*;
        let topology = match self.bits(TOPOLOGY, 15, 0) {
            0x1 | 0x1001 => Points,
            0x2 | 0x1002 | 0x100f | 0x1018 | 0x101b => Lines,
            0x3 | 0x1010 | 0x1011 => LineStrip,
            0x5 | 0x1013 | 0x1014 => TriangleStrip,
            0x1015..=0x1017 => TriangleFan,
            shared @ 0xa..=0xe => return shared,
            _ => Triangles,
        };
        topology as u32
    }

    /// An attribute's place and format, if it is enabled and has one that is known.
    fn vertex_attribute(self, location: u32) -> Option<VertexAttribute> {
        use VertexNumber::*;
        let field = |high, low| self.bits(VERTEX_ATTRIBUTE + 4 * location, high, low);
        let bits = match field(26, 21) {
            _ if field(6, 6) != 0 => return None,
            0x01 => [32; 4],
            0x02 => [32, 32, 32, 0],
            0x04 => [32, 32, 0, 0],
            0x12 => [32, 0, 0, 0],
            0x03 => [16; 4],
            0x05 => [16, 16, 16, 0],
            0x0f => [16, 16, 0, 0],
            0x1b => [16, 0, 0, 0],
            0x0a | 0x2f => [8; 4],
            0x13 | 0x33 => [8, 8, 8, 0],
            0x18 | 0x32 => [8, 8, 0, 0],
            0x1d => [8, 0, 0, 0],
            0x34 => [0, 0, 0, 8],
            0x30 => [10, 10, 10, 2],
            0x31 => [11, 11, 10, 0],
            _ => return None,
        };
        let number = *[Snorm, Unorm, Signed, Unsigned, UnsignedScaled, SignedScaled, Float]
            .get(field(29, 27).checked_sub(1)? as usize)?;
        let mut attribute = VertexAttribute::new(location, field(4, 0), bits, number);
        (attribute.offset, attribute.swaps_red_and_blue) = (field(20, 7), field(31, 31) != 0);
        Some(attribute)
    }

    /// Fills in all of a draw that registers hold.
    pub(crate) fn draw_call(self, mut draw: DrawCall, first_index: Option<u32>) -> DrawCall {
        (draw.base_instance, draw.patch_vertices) = (self.word(BASE_INSTANCE), self.bits(PATCH, 7, 0));
        if let Some(first) = first_index {
            (draw.index_bytes, draw.restart_index) = (1 << self.bits(INDEX_BUFFER + 16, 1, 0), self.word(RESTART + 4));
            draw.indices = self.address(INDEX_BUFFER) + u64::from(first) * u64::from(draw.index_bytes);
            draw.base_vertex = self.word(BASE_VERTEX);
        }
        for (number, buffer) in (0..).zip(&mut draw.vertex_buffers) {
            let (stream, last) = (VERTEX_STREAM + 16 * number, self.address(VERTEX_STREAM_LIMIT + 8 * number));
            let address = self.address(stream + 4);
            let bytes = u64::from(self.bits(stream, 12, 12)) * (last + 1).saturating_sub(address);
            *buffer = DrawBuffer::new(address, bytes.try_into().unwrap_or(u32::MAX));
            buffer.stride = self.bits(stream, 11, 0);
            if self.flag(VERTEX_STREAM_INSTANCE + 4 * number) {
                // With a frequency of 0, all instances share the first element.
                buffer.divisor = Some(self.word(stream + 12)).filter(|&frequency| frequency > 0).unwrap_or(u32::MAX);
            }
        }
        for (method, buffer) in (FEEDBACK_BUFFER..).step_by(32).zip(&mut draw.feedback_buffers) {
            *buffer =
                DrawBuffer::new(self.address(method + 4), if self.flag(method) { self.word(method + 12) } else { 0 });
        }
        draw
    }

    /// The format of the target to which a fragment program's output goes, or 0.
    fn target_format(self, output: usize) -> u8 {
        let target = self.bits(TARGET_SELECT, 6 + 3 * output, 4 + 3 * output);
        if output as u32 >= self.bits(TARGET_SELECT, 3, 0) { 0 } else { self.word(TARGET_FORMAT + 64 * target) as u8 }
    }

    fn feedback(self, buffer: u32) -> maxrec_interface::Feedback {
        let control = FEEDBACK_CONTROL + 16 * buffer;
        let layout: [_; 32] =
            array::from_fn(|at| self.word(FEEDBACK_LAYOUT + 128 * buffer + 4 * at as u32).to_le_bytes());
        feedback(self.bits(control, 1, 0), self.word(control + 8), self.bits(control + 4, 7, 0), layout.as_flattened())
    }

    fn blends_second_source(self) -> bool {
        // The offsets, from the switch for a separate alpha, of the coefficients of the colour and then of the alpha.
        let (separate, coefficients) = match self.flag(BLEND_PER_TARGET) {
            true => (TARGET_BLEND, [0x8, 0xc, 0x14, 0x18]),
            false => (BLEND_SEPARATE_ALPHA, [0x8, 0xc, 0x14, 0x1c]),
        };
        // Each has a number for OpenGL and one for Direct3D.
        let is_second = |offset: &u32| matches!(self.word(separate + offset), 0xc900..=0xc903 | 0x10..=0x13);
        self.flag(BLEND_ENABLE) && coefficients[..if self.flag(separate) { 4 } else { 2 }].iter().any(is_second)
    }
}
