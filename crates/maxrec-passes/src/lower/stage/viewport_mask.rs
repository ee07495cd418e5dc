//! Where a mask of viewports cannot be used, only the first of them is drawn to.

use maxrec_interface::{ApproximationKind, Error, Features, attribute};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Op, Traits};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "viewport_mask",
    matches: Ops::of(&[Op::StoreOutput]),
    applies: |program, _| program.interface.outputs.contains(attribute::VIEWPORT_MASK),
    run,
};

/// What a host needs to take a mask of viewports.
pub(crate) const VIEWPORT_MASKS: Features =
    Features::VIEWPORT_MASK.union(Features::MULTI_VIEWPORT).union(Features::VERTEX_LAYER);

fn writes(inst: &Inst, builtin: Builtin) -> bool {
    inst.op == Op::StoreOutput && inst.immediate::<IoSlot>() == IoSlot::builtin(builtin, 0)
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    // Vulkan allows no mask beside an index.
    if l.has(VIEWPORT_MASKS) && !rw.f.body().iter().any(|&value| writes(&rw.f[value], Builtin::ViewportIndex)) {
        return Ok(());
    }
    rw.visit_all(Traits::EFFECT, |rw, _, inst| {
        if !writes(&inst, Builtin::ViewportMask) {
            return Outcome::Keep;
        }
        rw.f.approximate_without(l.cx.lacking(Features::VIEWPORT_MASK), ApproximationKind::DroppedOutput);
        let negated = rw.isub(0, inst.args[0]);
        let lowest = rw.and(inst.args[0], negated);
        let lowest = rw.umax(lowest, 1);
        let index = rw.find_msb(lowest);
        rw.store_output(index, IoSlot::builtin(Builtin::ViewportIndex, 0));
        Outcome::Drop
    })
}
