//! What the fallbacks share while they run.

use std::cell::Cell;

use maxrec_interface::{Context, Features, TextureKind};
use maxrec_ir::{Rounding, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::float::soft_float::Format;
use crate::choice::Words;
use crate::spread::Spreading;
use crate::value_numbering::Arm;
use crate::{dead_code, rewrite};

/// The formats of a conversion or an operation, its rounding, and its number of operands.
type Signature = ([Format; 2], Rounding, usize);

/// What is known within one walk.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The floats that are known not to be denormals.
    pub(super) flushed: FxHashSet<Value>,
    /// For doubles that were computed as floats, those floats.
    pub(super) singles: FxHashMap<Value, Value>,
    pub(super) spreading: Spreading,
    /// The vectors of which a word is used.
    pub(super) extracted: FxHashSet<Value>,
    /// For writing subroutines, while the walk over their caller has its own.
    pub(super) rewrite: Option<Box<rewrite::Memory>>,
    pub(super) bindless_sizes: Vec<BindlessSizes>,
    /// The number of the subroutine for each.
    pub(super) subroutines: Vec<(Signature, usize)>,
    pub(super) dead_code: dead_code::Memory,
}

/// What the coordinates of a texture of the bindless heap are divided by, and where that was computed.
#[derive(Debug)]
pub(super) struct BindlessSizes {
    pub(super) entry: Value,
    pub(super) kind: TextureKind,
    pub(super) arm: Arm,
    pub(super) sizes: Words,
}

/// The last read of a constant at a base that is a multiple of 16. The next is mostly of the same row.
#[derive(Clone, Copy, Default)]
pub(super) struct LastRow {
    pub(super) arm: u64,
    pub(super) base: Value,
    pub(super) displacement: u32,
    pub(super) row: Value,
}

pub(crate) struct Lowering<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) memory: &'a mut Memory,
    pub(super) last_row: LastRow,
    /// The arm, the base and the shift of the last index into memory, with that index.
    pub(super) last_index: Cell<((u64, Value, u32), Value)>,
    /// Whether the function may discard, once that has been asked.
    pub(super) discards: Option<bool>,
}

impl<'a> Lowering<'a> {
    #[inline]
    pub(crate) fn new(cx: &'a Context<'a>, memory: &'a mut Memory) -> Self {
        memory.flushed.clear();
        memory.singles.clear();
        memory.bindless_sizes.clear();
        memory.subroutines.clear();
        Self { cx, memory, last_row: LastRow::default(), last_index: Cell::default(), discards: None }
    }

    #[inline]
    pub(super) fn has(&self, features: Features) -> bool {
        self.cx.has(features)
    }

    #[inline]
    pub(super) fn is_exact(&self) -> bool {
        self.cx.options().exact
    }
}
