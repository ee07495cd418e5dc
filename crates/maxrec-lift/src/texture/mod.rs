//! Texture instructions, and how each names its texture.

mod fetch;
mod gather;
mod operands;
mod query;
mod results;
mod sample;

use maxrec_interface::TextureKind;
use maxrec_ir::{Build, Lookup, Op, Value};
use maxrec_isa::Pred;
use maxrec_isa::modifiers::Dimension;

use self::operands::Operands;
use crate::state::Lift;

/// Levels of detail are fixed-point numbers with this many steps to a level.
const LEVEL_STEPS: f32 = 256.0;

/// What a read asks for, apart from its operands.
#[derive(Clone, Copy)]
struct Read {
    kind: TextureKind,
    index: u32,
    bindless: bool,
    compare: bool,
    multisample: bool,
    /// The predicate that is set where a texel is not resident.
    non_resident: Pred,
}

impl Read {
    fn bound(kind: TextureKind, index: u32, compare: bool) -> Self {
        Self { kind, index, bindless: false, compare, multisample: false, non_resident: Pred::TRUE }
    }

    fn flags(self) -> u32 {
        if self.non_resident.is_true() { 0 } else { Op::SPARSE }
    }

    fn coordinate_count(self) -> usize {
        self.kind.dimensions() + usize::from(self.kind.is_array())
    }
}

impl Lift<'_> {
    fn texture_kind(&mut self, dimension: Dimension) -> TextureKind {
        match dimension {
            Dimension::D1 => TextureKind::D1,
            Dimension::D1Array => TextureKind::D1Array,
            Dimension::D2 => TextureKind::D2,
            Dimension::D2Array => TextureKind::D2Array,
            Dimension::D3 => TextureKind::D3,
            Dimension::Cube => TextureKind::Cube,
            Dimension::CubeArray => TextureKind::CubeArray,
            Dimension::Reserved => {
                self.reserved();
                TextureKind::D2
            }
        }
    }

    fn texture_of(&mut self, read: Read, operands: &mut Operands, is_fetch: bool) -> Value {
        let handle = read.bindless.then(|| self.guarded_reg(operands.next()));
        let mut lookup = Lookup::default();
        (lookup.word, lookup.kind) = (read.index as u16, Some(read.kind));
        (lookup.compare, lookup.multisample) = (read.compare, read.multisample);
        lookup.filters = !is_fetch;
        lookup.may_be_buffer = is_fetch && read.kind == TextureKind::D1;
        self.find_texture(handle, lookup)
    }
}
