//! A stage that cannot set the layer or the viewport hands them to a geometry stage in a varying.

use maxrec_interface::{ApproximationKind, Error, Features, Stage};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Location, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "layer_and_viewport",
    matches: Ops::of(&[Op::Input, Op::StoreOutput]),
    applies: |_, cx| !cx.has(Features::VERTEX_LAYER | Features::MULTI_VIEWPORT),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let (component, mut needed) = match inst.immediate::<IoSlot>().location() {
        Location::Builtin(Builtin::Layer) => (0, Features::empty()),
        Location::Builtin(Builtin::ViewportIndex) => (1, Features::MULTI_VIEWPORT),
        _ => return Ok(Outcome::Keep),
    };
    if inst.op == Op::Input {
        return Ok((!l.has(needed)).then_some(Value::ZERO).into());
    }
    let is_direct = rw.f.program.stage == Stage::Geometry || l.has(Features::VERTEX_LAYER);
    needed.set(Features::GEOMETRY, !is_direct);
    if !l.has(needed) {
        rw.f.approximate_without(l.cx.lacking(needed), ApproximationKind::DroppedOutput);
    } else if is_direct {
        return Ok(Outcome::Keep);
    } else {
        rw.store_output(inst.args[0], IoSlot::new(Location::LAYER, component));
    }
    Ok(Outcome::Drop)
}
