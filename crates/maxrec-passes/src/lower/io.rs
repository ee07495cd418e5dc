//! Inputs and outputs that a host may lack.

use maxrec_interface::{ApproximationKind, Features, Parameter, Stage};
use maxrec_ir::{Build, Builtin, Function, Inst, IoSlot, Location, Op, Value};

use super::Lowering;
use crate::rewrite::{Outcome, Rewriter};

/// What a host needs to take a mask of viewports.
pub(crate) const VIEWPORT_MASKS: Features =
    Features::VIEWPORT_MASK.union(Features::MULTI_VIEWPORT).union(Features::VERTEX_LAYER);

#[cold]
pub(super) fn numbers_viewport(f: &Function) -> bool {
    let slot = IoSlot::builtin(Builtin::ViewportIndex, 0);
    f.body().iter().any(|&value| f[value].op == Op::StoreOutput && f[value].immediate::<IoSlot>() == slot)
}

impl Lowering<'_> {
    /// Whether the host has a clip distance. If not, that is reported.
    fn has_clip_distance(&self, rw: &mut Rewriter, slot: IoSlot) -> bool {
        let has_it = self.has(Features::CLIP_DISTANCE) && slot.component() < self.profile.clip_distances;
        if !has_it {
            rw.f.approximate_without(Features::CLIP_DISTANCE, ApproximationKind::DroppedOutput);
        }
        has_it
    }

    pub(super) fn input(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let slot: IoSlot = inst.immediate();
        let Location::Builtin(builtin) = slot.location() else { return None };
        let parameter = match builtin {
            Builtin::ClipDistance => return (!self.has_clip_distance(rw, slot)).then_some(Value::ZERO),
            Builtin::ViewportIndex => return (!self.has(Features::MULTI_VIEWPORT)).then_some(Value::ZERO),
            Builtin::BaseVertex => Parameter::BaseVertex,
            Builtin::BaseInstance => Parameter::BaseInstance,
            Builtin::DrawIndex => Parameter::DrawIndex,
            _ => return None,
        };
        (!self.has(Features::DRAW_PARAMETERS)).then(|| rw.f.supplied(&self.request.parameters, parameter))
    }

    pub(super) fn output(&self, rw: &mut Rewriter, inst: Inst) -> Outcome {
        let (slot, mut value) = (inst.immediate::<IoSlot>(), inst.args[0]);
        let is_geometry = rw.f.program.stage == Stage::Geometry;
        let is_direct = is_geometry || self.has(Features::VERTEX_LAYER);
        let builtin = match slot.location() {
            Location::Builtin(Builtin::ClipDistance) if !self.has_clip_distance(rw, slot) => return Outcome::Drop,
            Location::Builtin(Builtin::ViewportMask) => {
                if self.has(VIEWPORT_MASKS) && !self.numbers_viewport {
                    return Outcome::Keep;
                }
                // Only the first of the viewports is drawn to.
                rw.f.approximate_without(Features::VIEWPORT_MASK - self.features, ApproximationKind::DroppedOutput);
                let negated = rw.isub(0, value);
                let lowest = rw.and(value, negated);
                let lowest = rw.umax(lowest, 1);
                value = rw.find_msb(lowest);
                Builtin::ViewportIndex
            }
            Location::Builtin(builtin @ (Builtin::Layer | Builtin::ViewportIndex)) => builtin,
            _ => return Outcome::Keep,
        };
        let is_layer = builtin == Builtin::Layer;
        let mut needed = if is_layer { Features::empty() } else { Features::MULTI_VIEWPORT };
        needed.set(Features::GEOMETRY, !is_direct);
        if !self.has(needed) {
            rw.f.approximate_without(needed - self.features, ApproximationKind::DroppedOutput);
        } else if is_direct && slot.location() == Location::Builtin(builtin) {
            return Outcome::Keep;
        } else if is_direct {
            rw.store_output(value, IoSlot::builtin(builtin, 0));
        } else {
            rw.store_output(value, IoSlot::new(Location::LAYER, (!is_layer).into()));
        }
        Outcome::Drop
    }
}
