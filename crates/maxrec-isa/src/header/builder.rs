//! Writes a header, for the assembler.

use maxrec_interface::Stage;
use maxrec_interface::attribute::{CLIP_DISTANCE, COLORS, GENERIC, TEXTURE_COORDS, VIEWPORT_MASK};

use super::{INPUT_MAP, LAYOUT, MAP_END, Number, OUTPUT_MAP, STAGE, VERTEX_LAYOUT, WORDS};

const FRAGMENT_LAYOUT: u32 = 2;
const VERSION: Number = Number { first: 5, width: 5 };
const CURRENT_VERSION: u32 = 3;

/// The first bit of each further part of a fragment program's input map.
const GENERIC_MODES: usize = 192;
const CLIP_DISTANCE_MAP: usize = 464;
const TEXTURE_COORD_MODES: usize = 480;
/// A fragment program reads only the two colours before this address.
const BACK_COLORS: u32 = COLORS + 32;

/// A set of attributes in the header. That of an interpolation has the value of its two bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Map {
    Inputs,
    Flat = 1,
    Perspective = 2,
    ScreenLinear = 3,
    Outputs,
}

pub(crate) struct Builder {
    pub(crate) words: [u32; WORDS],
    stage: Stage,
}

impl Builder {
    pub(crate) fn new(stage: Stage) -> Self {
        let mut builder = Self { words: [0; WORDS], stage };
        builder.set(LAYOUT, if stage == Stage::Fragment { FRAGMENT_LAYOUT } else { VERTEX_LAYOUT });
        builder.set(VERSION, CURRENT_VERSION);
        builder.set(STAGE, stage as u32 + 1);
        builder
    }

    /// No number crosses from one word to the next.
    pub(crate) fn set(&mut self, Number { first, width }: Number, value: u32) {
        let mask = u32::MAX >> (32 - width) << (first % 32);
        let word = &mut self.words[first / 32];
        *word = *word & !mask | value << (first % 32) & mask;
    }

    /// Adds an attribute to a set, or tells that the set has no place for it.
    pub(crate) fn insert(&mut self, map: Map, address: u32) -> bool {
        let word = address as usize / 4;
        let mode = |first: usize, from: u32| (first + 2 * (word - from as usize / 4), 2, map as u32);
        let (first, width, value) = match (self.stage, map, address) {
            (Stage::Fragment, Map::Inputs, ..GENERIC) => (INPUT_MAP + word, 1, 1),
            (Stage::Fragment, Map::Inputs, CLIP_DISTANCE..TEXTURE_COORDS) => {
                (CLIP_DISTANCE_MAP + word - CLIP_DISTANCE as usize / 4, 1, 1)
            }
            (Stage::Fragment, Map::Inputs | Map::Outputs, _) => return false,
            (Stage::Fragment, _, GENERIC..BACK_COLORS) => mode(GENERIC_MODES, GENERIC),
            (Stage::Fragment, _, TEXTURE_COORDS..VIEWPORT_MASK) => mode(TEXTURE_COORD_MODES, TEXTURE_COORDS),
            (_, Map::Inputs, ..MAP_END) => (INPUT_MAP + word, 1, 1),
            (_, Map::Outputs, ..MAP_END) => (OUTPUT_MAP + word, 1, 1),
            _ => return false,
        };
        self.set(Number { first, width }, value);
        true
    }
}
