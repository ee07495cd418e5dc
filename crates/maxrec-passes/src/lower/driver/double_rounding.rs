//! Rounds doubles with integers where the driver gets that wrong.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{FloatMode, Inst, Op, Rounding, Value};

use crate::lower::fallback::Fallback;
use crate::lower::float::soft_float::DOUBLE;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "double_rounding",
    matches: Ops::of(&[Op::DWhole]),
    applies: |_, cx| cx.needs(Workarounds::DOUBLE_ROUNDING),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let rounding = inst.immediate::<FloatMode>().rounding();
    if !matches!(rounding, Rounding::Nearest | Rounding::Zero) {
        return Ok(Outcome::Keep);
    }
    let bits = l.bits_of(rw, inst.args[0], FloatMode::LOOSE);
    let whole = DOUBLE.round_to_integral(rw, &bits, rounding);
    Ok(Outcome::Replace(l.value_of(rw, &whole, FloatMode::LOOSE)))
}
