//! Reads of inputs, and writes of outputs.

use maxrec_interface::{Features, Stage};
use maxrec_ir::{Builtin, IoSlot, Location, Op, Value};

use super::builder::Builder;
use crate::Target;
use crate::declare::Variable;
use crate::graph::{Class, Id, Ids, Kind, Node};
use crate::ty::{Scalar, Ty};
use crate::word_types::most_wanted;

impl Builder<'_, '_> {
    pub(super) fn io(&mut self, value: Value) -> Option<Id> {
        let inst = self.f[value];
        let (operand, slot) = (inst.args[0], inst.immediate::<IoSlot>());
        match inst.op {
            Op::EmitVertex | Op::EndPrimitive => {
                let has_streams = self.globals.reflection.info.features.contains(Features::GEOMETRY_STREAMS);
                let names = [["EmitVertex", "EmitStreamVertex"], ["EndPrimitive", "EndStreamPrimitive"]];
                let name = names[usize::from(inst.op == Op::EndPrimitive)][usize::from(has_streams)];
                let stream: Ids = has_streams.then(|| self.g.literal(Scalar::Int, inst.imm)).into_iter().collect();
                let call = self.g.call(name, Scalar::Opaque, &stream, Class::Pinned);
                Some(self.evaluate(call))
            }
            Op::StoreOutput => {
                let words = if self.f[operand].op == Op::Vector { self.f.operands(operand) } else { &[operand] };
                for (component, &word) in (slot.component()..).zip(words) {
                    let (variable, lane) = self.place(IoSlot::new(slot.location(), component), true, None);
                    let word = self.word(word, self.g[variable].ty.scalar);
                    self.outputs.entry(variable).or_default().insert(lane, word);
                }
                None
            }
            Op::Output => {
                // What was stored before must be written first.
                self.statement(crate::flow::Statement::Nothing);
                let (variable, lane) = self.place(slot, true, Some(operand));
                let component = self.g.swizzle(variable, &[lane]);
                let read =
                    self.g.push(Node { class: Class::Pinned, segment: self.g.segment, ..self.g[component].clone() });
                Some(self.evaluate(read))
            }
            _ => Some(self.input(value, slot)),
        }
    }

    fn input(&mut self, value: Value, slot: IoSlot) -> Id {
        let (op, operand) = (self.f[value].op, self.f[value].args[0]);
        let (mut variable, lane) = self.place(slot, false, Some(operand));
        if op == Op::Interpolate {
            let offset = operand.present().map(|offset| self.words(offset, Scalar::Float));
            let name = if offset.is_some() { "interpolateAtOffset" } else { "interpolateAtCentroid" };
            let operands: Ids = [variable].into_iter().chain(offset).collect();
            variable = self.g.call(name, self.g[variable].ty, &operands, Class::Pure);
        }
        if slot == IoSlot::builtin(Builtin::InstanceIndex, 0) && self.globals.target() != Target::Vulkan {
            let (base, _) = self.place(IoSlot::builtin(Builtin::BaseInstance, 0), false, None);
            return self.g.infix(variable, "+", base);
        }
        self.g.swizzle(variable, &[lane])
    }

    /// The vector or the scalar that holds a slot, and the slot's component of that. Without a vertex, it is the
    /// invocation's own.
    pub(super) fn place(&mut self, slot: IoSlot, is_output: bool, vertex: Option<Value>) -> (Id, u8) {
        let (f, wanted) = (self.f, &self.wanted);
        // The hardware gives a vertex program its attributes' bits, whatever type it declares.
        let is_typed_by_use = (self.globals.target(), f.program.stage) == (Target::Uam, Stage::Vertex);
        let by_use = || {
            let is_read =
                |it: &&Value| f[**it].op == Op::Input && f[**it].immediate::<IoSlot>().location() == slot.location();
            let reads = f.body().iter().filter(is_read).map(|read| wanted[read.index()]);
            (is_typed_by_use && matches!(slot.location(), Location::Generic(_))).then(|| most_wanted(reads))
        };
        let Variable { name, member, ty, is_array, is_per_vertex } = self.globals.variable(slot, is_output, by_use);

        let element = if is_array { Scalar::Opaque.into() } else { ty };
        let mut node = self.g.name(name, if is_per_vertex { Scalar::Opaque.into() } else { element });
        if is_per_vertex {
            let vertex = match vertex {
                Some(vertex) => self.index(vertex.present().unwrap_or(Value::ZERO)),
                None => self.g.name("gl_InvocationID", Scalar::Int),
            };
            let ty: Ty = if member.is_some() { Scalar::Opaque.into() } else { element };
            // Only the number of the vertex may get a variable.
            node = self.g.add(Kind::Index, ty, &[node, vertex], Class::Cheap);
            node = member.map_or(node, |member| self.g.add(Kind::Suffix(member), element, &[node], Class::Cheap));
        }
        if is_array {
            let index = self.g.literal(Scalar::Int, slot.component());
            node = self.g.element(node, index, ty);
        }
        (node, if ty.lanes > 1 { slot.component() as u8 } else { 0 })
    }
}
