//! The state of a graphics pipeline, as its key holds it.

use std::array;
use std::ops::Range;

use maxrec_engine::{DrawState, attribute_type, comparison, feedback, target_type};
use maxrec_interface::{AttributeType, TessellationOutput};

use crate::bytes::{word_at, words_at};

/// Version 18 has the host's driver here, and all that follows is later by this much.
const DRIVER: Range<usize> = 16..24;

/// The offsets of whole bytes, without the driver.
mod offset {
    pub(super) const TARGET_FORMATS: usize = 8;
    pub(super) const ALPHA_REFERENCE: usize = 16;
    pub(super) const POINT_SIZE: usize = 20;
    pub(super) const DYNAMIC_ATTRIBUTES: usize = 56;
    pub(super) const ATTRIBUTES: usize = 104;
    pub(super) const FEEDBACK: usize = 424;
    pub(super) const FEEDBACK_LOCATIONS: usize = FEEDBACK + 4 * 12;
}

/// The first bit of each field that is packed into the first two words.
mod bit {
    pub(super) const DYNAMIC_VERTEX_INPUT: usize = 5;
    pub(super) const FEEDBACK: usize = 6;
    pub(super) const DEPTH_MINUS_ONE_TO_ONE: usize = 7;
    pub(super) const DOMAIN: usize = 10;
    pub(super) const SPACING: usize = 12;
    pub(super) const CLOCKWISE: usize = 14;
    pub(super) const DUAL_SOURCE: usize = 21;
    pub(super) const TOPOLOGY: usize = 24;
    pub(super) const ALPHA_TEST: usize = 32 + 1;
    pub(super) const EARLY_TESTS: usize = 32 + 4;
    pub(super) const FLIPS_Y: usize = 32 + 11;
}

pub(super) const fn bytes(version: u32) -> u64 {
    match version {
        ..=11 => 984,
        12..=17 => 1000,
        18.. => 1008,
    }
}

/// `state` has the length that [`bytes`] gives.
pub(super) fn read(mut state: Vec<u8>, version: u32) -> DrawState {
    use AttributeType::*;
    if version >= 18 {
        state.drain(DRIVER);
    }
    let bits = |first: usize, width: u32| word_at(&state, first / 32 * 4) >> (first % 32) & ((1 << width) - 1);
    let flag = |bit: usize| bits(bit, 1) != 0;

    let attribute = |index: usize| {
        let enabled = 8 * offset::ATTRIBUTES + 32 * index;
        match flag(bit::DYNAMIC_VERTEX_INPUT) {
            true => [Disabled, Float, Signed, Unsigned][bits(8 * offset::DYNAMIC_ATTRIBUTES + 2 * index, 2) as usize],
            false => attribute_type(flag(enabled), bits(enabled + 20, 3)),
        }
    };
    let buffer = |index: usize| {
        let [stream, count, stride] = words_at(&state, offset::FEEDBACK + 12 * index);
        feedback(stream, stride, count, &state[offset::FEEDBACK_LOCATIONS + 128 * index..][..128])
    };
    let domain = bits(bit::DOMAIN, 2);
    let output = match (domain, flag(bit::CLOCKWISE)) {
        (0, _) => TessellationOutput::Lines,
        (_, true) => TessellationOutput::Clockwise,
        (_, false) => TessellationOutput::CounterClockwise,
    };
    DrawState {
        topology: bits(bit::TOPOLOGY, 4),
        tessellation: domain | bits(bit::SPACING, 2) << 4 | (output as u32) << 8,
        attribute_types: array::from_fn(attribute),
        feedback: (0..4).filter(|_| flag(bit::FEEDBACK)).map(buffer).collect(),
        depth_minus_one_to_one: flag(bit::DEPTH_MINUS_ONE_TO_ONE),
        point_size: f32::from_bits(word_at(&state, offset::POINT_SIZE)),
        target_types: array::from_fn(|target| target_type(state[offset::TARGET_FORMATS + target])),
        early_tests: flag(bit::EARLY_TESTS),
        alpha_test: comparison(bits(bit::ALPHA_TEST, 3) + 1),
        alpha_reference: f32::from_bits(word_at(&state, offset::ALPHA_REFERENCE)),
        flips_y: flag(bit::FLIPS_Y),
        dual_source: version >= 18 && flag(bit::DUAL_SOURCE),
        ..DrawState::default()
    }
}
