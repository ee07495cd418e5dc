//! Ends endless loops: all loops of an invocation share a number of rounds, and each is left once those are spent.

use maxrec_interface::{ApproximationKind, Error};
use maxrec_ir::{Build, Op, Traits, Value, Variable};
use smallvec::SmallVec;

use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn bound_loops(mut rw: Rewriter, rounds: u32) -> Result<(), Error> {
    let (mut open, mut closed) = (SmallVec::<[Op; 64]>::new(), None);
    rw.visit_all(Traits::FLOW, |rw, value, inst| match inst.op {
        Op::If | Op::Scope | Op::Switch => {
            open.push(inst.op);
            Outcome::Keep
        }
        Op::End => {
            closed = open.pop();
            Outcome::Keep
        }
        Op::Loop => {
            open.push(inst.op);
            rw.f.approximate(ApproximationKind::LoopBudget);
            rw.place(value);
            let spent = rw.get(Variable::ROUNDS);
            let is_over = rw.ule(rounds, spent);
            rw.break_if(is_over);
            let spent = rw.iadd(spent, 1);
            rw.set(spent, Variable::ROUNDS);
            Outcome::Drop
        }
        // A loop that nothing left may be left now.
        Op::Unreachable if closed == Some(Op::Loop) => {
            rw.f.replace(value, Op::Return, [Value::NONE; 3], 0);
            Outcome::Keep
        }
        _ => Outcome::Keep,
    })
}
