//! Integer additions, minima and maxima.

use maxrec_ir::{Build, Field, Value};
use maxrec_isa::modifiers::{Extended, Select, SumShift};
use maxrec_isa::ops;

use super::cc_state::Terms;
use super::int64::I64;
use crate::state::{Flag, Lift};

/// The modifiers of Maxwell's adder. It negates by adding the complement and one, and with `x` the carry for the one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Adder {
    pub(super) neg_a: bool,
    pub(super) neg_b: bool,
    pub(super) plus_one: bool,
    pub(super) x: bool,
    pub(super) sat: bool,
    pub(super) cc: bool,
}

impl Lift<'_> {
    #[inline(always)]
    pub(super) fn add(&mut self, a: Value, b: Value, adder: Adder) -> Value {
        match adder {
            _ if adder.plus_one | adder.x | adder.sat | adder.cc => self.add_with_carry(a, b, adder),
            Adder { neg_a: true, .. } => self.isub(b, a),
            Adder { neg_b: true, .. } => self.isub(a, b),
            _ => self.iadd(a, b),
        }
    }

    #[inline(never)]
    fn add_with_carry(&mut self, a: Value, b: Value, adder: Adder) -> Value {
        let carry_in = if adder.x {
            self.read_cc(Flag::Carry)
        } else {
            Value::from_bool(adder.neg_a | adder.neg_b | adder.plus_one)
        };
        let terms = Terms { a, b, neg_a: adder.neg_a, neg_b: adder.neg_b };
        let (sum, carries) = self.sum_and_carry(terms, carry_in, adder.cc);
        if adder.x && (adder.plus_one || adder.sat) || adder.sat && adder.cc {
            self.unconfirmed();
        }
        let mut result = sum;
        if adder.sat {
            let [a, b] = self.complemented(terms);
            let (overflows, sign) = (self.overflow(a, b, sum), self.sshr(a, 31));
            let bound = self.xor(sign, i32::MAX as u32);
            result = self.select(overflows, bound, sum);
        }
        if let Some(carries) = carries {
            self.set_cc_of_sum(terms, sum, result, carries, adder.x);
        }
        result
    }

    /// The sum of the complemented terms and a carry, and its carry out if that is wanted.
    #[inline]
    fn sum_and_carry(&mut self, terms: Terms, carry_in: Value, wants_carry: bool) -> (Value, Option<Value>) {
        let Terms { a, b, neg_a, neg_b } = terms;
        match (carry_in, neg_a, neg_b) {
            (Value::TRUE, false, true) => (self.isub(a, b), wants_carry.then(|| self.ule(b, a))),
            (Value::TRUE, true, false) => (self.isub(b, a), wants_carry.then(|| self.ule(a, b))),
            (Value::FALSE, false, false) => {
                let sum = self.iadd(a, b);
                (sum, wants_carry.then(|| self.ult(sum, a)))
            }
            _ => {
                let ([a, b], one) = (self.complemented(terms), self.select(carry_in, 1, 0));
                let sum = self.iadd(a, b);
                let sum = self.iadd(sum, one);
                let carries = wants_carry.then(|| {
                    let (without_one, with_one) = (self.ult(sum, a), self.ule(sum, a));
                    self.select_bool(carry_in, with_one, without_one)
                });
                (sum, carries)
            }
        }
    }

    pub(super) fn complemented(&mut self, Terms { a, b, neg_a, neg_b }: Terms) -> [Value; 2] {
        [if neg_a { self.not(a) } else { a }, if neg_b { self.not(b) } else { b }]
    }

    #[inline(always)]
    pub(crate) fn lift_iadd(&mut self, op: ops::Iadd) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let adder = Adder {
            neg_a: op.neg_a(),
            neg_b: op.neg_b(),
            plus_one: op.plus_one(),
            x: op.x(),
            sat: op.sat(),
            cc: op.cc(),
        };
        let sum = self.add(a, b, adder);
        self.set_reg(op.dest(), sum);
    }

    pub(crate) fn lift_iscadd(&mut self, op: ops::Iscadd) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let scaled = self.shl(a, op.shift());
        let adder =
            Adder { neg_a: op.neg_a(), neg_b: op.neg_b(), plus_one: op.plus_one(), cc: op.cc(), ..Adder::default() };
        let sum = self.add(scaled, b, adder);
        self.set_reg(op.dest(), sum);
    }

    /// It goes through the adder twice. The first carry is kept in O, so that `.X` can add both.
    pub(crate) fn lift_iadd3(&mut self, op: ops::Iadd3) {
        let words = [
            (self.reg(op.a()), op.select_a()),
            (self.source(op.b()), op.select_b()),
            (self.reg(op.c()), op.select_c()),
        ];
        let [a, b, c] = words.map(|(word, select)| match select {
            Select::Word => word,
            Select::H0 | Select::H1 => self.ufield(word, Field::new(16 * u32::from(select == Select::H1), 16)),
            _ => self.reserved(),
        });
        let mut terms = Terms { a, b, neg_a: op.neg_a(), neg_b: op.neg_b() };
        let has_shift = op.shift() != SumShift::None;
        let guesses_carries = has_shift || op.neg_a() && op.neg_b() && !op.x();
        if guesses_carries && !op.x() {
            let [a, b] =
                [(a, op.neg_a()), (b, op.neg_b())].map(|(term, neg)| if neg { self.isub(0, term) } else { term });
            terms = Terms { a, b, neg_a: false, neg_b: false };
        }
        let carry_in = if op.x() { self.read_cc(Flag::Overflow) } else { Value::from_bool(terms.neg_a | terms.neg_b) };
        let (sum, carries) = self.sum_and_carry(terms, carry_in, op.cc() || op.shift() == SumShift::Right);
        let carries = carries.unwrap_or(Value::NONE);
        let sum = match op.shift() {
            SumShift::None => sum,
            SumShift::Left => self.shl(sum, 16),
            SumShift::Right => {
                let (low, carry) = (self.ushr(sum, 16), self.select(carries, 1u32 << 16, 0));
                self.or(low, carry)
            }
            SumShift::Reserved => self.reserved(),
        };
        if op.x() && has_shift {
            self.unconfirmed();
        }
        let sum = self.add(sum, c, Adder { neg_b: op.neg_c(), x: op.x(), cc: op.cc(), ..Adder::default() });
        self.set_reg(op.dest(), sum);
        if op.cc() {
            self.set_first_carry(carries);
            if guesses_carries {
                self.cc_uses.carries = [Value::NONE; 2];
                self.guess_cc([Flag::Carry, Flag::Overflow]);
            }
        }
    }

    pub(crate) fn lift_lea(&mut self, op: ops::Lea) {
        let (a, b, shift) = (self.reg(op.a()), self.source(op.b()), self.literal(op.shift()));
        let adder = Adder { neg_a: op.neg_a(), x: op.x(), cc: op.cc(), ..Adder::default() };
        let sum = if op.high() {
            let whole = I64 { low: a, high: self.reg(op.c()) };
            let scaled = self.i64_shift_left(whole, shift);
            self.add_high(scaled, b, adder)
        } else {
            let scaled = self.shl(a, shift);
            self.add(scaled, b, adder)
        };
        self.set_reg(op.dest(), sum);
        if !op.dest_pred().is_true() {
            // No address lies in the shared window.
            self.unconfirmed();
            self.set_pred(op.dest_pred(), Value::TRUE);
        }
    }

    /// Adds the high word of `a`, which a negation takes as a whole.
    pub(super) fn add_high(&mut self, a: I64, b: Value, adder: Adder) -> Value {
        if adder.neg_a || adder.neg_b || adder.plus_one {
            self.unconfirmed();
        }
        if adder.neg_a && !adder.x {
            let high = self.i64_negate(a).high;
            return self.add(high, b, Adder { neg_a: false, ..adder });
        }
        self.add(a.high, b, adder)
    }

    pub(crate) fn lift_imnmx(&mut self, op: ops::Imnmx) {
        let (a, b, wants_less) = (self.reg(op.a()), self.source(op.b()), self.condition(op.condition()));
        if op.extended() != Extended::None {
            return self.extended_min_max(op, a, b, wants_less);
        }
        let min = |this: &mut Self| if op.signed() { this.smin(a, b) } else { this.umin(a, b) };
        let max = |this: &mut Self| if op.signed() { this.smax(a, b) } else { this.umax(a, b) };
        let result = match wants_less {
            Value::TRUE => min(self),
            Value::FALSE => max(self),
            _ => {
                let (least, greatest) = (min(self), max(self));
                self.select(wants_less, least, greatest)
            }
        };
        self.integer_result(op.dest(), result, op.cc());
    }

    /// One word of a wider minimum or maximum.
    fn extended_min_max(&mut self, op: ops::Imnmx, a: Value, b: Value, wants_less: Value) {
        let signed = op.signed();
        // The comparison goes from the high word down: Z is set while the words are equal, and S if `a` is less.
        let (mut is_equal, mut is_less) = (self.ieq(a, b), if signed { self.slt(a, b) } else { self.ult(a, b) });
        if op.extended() != Extended::High {
            let (was_equal, was_less) = (self.flag(Flag::Zero), self.flag(Flag::Sign));
            if was_equal != self.cc_uses.equal_so_far || signed {
                self.unconfirmed();
            }
            (is_equal, is_less) =
                (self.logical_and(was_equal, is_equal), self.select_bool(was_equal, is_less, was_less));
        }
        let takes_b = self.logical_xor(is_less, wants_less);
        let result = self.select(takes_b, b, a);
        self.set_reg(op.dest(), result);
        if op.cc() {
            self.set_zero_and_sign(is_equal, is_less);
            self.guess_cc([Flag::Zero, Flag::Sign]);
            self.cc_uses.equal_so_far = is_equal;
        }
    }
}
