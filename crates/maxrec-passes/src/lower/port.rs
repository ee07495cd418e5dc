//! Inputs and outputs that a host may lack.

use maxrec_interface::{ApproximationKind, Features, Parameter, Stage};
use maxrec_ir::{Build, Builtin, Function, Inst, Op, Place, Port, Value};

use super::Lowering;
use crate::rewrite::{Outcome, Rewriter};

/// What a host needs to take a mask of viewports.
pub(crate) const VIEWPORT_MASKS: Features =
    Features::VIEWPORT_MASK.union(Features::MULTI_VIEWPORT).union(Features::VERTEX_LAYER);

#[cold]
pub(super) fn numbers_viewport(f: &Function) -> bool {
    let port = Port::builtin(Builtin::ViewportIndex, 0);
    f.body().iter().any(|&value| f[value].op == Op::StoreOutput && f[value].immediate::<Port>() == port)
}

impl Lowering<'_> {
    /// Whether the host has a clip distance. If not, that is reported.
    fn has_clip_distance(&self, rw: &mut Rewriter, port: Port) -> bool {
        let has_it = self.has(Features::CLIP_DISTANCE) && port.component() < self.profile.clip_distances;
        if !has_it {
            rw.f.approximate_without(Features::CLIP_DISTANCE, ApproximationKind::DroppedOutput);
        }
        has_it
    }

    pub(super) fn input(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let port: Port = inst.immediate();
        let Place::Builtin(builtin) = port.place() else { return None };
        let parameter = match builtin {
            Builtin::ClipDistance => return (!self.has_clip_distance(rw, port)).then_some(Value::ZERO),
            Builtin::ViewportIndex => return (!self.has(Features::MULTI_VIEWPORT)).then_some(Value::ZERO),
            Builtin::BaseVertex => Parameter::BaseVertex,
            Builtin::BaseInstance => Parameter::BaseInstance,
            Builtin::DrawIndex => Parameter::DrawIndex,
            _ => return None,
        };
        (!self.has(Features::DRAW_PARAMETERS)).then(|| rw.f.supplied(&self.request.parameters, parameter))
    }

    pub(super) fn output(&self, rw: &mut Rewriter, inst: Inst) -> Outcome {
        let (port, mut value) = (inst.immediate::<Port>(), inst.args[0]);
        let is_geometry = rw.f.program.stage == Stage::Geometry;
        let is_direct = is_geometry || self.has(Features::VERTEX_LAYER);
        let builtin = match port.place() {
            Place::Builtin(Builtin::ClipDistance) if !self.has_clip_distance(rw, port) => return Outcome::Drop,
            Place::Builtin(Builtin::ViewportMask) => {
                if self.has(VIEWPORT_MASKS) && !self.numbers_viewport {
                    return Outcome::Keep;
                }
                // Only the first of the viewports is drawn to.
                rw.f.approximate_without(Features::VIEWPORT_MASK - self.features, ApproximationKind::DroppedOutput);
                let negated = rw.isub(0, value);
                let lowest = rw.and(value, negated);
                let lowest = rw.umax(lowest, 1);
                value = rw.highest_bit(lowest);
                Builtin::ViewportIndex
            }
            Place::Builtin(builtin @ (Builtin::Layer | Builtin::ViewportIndex)) => builtin,
            _ => return Outcome::Keep,
        };
        let is_layer = builtin == Builtin::Layer;
        let mut needed = if is_layer { Features::empty() } else { Features::MULTI_VIEWPORT };
        needed.set(Features::GEOMETRY, !is_direct);
        if !self.has(needed) {
            rw.f.approximate_without(needed - self.features, ApproximationKind::DroppedOutput);
        } else if is_direct && port.place() == Place::Builtin(builtin) {
            return Outcome::Keep;
        } else if is_direct {
            rw.store_output(value, Port::builtin(builtin, 0));
        } else {
            rw.store_output(value, Port::new(Place::LAYER, (!is_layer).into()));
        }
        Outcome::Drop
    }
}
