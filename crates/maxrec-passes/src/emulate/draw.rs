//! The vertex stage that draws records as a list of primitives, and what it tells the fragment stage.

use maxrec_interface::attribute::{LAYER, POINT_SIZE, POSITION, PRIMITIVE_ID, VIEWPORT_INDEX, VIEWPORT_MASK};
use maxrec_interface::emulation::Records;
use maxrec_interface::{Attributes, Error, ErrorKind, Features, InputTopology, Limit, Stage, attribute};
use maxrec_ir::{Build, Builtin, IoSlot, Op, Traits};

use super::kernel::Kernel;
use super::primitives::provoking;
use crate::choice::Words;
use crate::layer::corners;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

/// The components of [`Records::system_values`].
const SYSTEM_VALUES: [u32; 3] = [PRIMITIVE_ID, LAYER, VIEWPORT_INDEX];
/// Where an empty slot's vertices go. It is far outside, in pixels too.
const CULLED: [f32; 4] = [-1e9, -1e9, 0.0, 1.0];

impl Kernel<'_> {
    pub(super) fn draw(&mut self, records: &Records) {
        self.f.program.run_as(Stage::Vertex);
        let (outputs, corners) = (records.outputs, corners(records.kind).1);
        let (slot, corner) = nested!(self, divide(builtin((Builtin::VertexIndex), 0), (corners.len() as u32)));
        let primitive = self.primitive(records, slot);
        let vertices: Words = corners.iter().map(|&at| primitive.vertices[at as usize]).collect();
        let (own, provoking) = (self.pick(corner, &vertices), provoking(records, &vertices));

        let mut is_drawn = nested!(self, logical_and((primitive.exists), ieq((primitive.stream), 0)));
        let sets_layer = self.cx.has(Features::VERTEX_LAYER);
        if outputs.contains(LAYER) && !sets_layer {
            // The draw is repeated for each layer, with that as its first instance.
            is_drawn = nested!(
                self,
                logical_and(is_drawn, ieq(attribute(provoking, outputs, LAYER), builtin((Builtin::InstanceIndex), 0)))
            );
        }
        let mut written = outputs | (POSITION..POSITION + 16).step_by(4).collect();
        if records.kind == InputTopology::Points {
            written.insert(POINT_SIZE);
        }
        for (address, slot) in written.iter().filter_map(|address| Some((address, IoSlot::attribute(address, false)?)))
        {
            let value = match address {
                PRIMITIVE_ID => continue,
                LAYER if !sets_layer => continue,
                LAYER | VIEWPORT_INDEX | VIEWPORT_MASK => {
                    nested!(self, select(is_drawn, attribute(provoking, outputs, address), 0))
                }
                POINT_SIZE if !outputs.contains(address) => self.literal(1f32.to_bits()),
                POSITION..attribute::GENERIC => nested!(
                    self,
                    select(is_drawn, attribute(own, outputs, address), (CULLED[slot.component() as usize]))
                ),
                _ => self.attribute(own, outputs, address),
            };
            self.store_output(value, slot);
        }
        self.f.program.interface.outputs = written;

        let vector = records.system_values().into_iter().flat_map(|first| (first..).step_by(4));
        for (slot, address) in vector.filter_map(|address| IoSlot::attribute(address, false)).zip(SYSTEM_VALUES) {
            let value =
                if address == PRIMITIVE_ID { primitive.number } else { self.attribute(provoking, outputs, address) };
            self.store_output(value, slot);
        }
    }
}

/// Has a fragment program read those values from their varying.
pub(super) fn read_system_values(rw: &mut Rewriter, records: &Records) -> Result<(), Error> {
    rw.visit(Traits::REFLECTED, Traits::empty(), |rw, _, inst| {
        let address = (inst.op == Op::Input).then(|| inst.immediate::<IoSlot>().address()).flatten();
        let Some(component) = SYSTEM_VALUES.iter().position(|&it| address == Some((it, false))) else {
            return Ok(Outcome::Keep);
        };
        let first = records.system_values().ok_or(ErrorKind::Limit(Limit::Locations, attribute::LOCATIONS))?;
        let (vector, interface): (Attributes, _) =
            ((first..first + 16).step_by(4).collect(), &mut rw.f.program.interface);
        (interface.flat, interface.screen_linear) = (interface.flat | vector, interface.screen_linear - vector);
        Ok(IoSlot::attribute(first + 4 * component as u32, false).map(|slot| rw.input(None, slot)).into())
    })
}
