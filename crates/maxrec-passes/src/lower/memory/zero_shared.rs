//! Clears shared memory on a host that cannot.

use maxrec_interface::{Error, Features, Stage};
use maxrec_ir::{Array, Build, Builtin, Function, IoSlot, Space, Value, View, Width};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lanes::exchange::invocations;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "zero_shared_memory",
    matches: Ops::ALL,
    applies: |program, cx| {
        program.stage == Stage::Compute && cx.options().zero_shared_memory && !cx.has(Features::ZERO_WORKGROUP_MEMORY)
    },
    run,
};

fn run(_: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    let program = &rw.f.program;
    let words = program.guest_shared_bytes.unwrap_or(program.execution.shared_bytes).div_ceil(4);
    let invocations = invocations(program);
    if words > 0 {
        rw.prepend(|f| clear(f, Space::Shared, Value::ZERO, words, invocations));
    }
    Ok(())
}

/// Each invocation clears every so many of the words from `start` on, and waits for the others.
pub(super) fn clear(f: &mut Function, space: Space, start: Value, words: u32, invocations: u32) {
    let first = f.input(None, IoSlot::builtin(Builtin::LocalInvocationIndex, 0));
    f.loop_();
    let index = f.phi(&[]);
    let is_done = f.ule(words, index);
    f.break_if(is_done);
    let place = if start == Value::ZERO { index } else { f.iadd(start, index) };
    let word = f.element(place, None, Array(space, View::U32));
    f.store(word, Value::ZERO, Width::WORD.coherent_if(space != Space::Shared));
    let next = f.iadd(index, invocations);
    f.end();
    f.set_list(index, &[first, next]);
    f.barrier();
}
