//! The condition codes of an addition. Nearly always only its carry is read, so Z, S and O are made on demand.
//!
//! That works while the addition is the last writer on every path. A program that reads them from further away is lifted
//! again, with each of them made at once.

use maxrec_ir::{Build, Value};

use super::add::Terms;
use crate::state::{Flag, Lift};

/// What the Z of an addition with .X also depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lower {
    Nothing,
    /// The result of the addition before it.
    Word(Value),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
struct Addition {
    terms: Terms,
    sum: Value,
    /// The sum, once it is saturated.
    result: Value,
    lower: Lower,
    /// What IADD3 leaves in O, or `Value::NONE` where that is the overflow.
    first_carry: Value,
    is_guarded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deferred {
    /// Nothing is deferred.
    is_off: bool,
    last: Option<Addition>,
    /// Some condition codes were never made, and some were read from the slots, which may so be stale.
    has_dropped: bool,
    has_read_slots: bool,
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

impl Lift<'_> {
    #[inline]
    pub(super) fn set_cc_of_sum(&mut self, terms: Terms, sum: Value, result: Value, carries: Value, chained: bool) {
        self.code_uses.carries[0] = carries;
        if self.deferred.is_off {
            let [a, b] = self.complemented(terms);
            let flags = [self.is_zero(result, chained), self.slt(result, 0), carries, self.overflow(a, b, sum)];
            return self.set_cc(flags);
        }
        let lower = match self.deferred.last {
            _ if !chained => Lower::Nothing,
            Some(Addition { result, lower: Lower::Nothing, .. }) => Lower::Word(result),
            _ => Lower::Unknown,
        };
        self.set_flag_slot(Flag::Carry, carries);
        let (first_carry, is_guarded) = (Value::NONE, self.guard.is_some());
        self.deferred.last = Some(Addition { terms, sum, result, lower, first_carry, is_guarded });
    }

    /// Puts a carry in the place of the last addition's overflow.
    pub(super) fn set_first_carry(&mut self, carry: Value) {
        self.code_uses.carries[1] = carry;
        match &mut self.deferred.last {
            Some(last) => last.first_carry = carry,
            None => self.set_flag_slot(Flag::Overflow, carry),
        }
    }

    pub(crate) fn set_code(&mut self, flag: Flag, value: Value) {
        self.deferred.forget();
        self.set_flag_slot(flag, value);
    }

    #[inline]
    pub(crate) fn flag(&mut self, flag: Flag) -> Value {
        match flag {
            Flag::Carry | Flag::Barrier => self.flag_slot(flag),
            _ => self.deferred_flag(flag),
        }
    }

    #[inline(never)]
    fn deferred_flag(&mut self, flag: Flag) -> Value {
        let Some(Addition { terms, sum, result, lower, first_carry, .. }) = self.deferred.last else {
            self.deferred.has_read_slots = true;
            return self.flag_slot(flag);
        };
        match (flag, lower) {
            (Flag::Sign, _) => self.slt(result, 0),
            (Flag::Overflow, _) if first_carry != Value::NONE => first_carry,
            (Flag::Overflow, _) => {
                let [a, b] = self.complemented(terms);
                self.overflow(a, b, sum)
            }
            (_, Lower::Nothing) => self.ieq(result, 0),
            (_, Lower::Word(lower)) => {
                let (is_zero, lower_is_zero) = (self.ieq(result, 0), self.ieq(lower, 0));
                self.logical_and(is_zero, lower_is_zero)
            }
            (_, Lower::Unknown) => {
                (self.deferred.has_dropped, self.deferred.has_read_slots) = (true, true);
                Value::FALSE
            }
        }
    }
}
