//! Chooses between a host's two modes for denormals. A module has one, and under `exact` the other is emulated.

use maxrec_interface::{Context, Features};
use maxrec_ir::{FloatMode, Op, Program, Traits};

use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "denormal_mode",
    matches: Ops::with_traits(Traits::FLOAT),
    applies: |_, cx| cx.options().exact && cx.has(Features::FLOAT32_FLUSH | Features::FLOAT32_DENORMALS),
    run: |_, rw| {
        let mut balance = 0i64;
        rw.f.for_each_with(Traits::FLOAT, |_, inst| match inst.immediate::<FloatMode>().denormals() {
            _ if inst.traits.contains(Traits::OPTIONAL) => {}
            FloatMode::FLUSH => balance += 1,
            FloatMode::KEEP if matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::FFma) => balance -= SOFTWARE_COST,
            FloatMode::KEEP => balance -= 1,
            _ => {}
        });
        rw.f.program.prefers_flushing = balance > 0;
        Ok(())
    },
};

/// What arithmetic in integers costs, over what it costs to flush an operation's operands and its result.
const SOFTWARE_COST: i64 = 20;

/// The mode that the host has for an exact module, if it has any.
pub(crate) fn host_mode(program: &Program, cx: &Context) -> Option<FloatMode> {
    let keeps = cx.has(Features::FLOAT32_DENORMALS) && !program.prefers_flushing;
    if keeps { Some(FloatMode::KEEP) } else { cx.has(Features::FLOAT32_FLUSH).then_some(FloatMode::FLUSH) }
}
