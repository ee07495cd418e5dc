//! What concerns a whole workgroup: whether it runs in lockstep, and the size and first contents of its memory.

use maxrec_interface::{ApproximationKind, Error, Features, Workarounds};
use maxrec_ir::{Array, Build, Builtin, Function, IoSlot, Op, Space, Value, View, Width};

use super::exchange::Exchange;
use super::{Lowering, lockstep};
use crate::rewrite::Rewriter;

/// The largest workgroup that Maxwell has.
const MOST_INVOCATIONS: u32 = 1024;

/// Whether some invocations may not reach a barrier with the others, for all that a driver can tell.
fn has_barrier_in_flow(f: &Function) -> bool {
    let mut depth = 0u32;
    f.body().iter().any(|&value| {
        match f[value].op {
            // Invocations that have returned stay away for good.
            Op::If | Op::Loop | Op::Scope | Op::Switch | Op::Return => depth += 1,
            Op::End => depth = depth.saturating_sub(1),
            _ => {}
        }
        f[value].op == Op::Barrier && depth > 0
    })
}

/// Each invocation clears every so many words, and waits for the others.
fn clear_shared_memory(f: &mut Function, words: u32, invocations: u32) {
    let first = f.input(None, IoSlot::builtin(Builtin::LocalInvocationIndex, 0));
    f.loop_();
    let index = f.phi(&[]);
    let is_done = f.ule(words, index);
    f.break_if(is_done);
    let word = f.element(index, None, Array(Space::Shared, View::U32));
    f.store(word, Value::ZERO, Width::WORD);
    let next = f.iadd(index, invocations);
    f.end();
    f.set_list(index, &[first, next]);
    f.barrier();
}

impl Lowering<'_> {
    pub(super) fn prepare_workgroup(&mut self, rw: &mut Rewriter) -> Result<(), Error> {
        let f = &mut *rw.f;
        let spans_subgroups =
            self.is_narrow(f) && f.body().iter().any(|&value| self.reaches_past_subgroup(f, &f[value]));
        let runs_in_lockstep =
            spans_subgroups || self.has_fault(Workarounds::DIVERGENT_BARRIER) && has_barrier_in_flow(f);
        let invocations =
            f.program.execution.workgroup_size.into_iter().fold(1, u32::saturating_mul).clamp(1, MOST_INVOCATIONS);
        let mut exchange = Exchange::new(invocations, self.warp_size());

        let room = (self.profile.shared_bytes & !15) - if runs_in_lockstep { exchange.bytes() } else { 0 };
        if self.shared_bytes > room {
            f.program.approximate(ApproximationKind::SharedMemory, 0);
            self.shared_bytes = room;
        }
        f.program.execution.shared_bytes = self.shared_bytes;
        if runs_in_lockstep {
            exchange.allocate(&mut f.program.execution);
            lockstep::run(f, exchange, |f, inst| spans_subgroups && self.reaches_past_subgroup(f, inst))?;
            self.exchange = spans_subgroups.then_some(exchange);
            self.leaves_dead_code = true;
        }
        let words = self.shared_bytes.div_ceil(4);
        if self.request.options.zero_shared_memory && !self.has(Features::ZERO_WORKGROUP_MEMORY) && words > 0 {
            rw.prepend(|f| clear_shared_memory(f, words, invocations));
        }
        Ok(())
    }
}
