//! Votes and shuffles of a warp that spans several subgroups go through shared memory.

use maxrec_interface::Error;
use maxrec_ir::{Inst, Op, Value};

use super::exchange::Exchange;
use super::subgroup::{reaches_past_subgroup, shuffle_source};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::quad::QUAD_CONTROL;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "wide_warps",
    matches: Ops::of(&[Op::Ballot, Op::Shuffle]),
    applies: |program, _| program.exchanges_lanes,
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let ([value, lane, control], exchange) = (inst.args, Exchange::new(&rw.f.program, l.cx));
    if !reaches_past_subgroup(rw.f, l.cx, &inst) {
        return Ok(Outcome::Keep);
    }
    if inst.op == Op::Ballot {
        return Ok(Outcome::Replace(exchange.ballot(rw, value)));
    }
    let group = if rw.f.as_literal(control) == Some(QUAD_CONTROL) { 4 } else { l.cx.options().warp_size };
    let (source, _) = shuffle_source(rw, l.cx, inst.immediate(), lane, control);
    Ok(Outcome::Replace(exchange.shuffle(rw, value, source, group)))
}
