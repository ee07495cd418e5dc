//! What the fallbacks share while they run.

use std::cell::Cell;

use maxrec_interface::{Context, Features};
use maxrec_ir::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dead_code;
use crate::spread::Spreading;

/// What is known within one walk.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The floats that are known not to be denormals.
    pub(super) flushed: FxHashSet<Value>,
    /// For doubles that were computed as floats, those floats.
    pub(super) singles: FxHashMap<Value, Value>,
    pub(super) spreading: Spreading,
    pub(super) dead_code: dead_code::Memory,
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
