//! Converts an integer to a float exactly, where the host does not promise to round to nearest.

use maxrec_interface::{Error, Features};
use maxrec_ir::{Build, Inst, Op, Value, upper_bound};

use super::soft_float::SINGLE;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

const SIGN: u32 = SINGLE.sign();
/// As a fraction of 32 bits.
const HALF: u32 = 1 << 31;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "nearest_conversions",
    matches: Ops::of(&[Op::SToF, Op::UToF]),
    applies: |_, cx| cx.options().exact && !cx.has(Features::FLOAT32_NEAREST),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let operand = inst.args[0];
    if upper_bound(rw.f, operand) <= 1 << f32::MANTISSA_DIGITS {
        return Ok(Outcome::Keep);
    }
    let (magnitude, sign) =
        if inst.op == Op::SToF { (rw.sabs(operand), rw.and(operand, SIGN)) } else { (operand, Value::ZERO) };
    let dropped_bits = nested!(rw, iadd(find_msb(ushr(magnitude, (f32::MANTISSA_DIGITS))), 1));
    let cut = nested!(rw, u_to_f(and(magnitude, shl((u32::MAX), dropped_bits))));
    // The dropped bits as a fraction, with the last kept bit below them to break a tie.
    let tail = nested!(rw, shl(magnitude, isub(31, dropped_bits)));
    let fraction = nested!(rw, or(shl(tail, 1), ushr(tail, 31)));
    Ok(Outcome::Replace(nested!(rw, or(iadd(cut, select(ult(HALF, fraction), 1, 0)), sign))))
}
