//! The inputs and outputs that a program uses, and the features that its built-ins need.

use maxrec_interface::{Attributes, Features, Stage, Uses};
use maxrec_ir::{Builtin, IoSlot, Location};

use super::collector::Collector;
use crate::lower::stage::viewport_mask::VIEWPORT_MASKS;

impl Collector<'_> {
    pub(super) fn slot(&mut self, slot: IoSlot, is_output: bool, count: u32) {
        let (interface, stage) = (&mut self.reflection.interface, self.reflection.stage);
        if let Location::Moved(index) = slot.location() {
            self.moved[usize::from(is_output)] |= 1 << index;
        }
        if let Some((address, per_patch)) = slot.address() {
            let set: &mut Attributes = match (per_patch, is_output) {
                (false, false) => &mut interface.inputs,
                (false, true) => &mut interface.outputs,
                (true, false) => &mut interface.patch_inputs,
                (true, true) => &mut interface.patch_outputs,
            };
            (0..count).for_each(|component| set.insert(address + 4 * component));
        }
        let builtin = match slot.location() {
            Location::Builtin(builtin) => builtin,
            Location::Target(target) => {
                return interface.targets |= ((1 << count) - 1) << (4 * target + slot.component());
            }
            _ => return,
        };
        let before_geometry =
            if matches!(stage, Stage::Geometry | Stage::Fragment) { Features::empty() } else { Features::VERTEX_LAYER };
        let features = match builtin {
            Builtin::FragDepth => return interface.depth = true,
            Builtin::SampleMask => return interface.sample_mask |= is_output,
            Builtin::SampleId | Builtin::SamplePosition => {
                self.reflection.execution.per_sample = true;
                Features::SAMPLE_SHADING
            }
            Builtin::ClipDistance => Features::CLIP_DISTANCE,
            Builtin::BaseVertex | Builtin::BaseInstance | Builtin::DrawIndex => {
                self.reflection.info.uses |= Uses::DRAW_PARAMETERS;
                Features::DRAW_PARAMETERS
            }
            Builtin::ViewportMask => VIEWPORT_MASKS,
            Builtin::PointSize if stage != Stage::Vertex => Features::LATE_POINT_SIZE,
            Builtin::PrimitiveId | Builtin::Layer if stage == Stage::Fragment => {
                // Either of two capabilities allows each.
                let other = if builtin == Builtin::Layer { Features::VERTEX_LAYER } else { Features::TESSELLATION };
                if !self.cx.has(Features::GEOMETRY) && self.cx.has(other) { other } else { Features::GEOMETRY }
            }
            Builtin::Layer => before_geometry,
            Builtin::ViewportIndex => before_geometry | Features::MULTI_VIEWPORT,
            _ => return,
        };
        self.need(features);
    }
}
