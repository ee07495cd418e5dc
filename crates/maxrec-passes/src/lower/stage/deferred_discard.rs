//! On Maxwell a discarded lane goes on as a helper. Where the host cannot demote and the quad may still need the lane,
//! it is only marked: it then writes no memory, and is killed when it ends, or soon after it has stayed in a loop.
//!
//! A discard within a loop is never a demotion, as the helper might stay in that loop for ever.

use maxrec_interface::{Error, Stage};
use maxrec_ir::{Build, Function, Inst, Op, PrivateVariable, Space, Traits, Value};
use smallvec::SmallVec;

use super::demote::can_demote;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "deferred_discard",
    matches: Ops::of(&[Op::Discard]),
    applies: |program, _| program.stage == Stage::Fragment,
    run,
};

/// The iterations for which a marked lane still serves its quad. A loop may have no other way out than its discard.
const GRACE_ITERATIONS: u32 = 256;

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    if can_demote(l.cx) && !(rw.f.may_have(Op::Loop) && discards_in_loop(rw.f)) {
        Ok(())
    } else if needs_discarded_lanes(rw.f) {
        defer_discards(rw)
    } else {
        rw.visit_all(
            Traits::COMPOUND,
            |rw, _, inst| {
                if inst.op == Op::Discard { Outcome::Replace(rw.kill()) } else { Outcome::Keep }
            },
        )
    }
}

fn discards_in_loop(f: &Function) -> bool {
    let (mut depth, mut outermost_loop, mut is_found) = (0, None, false);
    f.for_each_with(Traits::FLOW | Traits::COMPOUND, |_, inst| match inst.op {
        Op::If | Op::Scope | Op::Switch => depth += 1,
        Op::Loop => (outermost_loop, depth) = (outermost_loop.or(Some(depth)), depth + 1),
        Op::End => (outermost_loop, depth) = (outermost_loop.filter(|&at| at != depth - 1), depth - 1),
        Op::Discard => is_found |= outermost_loop.is_some(),
        _ => {}
    });
    is_found
}

/// Whether lanes may read each other after one was discarded.
fn needs_discarded_lanes(f: &Function) -> bool {
    let (mut open, mut loops, mut may_be_discarded, mut loop_reads_lanes) =
        (SmallVec::<[Op; 64]>::new(), 0, false, false);
    f.body().iter().any(|&value| {
        match f[value].op {
            op @ (Op::If | Op::Loop | Op::Scope | Op::Switch) => {
                open.push(op);
                loops += u32::from(op == Op::Loop);
            }
            Op::End => {
                loops -= u32::from(open.pop() == Some(Op::Loop));
                loop_reads_lanes &= loops > 0;
            }
            Op::Discard => may_be_discarded = true,
            Op::Sample | Op::QueryLevel | Op::Ddx | Op::Ddy | Op::Shuffle | Op::Ballot | Op::Interpolate => {
                loop_reads_lanes |= loops > 0;
                return may_be_discarded;
            }
            _ => {}
        }
        may_be_discarded && loop_reads_lanes
    })
}

fn is_marked(rw: &mut Rewriter) -> Value {
    let mark = rw.load_private(PrivateVariable::DISCARDED);
    rw.ine(mark, 0)
}

/// The mark counts the iterations since the discard.
fn count_iteration(rw: &mut Rewriter) {
    let mark = rw.load_private(PrivateVariable::DISCARDED);
    let (step, is_over) = (rw.umin(mark, 1), rw.ult(GRACE_ITERATIONS, mark));
    let next = rw.iadd(mark, step);
    rw.store_private(next, PrivateVariable::DISCARDED);
    rw.only_if(is_over, |rw| rw.kill());
}

fn defer_discards(rw: &mut Rewriter) -> Result<(), Error> {
    let mut is_at_head = false;
    rw.visit_all(Traits::EFFECT | Traits::COMPOUND, |rw, value, inst| {
        if std::mem::replace(&mut is_at_head, inst.op == Op::Loop) {
            count_iteration(rw);
        }
        defer(rw, value, inst)
    })
}

fn defer(rw: &mut Rewriter, value: Value, inst: Inst) -> Outcome {
    match inst.op {
        Op::Discard => {
            let mark = rw.load_private(PrivateVariable::DISCARDED);
            let mark = rw.umax(mark, 1);
            Outcome::Replace(rw.store_private(mark, PrivateVariable::DISCARDED))
        }
        Op::IsHelper => {
            let (from_the_start, is_marked) = (rw.is_helper(), is_marked(rw));
            Outcome::Replace(rw.logical_or(from_the_start, is_marked))
        }
        Op::Return => {
            let is_marked = is_marked(rw);
            rw.only_if(is_marked, |rw| rw.kill());
            Outcome::Keep
        }
        Op::Store
            if rw.f[inst.args[0]].op == Op::Address && rw.f[inst.args[0]].immediate::<Space>() == Space::Local =>
        {
            Outcome::Keep
        }
        Op::Store | Op::StoreWords | Op::Atomic | Op::LongAtomic | Op::ImageStore => {
            let is_marked = is_marked(rw);
            let is_live = rw.logical_not(is_marked);
            let words = rw.only_if(is_live, |rw| rw.with_first_operand(value, inst.args[0]));
            rw.replaced_by(&words)
        }
        _ => Outcome::Keep,
    }
}
