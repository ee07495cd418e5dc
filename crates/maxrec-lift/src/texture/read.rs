//! What the texture instructions have in common.

use maxrec_interface::TextureKind;
use maxrec_ir::Op;
use maxrec_isa::Pred;

/// Levels of detail are fixed-point numbers with this many steps to a level.
pub(super) const LEVEL_STEPS: f32 = 256.0;

/// What a read asks for, apart from its operands.
#[derive(Clone, Copy)]
pub(super) struct Read {
    pub(super) kind: TextureKind,
    pub(super) index: u32,
    pub(super) bindless: bool,
    pub(super) compare: bool,
    pub(super) multisample: bool,
    /// The predicate that is set where a texel is not resident.
    pub(super) non_resident: Pred,
}

impl Read {
    pub(super) fn bound(kind: TextureKind, index: u32, compare: bool) -> Self {
        Self { kind, index, bindless: false, compare, multisample: false, non_resident: Pred::TRUE }
    }

    pub(super) fn flags(self) -> u32 {
        if self.non_resident.is_true() { 0 } else { Op::SPARSE }
    }

    pub(super) fn coordinate_count(self) -> usize {
        self.kind.coordinates()
    }
}
