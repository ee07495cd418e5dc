//! A maximum and a minimum stand in for a clamp where the driver's is wrong.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, FloatMode, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "clamp",
    matches: Ops::of(&[Op::FSaturate]),
    applies: |_, cx| cx.needs(Workarounds::CLAMP),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let raised = rw.fmax(inst.args[0], 0.0, inst.immediate());
    Ok(Outcome::Replace(rw.fmin(raised, 1.0, FloatMode::LOOSE)))
}
