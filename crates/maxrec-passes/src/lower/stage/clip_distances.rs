//! Clip distances that the host lacks are dropped, and read as 0.

use maxrec_interface::{ApproximationKind, Context, Error, Features};
use maxrec_ir::{Builtin, Inst, IoSlot, Location, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "clip_distances",
    matches: Ops::of(&[Op::Input, Op::Interpolate, Op::Output, Op::StoreOutput]),
    applies: |_, cx| hosts_count(cx) < Builtin::ClipDistance.shape().components(),
    lower,
};

fn hosts_count(cx: &Context) -> u32 {
    if cx.has(Features::CLIP_DISTANCE) { cx.host().clip_distances() } else { 0 }
}

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let slot: IoSlot = inst.immediate();
    if slot.location() != Location::Builtin(Builtin::ClipDistance) || slot.component() < hosts_count(l.cx) {
        return Ok(Outcome::Keep);
    }
    rw.f.approximate_without(Features::CLIP_DISTANCE, ApproximationKind::DroppedOutput);
    Ok(if inst.op == Op::StoreOutput { Outcome::Drop } else { Outcome::Replace(Value::ZERO) })
}
