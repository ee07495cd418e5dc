//! Compound integer operations, and the integers of 8, 16 and 64 bits that conversions have.

use maxrec_ir::{Build, Field, FloatMode, Inst, Op, Rounding, Type, Value, XmadMode};

use super::Lowering;
use super::soft_float::{DOUBLE, Format, SINGLE};
use crate::rewrite::Rewriter;

pub(crate) fn expand_xmad(rw: &mut Rewriter, inst: Inst) -> Value {
    let ([a, b, c], mode) = (inst.args, inst.immediate::<XmadMode>());
    let mut half = |word: Value, high: XmadMode, signed: XmadMode| {
        let field = Field::new(if mode.contains(high) { 16 } else { 0 }, 16);
        if mode.contains(signed) { rw.sfield(word, field) } else { rw.ufield(word, field) }
    };
    let factors = (half(a, XmadMode::HIGH_A, XmadMode::SIGNED_A), half(b, XmadMode::HIGH_B, XmadMode::SIGNED_B));
    let mut result = rw.imul(factors.0, factors.1);
    if mode.contains(XmadMode::SHIFT) {
        result = rw.shl(result, 16);
    }
    result = rw.iadd(result, c);
    if mode.contains(XmadMode::ADD_B) {
        let shifted = rw.shl(b, 16);
        result = rw.iadd(result, shifted);
    }
    if mode.contains(XmadMode::MERGE) { rw.insert(result, b, Field::new(16, 16)) } else { result }
}

/// A signed sum overflows when its sign differs from those of both terms.
pub(super) fn overflow(rw: &mut Rewriter, [a, b, sum]: [Value; 3]) -> Value {
    let (from_a, from_b) = (rw.xor(a, sum), rw.xor(b, sum));
    let from_both = rw.and(from_a, from_b);
    rw.slt(from_both, 0)
}

impl Lowering<'_> {
    pub(super) fn narrow_integer(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let op = if matches!(inst.op, Op::UByte | Op::UShort) { Op::UField } else { Op::SField };
        (!self.has(inst.op.features())).then(|| rw.build(op, inst.args, inst.imm))
    }

    /// The host converts to the nearest if it has both types. All else is computed with words.
    pub(super) fn long_conversion(&mut self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let is_rounded = matches!(inst.op, Op::LongToFRounded | Op::LongToDRounded);
        if !is_rounded && self.has(inst.op.features()) {
            return None;
        }
        self.leaves_folds = true;
        let [source, is_negative, _] = inst.args;
        let bits = self.bits_of(rw, source, FloatMode::LOOSE);
        if inst.op.result() == Type::Vector {
            let integer = Format::of(&bits).truncated(rw, &bits);
            return Some(rw.vector(&integer.0));
        }
        let (format, plain) = if inst.op.result() == Type::F64 { (DOUBLE, Op::LongToD) } else { (SINGLE, Op::LongToF) };
        let (rounding, is_negative) = (inst.immediate(), is_negative.present().unwrap_or(Value::FALSE));
        let result = if rounding == Rounding::Nearest && self.has(plain.features()) {
            let magnitude = rw.build(plain, [source, Value::NONE, Value::NONE], 0);
            let (bits, sign) =
                (self.bits_of(rw, magnitude, FloatMode::LOOSE), rw.select(is_negative, format.sign(), 0));
            let top = rw.or(bits.top(), sign);
            bits.with_top(top)
        } else {
            format.nearest_to(rw, bits, is_negative, rounding)
        };
        Some(self.value_of(rw, &result, FloatMode::LOOSE))
    }
}
