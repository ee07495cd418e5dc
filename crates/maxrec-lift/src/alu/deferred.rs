//! The condition codes of an addition. Nearly always only its carry is read, so Z, S and O are made on demand.
//!
//! That works while the addition is the last writer on every path. A program that reads them from further away is lifted
//! again, with each of them made at once.

use maxrec_ir::{Build, Value};

use super::cc_state::{Addition, Lower, Terms};
use crate::state::{Flag, Lift};

impl Lift<'_> {
    #[inline]
    pub(super) fn set_cc_of_sum(&mut self, terms: Terms, sum: Value, result: Value, carries: Value, chained: bool) {
        self.cc_uses.carries[0] = carries;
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
        self.cc_uses.carries[1] = carry;
        match &mut self.deferred.last {
            Some(last) => last.first_carry = carry,
            None => self.set_flag_slot(Flag::Overflow, carry),
        }
    }

    pub(crate) fn set_cc_flag(&mut self, flag: Flag, value: Value) {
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
