//! 64-bit integers as pairs of words, for instructions that compute with more than 32 bits.

use maxrec_ir::{Build, Value};

use crate::state::Lift;

#[derive(Clone, Copy, Debug)]
pub(super) struct I64 {
    pub(super) low: Value,
    pub(super) high: Value,
}

impl Lift<'_> {
    pub(super) fn widen(&mut self, low: Value, signed: bool) -> I64 {
        I64 { low, high: if signed { self.sshr(low, 31) } else { Value::ZERO } }
    }

    pub(super) fn i64_literal(&mut self, value: i64) -> I64 {
        I64 { low: self.literal(value as u32), high: self.literal((value >> 32) as u32) }
    }

    pub(super) fn i64_select(&mut self, condition: Value, a: I64, b: I64) -> I64 {
        I64 { low: self.select(condition, a.low, b.low), high: self.select(condition, a.high, b.high) }
    }

    pub(super) fn i64_add(&mut self, a: I64, b: I64) -> I64 {
        let (low, high) = (self.iadd(a.low, b.low), self.iadd(a.high, b.high));
        let carries = self.ult(low, a.low);
        let carry = self.select(carries, 1, 0);
        I64 { low, high: self.iadd(high, carry) }
    }

    pub(super) fn i64_negate(&mut self, a: I64) -> I64 {
        let (borrow, high) = (self.umin(a.low, 1), self.isub(0, a.high));
        I64 { low: self.isub(0, a.low), high: self.isub(high, borrow) }
    }

    pub(super) fn i64_negate_if(&mut self, condition: Value, a: I64) -> I64 {
        if condition == Value::FALSE {
            return a;
        }
        let negated = self.i64_negate(a);
        self.i64_select(condition, negated, a)
    }

    /// The signed `a < b`.
    pub(super) fn i64_less(&mut self, a: I64, b: I64) -> Value {
        let (same_high, by_low, by_high) = (self.ieq(a.high, b.high), self.ult(a.low, b.low), self.slt(a.high, b.high));
        self.select_bool(same_high, by_low, by_high)
    }

    /// The low word of a signed integer that is clamped to a range of `bits` bits.
    pub(super) fn i64_saturate(&mut self, a: I64, bits: u32, signed: bool) -> Value {
        let lowest = if signed { -1 << (bits - 1) } else { 0 };
        let (lowest, highest) = (self.i64_literal(lowest), self.i64_literal(lowest + (1 << bits) - 1));
        let (is_below, is_above) = (self.i64_less(a, lowest), self.i64_less(highest, a));
        let capped = self.select(is_above, highest.low, a.low);
        self.select(is_below, lowest.low, capped)
    }

    /// The 32 bits from bit `low` up.
    pub(super) fn window(&mut self, a: I64, low: u32, signed: bool) -> Value {
        match low {
            0 => a.low,
            1..32 => {
                let (lower, upper) = (self.ushr(a.low, low), self.shl(a.high, 32 - low));
                self.or(lower, upper)
            }
            32 => a.high,
            _ if signed => self.sshr(a.high, low.min(63) - 32),
            33..64 => self.ushr(a.high, low - 32),
            _ => Value::ZERO,
        }
    }

    /// Splits an amount below 64 into whether it is a word or more, the rest, and 31 minus the rest.
    fn split_amount(&mut self, amount: Value) -> (Value, Value, Value) {
        let bits = self.and(amount, 31);
        (self.ult(31, amount), bits, self.xor(bits, 31))
    }

    /// Shifts by less than 64.
    pub(super) fn i64_shift_left(&mut self, a: I64, amount: Value) -> I64 {
        let (is_far, bits, rest) = self.split_amount(amount);
        let (low, high, halved) = (self.shl(a.low, bits), self.shl(a.high, bits), self.ushr(a.low, 1));
        let crossing = self.ushr(halved, rest);
        let near = I64 { low, high: self.or(high, crossing) };
        self.i64_select(is_far, I64 { low: Value::ZERO, high: low }, near)
    }

    /// Shifts by less than 64.
    pub(super) fn i64_shift_right(&mut self, a: I64, amount: Value, signed: bool) -> I64 {
        let (is_far, bits, rest) = self.split_amount(amount);
        let high = if signed { self.sshr(a.high, bits) } else { self.ushr(a.high, bits) };
        let (low, doubled) = (self.ushr(a.low, bits), self.shl(a.high, 1));
        let crossing = self.shl(doubled, rest);
        let (near, far) = (I64 { low: self.or(low, crossing), high }, self.widen(high, signed));
        self.i64_select(is_far, far, near)
    }

    /// The high word of a product of two words.
    pub(super) fn high_product(&mut self, (a, signed_a): (Value, bool), (b, signed_b): (Value, bool)) -> Value {
        if signed_a && signed_b {
            return self.smul_high(a, b);
        }
        let high = self.umul_high(a, b);
        let (signed, other) = match (signed_a, signed_b) {
            (false, false) => return high,
            (true, _) => (a, b),
            _ => (b, a),
        };
        let sign = self.sshr(signed, 31);
        let correction = self.and(sign, other);
        self.isub(high, correction)
    }
}
