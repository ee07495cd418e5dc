//! Runs a workgroup in lockstep where a warp spans several of the host's subgroups, or where the driver hangs on a
//! barrier within control flow.

use maxrec_interface::{Context, Error, Stage, Workarounds};
use maxrec_ir::{Function, Op};

use super::exchange::{Exchange, invocations};
use super::predication::predicate;
use super::subgroup::{is_narrow, reaches_past_subgroup};
use super::warp_sync::{has_exchange_without_barrier, order_accesses};
use crate::changes::Changes;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::memory::shared_size::fit_shared_memory;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "lockstep",
    matches: Ops::of(&[Op::Ballot, Op::Shuffle, Op::Barrier, Op::Address]),
    applies: |program, cx| program.stage == Stage::Compute && (is_narrow(program, cx) || needs_uniform_barriers(cx)),
    run,
};

/// WGSL refuses a barrier that it cannot prove to be uniform.
fn needs_uniform_barriers(cx: &Context) -> bool {
    cx.needs(Workarounds::DIVERGENT_BARRIER) || cx.needs(Workarounds::WGSL)
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    let cx = l.cx;
    let is_split = cx.host().subgroup_size() < invocations(&rw.f.program).min(cx.options().warp_size);
    let needs_order = is_split && has_exchange_without_barrier(rw.f);
    if needs_order {
        order_accesses(rw)?;
    }
    let f = &mut *rw.f;
    let spans_subgroups =
        is_narrow(&f.program, cx) && f.body().iter().any(|&value| reaches_past_subgroup(f, cx, &f[value]));
    if !(spans_subgroups || (needs_order || needs_uniform_barriers(cx)) && has_barrier_in_flow(f)) {
        return Ok(());
    }
    let reserved = Exchange::new(&f.program, cx).bytes();
    fit_shared_memory(rw, cx, reserved)?;
    let f = &mut *rw.f;
    (f.program.guest_shared_bytes, f.program.exchanges_lanes) =
        (Some(f.program.execution.shared_bytes), spans_subgroups);
    let exchange = Exchange::new(&f.program, cx);
    f.program.execution.shared_bytes = exchange.end();
    // Predication takes the guards off reads, so they need their clamps.
    f.program.shared_reach = None;
    rw.changes |= Changes::DEAD_CODE | Changes::FOLDS;
    predicate(f, exchange, |f, inst| spans_subgroups && reaches_past_subgroup(f, cx, inst))
}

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
