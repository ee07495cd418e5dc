//! A lane's position in its warp and its quad.

use maxrec_interface::Error;
use maxrec_ir::{Inst, Op, Value};

use super::subgroup::{lane, quad_lane, shuffle_source};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "lane_ids",
    matches: Ops::of(&[Op::Lane, Op::QuadLane, Op::ShuffleInRange]),
    applies: |_, _| true,
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    Ok(Outcome::Replace(match inst.op {
        Op::Lane => lane(rw, l.cx),
        Op::QuadLane => quad_lane(rw, l.cx),
        Op::ShuffleInRange => shuffle_source(rw, l.cx, inst.immediate(), inst.args[0], inst.args[1]).1,
        _ => return Ok(Outcome::Keep),
    }))
}
