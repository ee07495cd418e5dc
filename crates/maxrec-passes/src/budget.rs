//! Ends endless loops: all loops of an invocation share a number of rounds, and each is left once those are spent.

use maxrec_interface::ApproximationKind;
use maxrec_ir::{Build, Op, Traits, Value, Variable};

use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn bound_loops(mut rw: Rewriter, rounds: u32) {
    rw.visit_all(Traits::FLOW, |rw, value, inst| match inst.op {
        Op::Loop => {
            rw.f.approximate(ApproximationKind::LoopBudget);
            rw.place(value);
            let spent = rw.get(Variable::ROUNDS);
            let is_over = rw.ule(rounds, spent);
            rw.leave_if(is_over);
            let spent = rw.iadd(spent, 1);
            rw.set(spent, Variable::ROUNDS);
            Outcome::Drop
        }
        // A loop that nothing left may be left now.
        Op::Unreachable => {
            rw.f.replace(value, Op::Return, [Value::NONE; 3], 0);
            Outcome::Keep
        }
        _ => Outcome::Keep,
    });
}
