//! Converts an integer to a float exactly, where the host does not promise to round to nearest.

use maxrec_interface::{Error, Features};
use maxrec_ir::{Build, FloatMode, Inst, Op, Rounding, Value, upper_bound};
use smallvec::smallvec;

use super::soft_float::SINGLE;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};
use crate::wide::Wide;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "nearest_conversions",
    matches: Ops::of(&[Op::SToF, Op::UToF]),
    applies: |_, cx| cx.options().exact && !cx.has(Features::FLOAT32_NEAREST),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let operand = inst.args[0];
    if upper_bound(rw.f, operand) <= 1 << f32::MANTISSA_DIGITS {
        return Ok(Outcome::Keep);
    }
    let (magnitude, is_negative) =
        if inst.op == Op::SToF { (rw.sabs(operand), rw.slt(operand, 0)) } else { (operand, Value::FALSE) };
    let bits = SINGLE.nearest_to(rw, Wide(smallvec![magnitude, Value::ZERO]), is_negative, Rounding::Nearest);
    Ok(Outcome::Replace(l.value_of(rw, &bits, FloatMode::LOOSE)))
}
