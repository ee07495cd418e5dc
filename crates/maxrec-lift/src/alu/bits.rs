//! Logic, shifts and bit fields.

use maxrec_ir::{Build, Field, Value};
use maxrec_isa::modifiers::{Extended, FunnelType, LogicOp, Permute, ResultTest};
use maxrec_isa::{Pred, Reg, ops};

use super::int64::I64;
use crate::state::Lift;

/// For each mode of PRMT but the first, the bytes that each value of the selector's low two bits takes.
const PERMUTATIONS: [[u32; 4]; 6] = [
    [0x3210, 0x4321, 0x5432, 0x6543],
    [0x5670, 0x6701, 0x7012, 0x0123],
    [0x0000, 0x1111, 0x2222, 0x3333],
    [0x3210, 0x3211, 0x3222, 0x3333],
    [0x0000, 0x1110, 0x2210, 0x3210],
    [0x1010, 0x3232, 0x1010, 0x3232],
];

impl Lift<'_> {
    #[inline(always)]
    fn not_if(&mut self, inverted: bool, value: Value) -> Value {
        if inverted { self.not(value) } else { value }
    }

    /// Writes the result of an instruction on which .X only chains Z.
    #[inline(always)]
    fn chained_result(&mut self, dest: Reg, result: Value, cc: bool, x: bool) {
        self.set_reg(dest, result);
        if cc {
            self.integer_cc(result, x);
        }
        if x {
            self.unconfirmed();
        }
    }

    /// The same for a shift or a search, whose condition codes no source gives.
    #[inline(always)]
    fn shift_result(&mut self, dest: Reg, result: Value, cc: bool, x: bool) {
        self.chained_result(dest, result, cc, x);
        if cc {
            self.unconfirmed();
        }
    }

    #[inline(always)]
    fn test_result(&mut self, dest: Pred, test: ResultTest, result: Value) {
        if !dest.is_true() {
            let holds = match test {
                ResultTest::Zero => self.ieq(result, 0),
                ResultTest::NonZero => self.ine(result, 0),
                _ => Value::from_bool(test == ResultTest::True),
            };
            self.set_pred(dest, holds);
        }
    }

    pub(crate) fn lift_lop(&mut self, op: ops::Lop) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let (a, b) = (self.not_if(op.not_a(), a), self.not_if(op.not_b(), b));
        let result = match op.op() {
            LogicOp::And => self.and(a, b),
            LogicOp::Or => self.or(a, b),
            LogicOp::Xor => self.xor(a, b),
            LogicOp::PassB => b,
        };
        self.test_result(op.dest_pred(), op.test(), result);
        self.chained_result(op.dest(), result, op.cc(), op.x());
    }

    pub(crate) fn lift_lop3(&mut self, op: ops::Lop3) {
        let operands = [self.reg(op.a()), self.source(op.b()), self.reg(op.c())];
        let result = self.truth_table(op.table(), &operands);
        self.test_result(op.dest_pred(), op.test(), result);
        self.chained_result(op.dest(), result, op.cc(), op.x());
    }

    /// Splits a table on its first operand, which is the highest bit of an index.
    fn truth_table(&mut self, table: u32, operands: &[Value]) -> Value {
        let Some((&first, rest)) = operands.split_first() else { return self.literal(table.wrapping_neg()) };
        let full = (1 << (1 << rest.len())) - 1;
        let (clear, set) = (table & full, table >> (1 << rest.len()));
        let (base, flips) = match (clear, set) {
            _ if clear == set => return self.truth_table(clear, rest),
            _ if set == full || clear == full => {
                let (first, other) = (self.not_if(clear == full, first), self.truth_table(clear & set, rest));
                return self.or(first, other);
            }
            (_, 0) => {
                let (first, other) = (self.not(first), self.truth_table(clear, rest));
                return self.and(first, other);
            }
            _ => (self.truth_table(clear, rest), self.truth_table(clear ^ set, rest)),
        };
        let flips = self.and(first, flips);
        self.xor(base, flips)
    }

    /// A shift by any amount: past 31, only the sign or nothing is left.
    #[inline]
    fn clamped_shift(&mut self, a: Value, amount: Value, right: bool, signed: bool) -> Value {
        let is_small = self.f.as_literal(amount).is_some_and(|amount| amount < 32);
        let bounded = if is_small { amount } else { self.umin(amount, 31) };
        let shifted = match (right, signed) {
            (true, true) => return self.sshr(a, bounded),
            (true, false) => self.ushr(a, bounded),
            (false, _) => self.shl(a, bounded),
        };
        if is_small {
            return shifted;
        }
        let in_range = self.ult(amount, 32);
        self.select(in_range, shifted, 0)
    }

    pub(crate) fn lift_shl(&mut self, op: ops::Shl) {
        let (a, amount) = (self.reg(op.a()), self.source(op.b()));
        let amount = if op.wrap() { self.and(amount, 31) } else { amount };
        let result = self.clamped_shift(a, amount, false, false);
        self.shift_result(op.dest(), result, op.cc(), op.x());
    }

    pub(crate) fn lift_shr(&mut self, op: ops::Shr) {
        let (a, amount) = (self.reg(op.a()), self.source(op.b()));
        let a = if op.reverse() { self.bit_reverse(a) } else { a };
        let amount = if op.wrap() { self.and(amount, 31) } else { amount };
        let result = self.clamped_shift(a, amount, true, op.signed());
        self.shift_result(op.dest(), result, op.cc(), op.extended() != Extended::None);
    }

    pub(crate) fn lift_shf(&mut self, op: ops::Shf) {
        let (whole, amount) = (I64 { low: self.reg(op.a()), high: self.reg(op.c()) }, self.source(op.b()));
        let (width, signed) =
            (if op.funnel_type() == FunnelType::U32 { 32 } else { 64 }, op.funnel_type() == FunnelType::S64);
        if op.funnel_type() == FunnelType::Reserved {
            self.reserved();
        }
        let takes_high = !op.right() || op.high();
        let result = match self.f.as_literal(amount).map(|known| if op.wrap() { known % width } else { known }) {
            Some(known) if known < width && op.right() => {
                self.window(whole, known + 32 * u32::from(takes_high), signed)
            }
            Some(known @ ..=32) if !op.right() => self.window(whole, 32 - known, false),
            _ => {
                let bounded = if op.wrap() { self.and(amount, width - 1) } else { self.umin(amount, width.min(63)) };
                let shifted = if op.right() {
                    self.i64_shift_right(whole, bounded, signed)
                } else {
                    self.i64_shift_left(whole, bounded)
                };
                let mut result = if takes_high { shifted.high } else { shifted.low };
                if !op.wrap() && width == 64 && !(signed && op.right()) {
                    let in_range = self.ult(amount, 64);
                    result = self.select(in_range, result, 0);
                }
                result
            }
        };
        self.shift_result(op.dest(), result, op.cc(), op.x());
    }

    /// The field that a literal operand names, if it holds some of a word's bits.
    fn literal_field(&self, operand: Value) -> Option<Field> {
        let (low, count) = self.f.as_literal(operand).map(|bits| (bits & 0xff, bits >> 8 & 0xff))?;
        (low < 32 && count > 0).then(|| Field::new(low, count))
    }

    fn computed_field(&mut self, operand: Value) -> [Value; 2] {
        [0, 8].map(|place| self.ufield(operand, Field::new(place, 8)))
    }

    pub(crate) fn lift_bfe(&mut self, op: ops::Bfe) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let a = if op.reverse() { self.bit_reverse(a) } else { a };
        let result = match self.literal_field(b) {
            Some(field) if op.signed() => self.sfield(a, field),
            Some(field) => self.ufield(a, field),
            None => {
                let [low, count] = self.computed_field(b);
                let end = self.iadd(low, count);
                let end = self.umin(end, 32);
                let above = self.isub(32, end);
                let (raised, below) = (self.clamped_shift(a, above, false, false), self.iadd(above, low));
                let (field, is_empty) = (self.clamped_shift(raised, below, true, op.signed()), self.ieq(count, 0));
                self.select(is_empty, 0, field)
            }
        };
        self.integer_result(op.dest(), result, op.cc());
    }

    pub(crate) fn lift_bfi(&mut self, op: ops::Bfi) {
        let (a, b, base) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let result = match self.literal_field(b) {
            Some(field) => self.insert(base, a, field),
            None => {
                let ([low, count], ones) = (self.computed_field(b), self.literal(u32::MAX));
                let outside = self.clamped_shift(ones, count, false, false);
                let mask = self.not(outside);
                let [mask, bits] = [mask, a].map(|value| self.clamped_shift(value, low, false, false));
                let changes = self.xor(base, bits);
                let changes = self.and(changes, mask);
                self.xor(base, changes)
            }
        };
        self.integer_result(op.dest(), result, op.cc());
    }

    pub(crate) fn lift_flo(&mut self, op: ops::Flo) {
        let b = self.source(op.b());
        let mut bits = self.not_if(op.not_b(), b);
        if op.signed() {
            let sign = self.sshr(bits, 31);
            bits = self.xor(bits, sign);
        }
        let mut place = self.find_msb(bits);
        if op.shift() {
            let (is_none, from_top) = (self.ieq(bits, 0), self.xor(place, 31));
            place = self.select(is_none, place, from_top);
        }
        self.shift_result(op.dest(), place, op.cc(), false);
    }

    pub(crate) fn lift_popc(&mut self, op: ops::Popc) {
        let b = self.source(op.b());
        let bits = self.not_if(op.not_b(), b);
        let count = self.bit_count(bits);
        self.set_reg(op.dest(), count);
    }

    pub(crate) fn lift_prmt(&mut self, op: ops::Prmt) {
        let (a, b, c) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let selector = match PERMUTATIONS.get((op.mode() as usize).wrapping_sub(1)) {
            Some(&[default, ref others @ ..]) => {
                let (choice, default) = (self.and(b, 3), self.literal(default));
                (1u32..).zip(others).fold(default, |otherwise, (number, &selector)| {
                    let is_chosen = self.ieq(choice, number);
                    self.select(is_chosen, selector, otherwise)
                })
            }
            None if op.mode() == Permute::Index => b,
            None => self.reserved(),
        };
        let result = (0..4).fold(Value::ZERO, |result, place| {
            let [index, word, sign] =
                [(0, 2), (2, 1), (3, 1)].map(|(low, count)| self.ufield(selector, Field::new(4 * place + low, count)));
            let (is_high, spreads_sign, shift) = (self.ine(word, 0), self.ine(sign, 0), self.shl(index, 3));
            let word = self.select(is_high, c, a);
            let byte = self.ushr(word, shift);
            let sign = self.sfield(byte, Field::new(7, 1));
            let byte = self.select(spreads_sign, sign, byte);
            if place == 0 { byte } else { self.insert(result, byte, Field::new(8 * place, 8)) }
        });
        self.set_reg(op.dest(), result);
    }
}
