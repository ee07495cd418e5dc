//! Takes `FrontFacing` through a float where the driver gets its direct use wrong.

use maxrec_interface::{Error, Stage, Workarounds};
use maxrec_ir::{Build, Builtin, FloatMode, Inst, IoSlot, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "front_facing",
    matches: Ops::of(&[Op::InputFlag]),
    applies: |program, cx| program.stage == Stage::Fragment && cx.needs(Workarounds::FRONT_FACING),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    if inst.immediate::<IoSlot>() != IoSlot::builtin(Builtin::FrontFacing, 0) {
        return Ok(Outcome::Keep);
    }
    let is_front = rw.input_bool(inst.immediate());
    let sign = rw.select(is_front, 1.0, -1.0);
    Ok(Outcome::Replace(rw.fcompare(sign, 0.0, FloatMode::LOOSE.with_relations(FloatMode::GREATER))))
}
