//! Ends endless loops: all loops of an invocation share a number of iterations, and each is left once those are spent.

use maxrec_interface::{ApproximationKind, Error, ErrorKind};
use maxrec_ir::{Build, Inst, Op, Traits, Value, Variable};
use smallvec::SmallVec;

use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn bound_loops(rw: &mut Rewriter, budget: u32) -> Result<(), Error> {
    // The test must come first in a loop, where its phis stand.
    let starts_with_phi =
        |&[head, next]: &[Value; 2]| (rw.f[head].op == Op::Loop && rw.f[next].op.is_phi()).then_some(next);
    if let Some(Inst { op, address, .. }) = rw.f.body().array_windows().find_map(starts_with_phi).map(|phi| rw.f[phi]) {
        return Err(Error::at(address, ErrorKind::PassOrder { operation: op.name(), pass: "bound_loops" }));
    }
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
            let spent = rw.get(Variable::ITERATIONS);
            let is_over = rw.ule(budget, spent);
            rw.break_if(is_over);
            let spent = rw.iadd(spent, 1);
            rw.set(spent, Variable::ITERATIONS);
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
