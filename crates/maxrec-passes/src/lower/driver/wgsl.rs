//! What WGSL cannot say. It is dropped or approached, and reported.

use maxrec_interface::{ApproximationKind, Attributes, Error, Workarounds};
use maxrec_ir::{Build, Builtin, FloatMode, Immediate, Inst, IoSlot, Op, Value, Width};

use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "wgsl",
    matches: Ops::ALL,
    applies: |_, cx| cx.needs(Workarounds::WGSL),
    run: |_, rw| run(rw),
};

fn address(inst: Inst) -> u32 {
    inst.immediate::<IoSlot>().address().map_or(0, |(address, _)| address)
}

fn run(rw: &mut Rewriter) -> Result<(), Error> {
    // A variable has one place of interpolation, so a vector that is ever read at the centroid always is.
    let reads =
        rw.f.body()
            .iter()
            .map(|&value| rw.f[value])
            .filter(|inst| inst.op == Op::Interpolate && inst.args[0] == Value::NONE);
    let centroid: Attributes = reads.flat_map(|inst| (address(inst) & !15..).step_by(4).take(4)).collect();
    rw.f.program.centroid_inputs = centroid;
    rw.visit_each(|rw, value, inst| {
        let (kind, outcome) = match inst.op {
            Op::StoreOutput if inst.immediate::<IoSlot>() == IoSlot::builtin(Builtin::PointSize, 0) => {
                let is_usual = rw.f.as_literal(inst.args[0]) == Some(1f32.to_bits());
                ((!is_usual).then_some(ApproximationKind::DroppedOutput), Outcome::Drop)
            }
            Op::Input if centroid.contains(address(inst)) => (Some(ApproximationKind::Interpolation), Outcome::Keep),
            Op::Interpolate => (
                inst.args[0].present().map(|_| ApproximationKind::Interpolation),
                Outcome::Replace(interpolate(rw, inst)),
            ),
            // Its only fences are barriers too, which the whole workgroup must reach.
            Op::Fence => (Some(ApproximationKind::Barrier), Outcome::Drop),
            Op::Load | Op::Store | Op::LoadWords | Op::StoreWords if inst.immediate::<Width>().is_coherent() => {
                rw.f.replace(value, inst.op, inst.args, inst.immediate::<Width>().coherent_if(false).encode());
                (Some(ApproximationKind::Coherence), Outcome::Keep)
            }
            _ => (None, Outcome::Keep),
        };
        kind.into_iter().for_each(|kind| rw.f.approximate(kind));
        Ok(outcome)
    })
}

/// An offset moves along the derivatives, which is exact only without perspective.
fn interpolate(rw: &mut Rewriter, inst: Inst) -> Value {
    let centre = rw.input(None, inst.immediate());
    let Some(offset) = inst.args[0].present() else { return centre };
    let moved = nested!(rw, ffma(ddx(centre), extract(offset, 0), centre, (FloatMode::LOOSE)));
    nested!(rw, ffma(ddy(centre), extract(offset, 1), moved, (FloatMode::LOOSE)))
}
