//! What the lifter remembers of the instructions that have set condition codes.

use maxrec_ir::Value;

/// Finds out whether a program may read a condition code that no source says how to set.
/// Most programs that set one never do.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CcUses {
    /// A bit for each flag that is set by a guess somewhere, and for each that is read from a writer not known.
    pub(super) guessed: u32,
    pub(super) read: u32,
    /// The last addition's carry, and the last first carry of an IADD3.
    pub(super) carries: [Value; 2],
    /// The Z of the last IMNMX that left the order of its words.
    pub(super) equal_so_far: Value,
}

/// The operands of an addition, before they are complemented.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub(super) a: Value,
    pub(super) b: Value,
    pub(super) neg_a: bool,
    pub(super) neg_b: bool,
}

/// What the Z of an addition with .X also depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lower {
    Nothing,
    /// The result of the addition before it.
    Word(Value),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Addition {
    pub(super) terms: Terms,
    pub(super) sum: Value,
    /// The sum, once it is saturated.
    pub(super) result: Value,
    pub(super) lower: Lower,
    /// What IADD3 leaves in O, or `Value::NONE` where that is the overflow.
    pub(super) first_carry: Value,
    pub(super) is_guarded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deferred {
    /// Nothing is deferred.
    pub(super) is_off: bool,
    pub(super) last: Option<Addition>,
    /// Some condition codes were never made, and some were read from the slots, which may so be stale.
    pub(super) has_dropped: bool,
    pub(super) has_read_slots: bool,
}

impl Deferred {
    pub(crate) const OFF: Self = Self { is_off: true, last: None, has_dropped: false, has_read_slots: false };

    /// Whether a condition code may have been read that was never made.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_dropped && self.has_read_slots
    }

    /// Control may come here by another way than through the last addition, or a condition code is overwritten.
    #[inline]
    pub(crate) fn forget(&mut self) {
        self.has_dropped |= self.last.take().is_some();
    }

    #[inline]
    pub(crate) fn end_predicated_run(&mut self) {
        if self.last.is_some_and(|last| last.is_guarded) {
            self.forget();
        }
    }
}
