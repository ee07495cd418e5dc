//! Cuts shared memory down to the host's.

use maxrec_interface::{ApproximationKind, Context};
use maxrec_ir::Function;

use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "shared_memory_size",
    matches: Ops::ALL,
    applies: |program, cx| program.execution.shared_bytes > room(cx),
    run: |l, rw| {
        fit_shared_memory(rw.f, l.cx, 0);
        Ok(())
    },
};

fn room(cx: &Context) -> u32 {
    cx.profile().shared_bytes & !15
}

/// Leaves `reserved` bytes of the host's free.
pub(crate) fn fit_shared_memory(f: &mut Function, cx: &Context, reserved: u32) {
    let room = room(cx) - reserved;
    if f.program.execution.shared_bytes > room {
        f.program.execution.shared_bytes = room;
        f.program.approximate(ApproximationKind::SharedMemory, 0);
    }
}
