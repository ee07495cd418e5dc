//! Conversions between floats and 64-bit integers.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Inst, Op, Rounding, Type, Value};

use super::soft_float::{DOUBLE, Format, SINGLE};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

/// No host converts from a sign and a magnitude.
pub(crate) const SIGNED: Fallback = Fallback {
    name: "signed_i64",
    matches: Ops::of(&[Op::LongToFRounded, Op::LongToDRounded]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(l.convert_i64(rw, inst))),
};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "soft_i64",
    matches: Ops::of(&[Op::LongToF, Op::LongToD, Op::FToLong, Op::DToLong]),
    applies: |_, cx| !cx.has(Features::INT64),
    lower: |l, rw, _, inst| Ok(Outcome::Replace(l.convert_i64(rw, inst))),
};

impl Lowering<'_> {
    /// The host converts to the nearest if it has both types. All else is computed with words.
    pub(crate) fn convert_i64(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let [source, is_negative, _] = inst.args;
        let bits = self.bits_of(rw, source, FloatMode::LOOSE);
        if inst.op.result() == Type::Vector {
            let integer = Format::of(&bits).truncated(rw, &bits);
            return rw.vector(&integer.0);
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
            format.convert_integer(rw, bits, is_negative, rounding)
        };
        self.value_of(rw, &result, FloatMode::LOOSE)
    }
}
