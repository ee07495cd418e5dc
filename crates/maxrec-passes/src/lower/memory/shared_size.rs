//! Shared memory that the host has no room for goes to a buffer if the renderer allows that, and is otherwise cut off.

use maxrec_interface::emulation::OwnBuffer;
use maxrec_interface::{ApproximationKind, Context, Error};
use maxrec_ir::{Build, Builtin, Function, Immediate, Inst, IoSlot, Op, Space, Value, Width};

use super::zero_shared::clear;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lanes::exchange::invocations;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "shared_memory_size",
    matches: Ops::ALL,
    applies: |program, cx| program.execution.shared_bytes > 0 && program.execution.shared_bytes > room(cx),
    run: |l, rw| fit_shared_memory(rw, l.cx, 0),
};

fn room(cx: &Context) -> u32 {
    cx.host().shared_bytes() & !15
}

/// Leaves `reserved` bytes of the host's free.
pub(crate) fn fit_shared_memory(rw: &mut Rewriter, cx: &Context, reserved: u32) -> Result<(), Error> {
    let room = room(cx) - reserved;
    match rw.f.program.execution.shared_bytes > room {
        true if cx.options().spill_shared_memory => return spill(rw, cx),
        true => cut_off(rw.f, room),
        false => {}
    }
    Ok(())
}

fn cut_off(f: &mut Function, room: u32) {
    f.program.execution.shared_bytes = room;
    for position in 0..f.body().len() {
        let inst = f[f.body()[position]];
        let is_within = |base: u32| base.saturating_add(f[inst.args[1]].imm) < room;
        if is_shared_address(inst) && !f.as_literal(inst.args[0]).is_some_and(is_within) {
            f.program.approximate(ApproximationKind::SharedMemory, inst.address);
        }
    }
}

fn is_shared_address(inst: Inst) -> bool {
    inst.op == Op::Address && inst.immediate::<Space>() == Space::Shared
}

/// Each workgroup gets its own part of the scratch buffer. `memory_bounds` has kept every access within that.
fn spill(rw: &mut Rewriter, cx: &Context) -> Result<(), Error> {
    let program = &mut rw.f.program;
    let bytes = std::mem::take(&mut program.execution.shared_bytes).next_multiple_of(16);
    program.execution.spilled_shared_bytes = bytes;
    let (space, lanes, mut start) =
        (program.own_buffer(OwnBuffer::Scratch.number()), invocations(program), Value::NONE);
    rw.prepend(|f| {
        let group = (0..3).rfold(Value::ZERO, |outer, axis| {
            let [id, count] =
                [Builtin::WorkgroupId, Builtin::NumWorkgroups].map(|it| f.input(None, IoSlot::builtin(it, axis)));
            nested!(f, iadd(imul(outer, count), id))
        });
        start = f.imul(group, bytes);
        if cx.options().zero_shared_memory {
            let first = f.ushr(start, 2);
            clear(f, space, first, bytes / 4, lanes);
        }
    });
    rw.visit_each(|rw, value, inst| {
        if is_shared_address(inst) {
            return Ok(Outcome::Replace(nested!(
                rw,
                address(iadd((inst.args[0]), start), (inst.args[1]), None, space)
            )));
        }
        let is_plain = matches!(inst.op, Op::Load | Op::Store | Op::LoadWords | Op::StoreWords);
        if is_plain && rw.f[inst.args[0]].immediate::<Space>() == space {
            rw.f.replace(value, inst.op, inst.args, inst.immediate::<Width>().coherent_if(true).encode());
        }
        Ok(Outcome::Keep)
    })
}
