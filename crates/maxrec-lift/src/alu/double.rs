//! Double-precision arithmetic.

use maxrec_ir::{Build, FloatMode, Value};
use maxrec_isa::modifiers::Rounding;
use maxrec_isa::{Reg, Source, ops};

use super::direction;
use super::float::neutral_zero;
use super::int64::I64;
use crate::state::Lift;

impl Lift<'_> {
    /// A 64-bit operand. An immediate, or a constant that is not aligned to 8 bytes, is the high word.
    pub(super) fn i64_source(&mut self, source: Source) -> I64 {
        let (low, high) = match source {
            Source::Register(reg) => (source, Source::Register(reg.plus(1))),
            Source::Constant { slot, offset } if offset % 8 == 0 => {
                (source, Source::Constant { slot, offset: offset + 4 })
            }
            Source::Constant { .. } => {
                self.unconfirmed();
                (Source::Immediate(0), source)
            }
            Source::Immediate(_) => (Source::Immediate(0), source),
        };
        I64 { low: self.source(low), high: self.source(high) }
    }

    pub(super) fn double_source(&mut self, source: Source, abs: bool, neg: bool) -> Value {
        let I64 { low, high } = self.i64_source(source);
        let value = self.pack_double(low, high);
        let value = if abs { self.dabs(value) } else { value };
        if neg { self.dneg(value) } else { value }
    }

    pub(super) fn double_literal(&mut self, value: f64) -> Value {
        let I64 { low, high } = self.i64_literal(value.to_bits().cast_signed());
        self.pack_double(low, high)
    }

    pub(super) fn double_words(&mut self, value: Value) -> I64 {
        let halves = self.unpack_double(value);
        I64 { low: self.extract(halves, 0), high: self.extract(halves, 1) }
    }

    pub(super) fn double_result(&mut self, dest: Reg, result: Value, cc: bool) {
        let I64 { low, high } = self.double_words(result);
        self.set_regs(dest, &[low, high]);
        if cc {
            self.unconfirmed();
            let nought = self.double_literal(0.0);
            let [zero, sign] = [FloatMode::EQUAL, FloatMode::LESS].map(|relation| {
                self.dcompare(result, nought, FloatMode::KEEP.with_relations(relation | FloatMode::UNORDERED))
            });
            self.set_cc([zero, sign, Value::FALSE, Value::FALSE]);
        }
    }

    fn double_sum(&mut self, a: Value, b: Value, rounding: Rounding) -> Value {
        if rounding == Rounding::Nearest {
            return self.dadd(a, b);
        }
        let one = self.double_literal(1.0);
        self.dfma_rounded(a, one, b, direction(rounding))
    }

    pub(crate) fn lift_dadd(&mut self, op: ops::Dadd) {
        let (a, b) = (
            self.double_source(Source::Register(op.a()), op.abs_a(), op.neg_a()),
            self.double_source(op.b(), op.abs_b(), op.neg_b()),
        );
        let sum = self.double_sum(a, b, op.rounding());
        self.double_result(op.dest(), sum, op.cc());
    }

    pub(crate) fn lift_dmul(&mut self, op: ops::Dmul) {
        let (a, b) =
            (self.double_source(Source::Register(op.a()), false, false), self.double_source(op.b(), false, op.neg_b()));
        let product = match op.rounding() {
            Rounding::Nearest => self.dmul(a, b),
            rounding => {
                let zero = self.pack_double(0, neutral_zero(rounding));
                self.dfma_rounded(a, b, zero, direction(rounding))
            }
        };
        self.double_result(op.dest(), product, op.cc());
    }

    pub(crate) fn lift_dfma(&mut self, op: ops::Dfma) {
        let operands = [(Source::Register(op.a()), false), (op.b(), op.neg_b()), (op.c(), op.neg_c())];
        let [a, b, c] = operands.map(|(source, neg)| self.double_source(source, false, neg));
        let sum = match op.rounding() {
            Rounding::Nearest => self.dfma(a, b, c),
            rounding => self.dfma_rounded(a, b, c, direction(rounding)),
        };
        self.double_result(op.dest(), sum, op.cc());
    }

    /// `condition ? a : b`, of doubles.
    pub(super) fn double_select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        let (a, b) = (self.double_words(a), self.double_words(b));
        let I64 { low, high } = self.i64_select(condition, a, b);
        self.pack_double(low, high)
    }

    pub(super) fn saturate_double(&mut self, value: Value) -> Value {
        let (zero, one) = (self.double_literal(0.0), self.double_literal(1.0));
        let is_positive = self.dcompare(value, zero, FloatMode::KEEP.with_relations(FloatMode::GREATER));
        let capped = self.dmin(value, one);
        self.double_select(is_positive, capped, zero)
    }

    pub(crate) fn lift_dmnmx(&mut self, op: ops::Dmnmx) {
        let (a, b) = (
            self.double_source(Source::Register(op.a()), op.abs_a(), op.neg_a()),
            self.double_source(op.b(), op.abs_b(), op.neg_b()),
        );
        let (wants_less, least, greatest) = (self.condition(op.condition()), self.dmin(a, b), self.dmax(a, b));
        let result = self.double_select(wants_less, least, greatest);
        self.double_result(op.dest(), result, op.cc());
    }
}
