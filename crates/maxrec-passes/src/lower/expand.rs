//! Compound operations that have one plain form on every host.

use maxrec_interface::{ApproximationKind, Error};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Op, Value};

use super::fallback::Fallback;
use super::lowering::Lowering;
use super::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};
use crate::xmad::expand_xmad;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "expand",
    matches: Ops::of(&[Op::Xmad, Op::Overflow, Op::ComputedOffset, Op::ShiftedW, Op::StandIn, Op::Assume]),
    applies: |_, _| true,
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    Ok(Outcome::Replace(match inst.op {
        Op::Xmad => expand_xmad(rw, &inst),

        Op::Overflow => overflow(rw, inst.args),
        Op::ComputedOffset => inst.args[0],
        Op::Assume => inst.args[1],
        Op::StandIn => {
            rw.f.approximate(ApproximationKind::FixedValue);
            inst.args[0]
        }
        Op::ShiftedW => {
            rw.f.approximate(ApproximationKind::PixelCentre);
            rw.input(None, IoSlot::builtin(Builtin::FragCoord, 3))
        }
        _ => return Ok(Outcome::Keep),
    }))
}

/// A signed sum overflows when its sign differs from those of both terms.
fn overflow(rw: &mut Rewriter, [a, b, sum]: [Value; 3]) -> Value {
    let (from_a, from_b) = (rw.xor(a, sum), rw.xor(b, sum));
    let from_both = rw.and(from_a, from_b);
    rw.slt(from_both, 0)
}
