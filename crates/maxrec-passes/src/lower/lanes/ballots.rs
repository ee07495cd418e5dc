//! A warp's ballot, from that of the host's subgroup.

use maxrec_interface::{Context, Features};
use maxrec_ir::{Build, Builtin, Op, Value};

use super::subgroup::{builtin, lanes_with, report_narrow, size_is_sure, unreported_lane};
use crate::lower::fallback::Fallback;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "ballots",
    matches: Ops::of(&[Op::Ballot]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(ballot(rw, l.cx, inst.args[0]))),
};

fn ballot(rw: &mut Rewriter, cx: &Context, condition: Value) -> Value {
    let (lanes, warp) = (lanes_with(&rw.f.program, cx, Features::SUBGROUP_BALLOT), cx.options().warp_size);
    if lanes < warp {
        report_narrow(rw, cx);
    }
    if lanes == 1 {
        let (bit, lane) = (rw.select(condition, 1, 0), unreported_lane(rw, cx));
        return rw.shl(bit, lane);
    }
    let words = rw.host_ballot(condition);
    if lanes <= warp && size_is_sure(&rw.f.program) {
        return rw.extract(words, 0);
    }
    let lane = builtin(rw, Builtin::SubgroupLane, 0);
    let (word, first_lane) = (rw.ushr(lane, 5), rw.and(lane, 32 - warp));
    let word = rw.extract_at(words, word);
    let bits = rw.ushr(word, first_lane);
    rw.and(bits, u32::MAX >> (32 - warp))
}
