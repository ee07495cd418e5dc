//! The primitives that a stage's records make.
//!
//! Their number is not known before the draw, so each that may exist has a *slot*, in the guest's order.

use maxrec_interface::Stage;
use maxrec_interface::attribute::PRIMITIVE_ID;
use maxrec_interface::emulation::{CAPTURE_HEADER, INVOCATION_HEADER, Records, Word};
use maxrec_ir::{Build, Field, Value};

use super::kernel::Kernel;
use crate::choice::Words;
use crate::nested::nested;

/// The words of a geometry invocation's header.
pub(super) const EMITTED: u32 = 0;
pub(super) const INPUT_NUMBER: u32 = 1;
pub(super) const COUNTS: u32 = 2;
/// The tag of an emitted vertex: whether the primitive that it completes is odd in its strip, its stream, and its place
/// among that stream's in the invocation, from 1. That is 0 if it completes none.
pub(super) const ODD: Field = Field::new(0, 1);
pub(super) const STREAM: Field = Field::new(1, 2);
pub(super) const PLACE: Field = Field::new(3, 16);

pub(super) struct Primitive {
    pub(super) exists: Value,
    /// What the next stage reads as its number.
    pub(super) number: Value,
    /// The record of each vertex, or of a patch's first.
    pub(super) vertices: Words,
    pub(super) stream: Value,
    /// The primitives of its stream before it. After a geometry program, this needs the captures to be counted.
    pub(super) ordinal: Value,
}

impl Kernel<'_> {
    pub(super) fn primitive(&mut self, records: &Records, slot: Value) -> Primitive {
        match records.stage {
            Stage::Geometry => self.emitted(records, slot),
            Stage::TessEval => self.tessellated(records, slot),
            _ => self.drawn(records, slot),
        }
    }

    /// The primitives of a stream.
    pub(super) fn primitive_count(&mut self, records: &Records, stream: u32) -> Value {
        match records.stage {
            Stage::Geometry => nested!(self, read(capture_sums(literal(stream)), word((Word::Invocations)))),
            Stage::TessEval => nested!(
                self,
                umin(read(word((Word::PatchSums)), word((Word::Patches))), word((Word::TessellatedPrimitives)))
            ),
            _ => nested!(self, imul(assembled_count(records), word((Word::Instances)))),
        }
    }

    /// The list of the primitives that a stream has before each geometry invocation.
    pub(super) fn capture_sums(&mut self, stream: Value) -> Value {
        nested!(self, mad(stream, iadd(word((Word::Invocations)), 1), iadd(word((Word::Captures)), CAPTURE_HEADER)))
    }

    /// What an invocation or a patch of the stage before has written.
    pub(super) fn input_item(&mut self, records: &Records, item: Value) -> Value {
        nested!(self, mad(item, (records.item_words()), word((Word::Input))))
    }

    fn drawn(&mut self, records: &Records, slot: Value) -> Primitive {
        let (instance, number) = nested!(self, divide(slot, word((Word::PrimitivesPerInstance))));
        let (assembled, first) = (self.assemble(records, number), nested!(self, imul(instance, word((Word::Count)))));
        let vertices =
            assembled.positions.iter().map(|&at| nested!(self, input_item(records, iadd(first, at)))).collect();
        let ordinal = nested!(self, mad(instance, assembled_count(records), number));
        Primitive { exists: assembled.exists, number, vertices, stream: Value::ZERO, ordinal }
    }

    fn tessellated(&mut self, records: &Records, slot: Value) -> Primitive {
        let count = records.kind.vertices();
        let vertices: Words = (0..count).map(|at| nested!(self, input_item(records, mad(slot, count, at)))).collect();
        let exists = nested!(self, ult(slot, primitive_count(records, 0)));
        Primitive { exists, number: self.read(vertices[0], 0), vertices, stream: Value::ZERO, ordinal: slot }
    }

    fn emitted(&mut self, records: &Records, slot: Value) -> Primitive {
        let (invocation, first) = self.divide(slot, records.most_primitives());
        let (header, count) = (self.input_item(records, invocation), records.kind.vertices());
        let record = |k: &mut Self, at: u32| {
            nested!(k, mad(iadd(first, at), (records.vertex_words()), iadd(header, INVOCATION_HEADER)))
        };
        let mut vertices: Words = (0..count).map(|at| record(self, at)).collect();
        let tag = self.read(vertices[count as usize - 1], 0);
        if count == 3 {
            // An odd triangle keeps its winding and its provoking vertex.
            let (is_odd, at) = (nested!(self, ine(ufield(tag, ODD), 0)), usize::from(!records.last_provokes));
            let (a, b) = (vertices[at], vertices[at + 1]);
            (vertices[at], vertices[at + 1]) = (self.select(is_odd, b, a), self.select(is_odd, a, b));
        }
        let (stream, place) = (self.ufield(tag, STREAM), self.ufield(tag, PLACE));
        let exists = nested!(self, logical_and(ule(iadd(first, count), read(header, EMITTED)), ine(place, 0)));
        let number = match records.outputs.contains(PRIMITIVE_ID) {
            true => self.attribute(provoking(records, &vertices), records.outputs, PRIMITIVE_ID),
            false => self.read(header, INPUT_NUMBER),
        };
        let ordinal = nested!(self, iadd(read(capture_sums(stream), invocation), isub(place, 1)));
        Primitive { exists, number, vertices, stream, ordinal }
    }
}

pub(super) fn provoking(records: &Records, vertices: &[Value]) -> Value {
    if records.last_provokes { vertices.last() } else { vertices.first() }.copied().unwrap_or(Value::ZERO)
}
