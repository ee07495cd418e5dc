//! Conversions that drivers get wrong: of integers to floats where rounding to nearest is not promised, and of literal
//! halves.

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
    name: "conversions",
    matches: Ops::of(&[Op::SToF, Op::UToF, Op::UnpackHalves]),
    applies: |_, _| true,
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let operand = inst.args[0];
    if inst.op == Op::UnpackHalves {
        let halves = rw.f.as_literal(operand).map(|word| [word as u16, (word >> 16) as u16]);
        let floats =
            halves.map(|halves| halves.map(|half| rw.literal(half::f16::from_bits(half).to_f32_const().to_bits())));
        return Ok(floats.map(|floats| rw.vector(&floats)).into());
    }
    if !l.is_exact() || upper_bound(rw.f, operand) <= 1 << f32::MANTISSA_DIGITS || l.has(Features::FLOAT32_NEAREST) {
        return Ok(Outcome::Keep);
    }
    let (magnitude, is_negative) =
        if inst.op == Op::SToF { (rw.sabs(operand), rw.slt(operand, 0)) } else { (operand, Value::FALSE) };
    let bits = SINGLE.nearest_to(rw, Wide(smallvec![magnitude, Value::ZERO]), is_negative, Rounding::Nearest);
    Ok(Outcome::Replace(l.value_of(rw, &bits, FloatMode::LOOSE)))
}
