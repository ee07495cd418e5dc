//! Vulkan does not say which invocations of a workgroup share a subgroup, and Intel puts those of a two-dimensional one in
//! tiles. So a workgroup whose warps matter is declared as one row, and each invocation computes its own position.

use maxrec_interface::{Context, Error, Features, SpirvVersion, Stage};
use maxrec_ir::{Build, Builtin, Function, IoSlot, Location, Op, Traits, Value};

use super::exchange::invocations;
use super::subgroup::{builtin, lanes_with};
use super::warp_sync::has_exchange_without_barrier;
use crate::changes::Changes;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "lane_order",
    matches: Ops::of(&[Op::Input]),
    applies: |program, _| program.stage == Stage::Compute && program.needs_whole_warps,
    run,
};

/// Notes whether it matters which invocations share a subgroup, while the operations that tell are still there.
pub(crate) const SURVEY: FunctionFallback = FunctionFallback {
    name: "find_warps",
    matches: Ops::of(&[Op::Ballot, Op::Shuffle, Op::Lane, Op::QuadLane, Op::SwizzleAdd, Op::Address]),
    applies: |program, _| program.stage == Stage::Compute,
    run: |l, rw| {
        rw.f.program.needs_whole_warps = needs_whole_warps(rw.f, l.cx);
        Ok(())
    },
};

fn needs_whole_warps(f: &Function, cx: &Context) -> bool {
    const ACROSS_LANES: Ops = Ops::of(&[Op::Ballot, Op::Shuffle, Op::Lane, Op::QuadLane, Op::SwizzleAdd]);
    let [_, rows, slices] = f.program.execution.workgroup_size;
    (ACROSS_LANES.is_in(f) || rows.max(slices) > 1 && has_exchange_without_barrier(f))
        && lanes_with(&f.program, cx, Features::empty()) > 1
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    let (size, count) = (rw.f.program.execution.workgroup_size, invocations(&rw.f.program));
    // From SPIR-V 1.6 on, the subgroups of such a row are full, so their lanes can number the invocations in any order.
    let is_by_lane = l.cx.spirv() >= SpirvVersion::V1_6 && count.is_multiple_of(l.cx.host().subgroup_size());
    if size[0] == count && !is_by_lane {
        return Ok(());
    }
    rw.f.program.execution.workgroup_size = [count, 1, 1];
    rw.changes |= Changes::FOLDS;
    let index = |rw: &mut Rewriter| -> Value {
        if !is_by_lane {
            return builtin(rw, Builtin::LocalInvocationIndex, 0);
        }
        let [subgroup, lanes, lane] =
            [Builtin::SubgroupId, Builtin::SubgroupSize, Builtin::SubgroupLane].map(|it| builtin(rw, it, 0));
        nested!(rw, iadd(imul(subgroup, lanes), lane))
    };
    rw.visit_all(Traits::REFLECTED, |rw, _, inst| {
        let slot: IoSlot = inst.immediate();
        Outcome::Replace(match (inst.op, slot.location()) {
            (Op::Input, Location::Builtin(Builtin::LocalInvocationIndex)) => index(rw),
            (Op::Input, Location::Builtin(Builtin::LocalInvocationId)) => {
                let (axis, index) = (slot.component() as usize % 3, index(rw));
                let [before, through] = [axis, axis + 1].map(|axes| size[..axes].iter().product::<u32>().max(1));
                let within = if through == count {
                    index
                } else {
                    nested!(rw, isub(index, imul(udiv(index, through), through)))
                };
                if before == 1 { within } else { rw.udiv(within, before) }
            }
            _ => return Outcome::Keep,
        })
    })
}
