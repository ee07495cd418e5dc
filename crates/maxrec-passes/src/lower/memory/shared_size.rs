//! Cuts shared memory down to the host's.

use maxrec_interface::{ApproximationKind, Context};
use maxrec_ir::{Function, Op, Space};

use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "shared_memory_size",
    matches: Ops::ALL,
    applies: |program, cx| program.execution.shared_bytes > 0 && program.execution.shared_bytes > room(cx),
    run: |l, rw| {
        fit_shared_memory(rw.f, l.cx, 0);
        Ok(())
    },
};

fn room(cx: &Context) -> u32 {
    cx.host().shared_bytes() & !15
}

/// Leaves `reserved` bytes of the host's free.
pub(crate) fn fit_shared_memory(f: &mut Function, cx: &Context, reserved: u32) {
    let room = room(cx) - reserved;
    if f.program.execution.shared_bytes > room {
        f.program.execution.shared_bytes = room;
        for position in 0..f.body().len() {
            let inst = f[f.body()[position]];
            let is_within = |base: u32| base.saturating_add(f[inst.args[1]].imm) < room;
            if inst.op == Op::Address
                && inst.immediate::<Space>() == Space::Shared
                && !f.as_literal(inst.args[0]).is_some_and(is_within)
            {
                f.program.approximate(ApproximationKind::SharedMemory, inst.address);
            }
        }
    }
}
