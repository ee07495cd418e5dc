//! The attributes and primitives of the stages before the rasterizer.

use maxrec_interface::{Attributes, STREAMS, Stage, attribute};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Location, Op, Value, possible_bits, upper_bound};
use maxrec_isa::modifiers::{Output, StageBuffer};
use maxrec_isa::{Reg, ops};

use crate::state::Lift;

/// The most vertices of an input patch.
const PATCH_VERTICES: u32 = 32;
/// The per-patch words that a computed address may name where the header counts none.
const ASSUMED_PATCH_WORDS: u32 = 128;
/// The steps of work that a search of all attributes counts as.
const SEARCH_STEPS: usize = 128;
/// The literals that are taken off a computed address.
const MOST_ADDENDS: usize = 3;
pub(crate) const NO_SLOT: &str = "SPIR-V has no such attribute in this stage";

/// Whether a stage has a slot as an input, or as an output.
fn has_slot(stage: Stage, slot: IoSlot, is_output: bool) -> bool {
    use {Builtin::*, Stage::*};
    match (slot.location(), is_output) {
        (Location::Generic(_), _) => true,
        (Location::Patch(_) | Location::Builtin(TessLevelOuter | TessLevelInner), _) => {
            stage == if is_output { TessControl } else { TessEval }
        }
        (Location::Moved(_) | Location::Builtin(Position | PointSize | ClipDistance), _) => {
            is_output || stage != Vertex
        }
        (Location::Builtin(PrimitiveId), false) => stage != Vertex,
        (Location::Builtin(PrimitiveId), true) => stage == Geometry,
        (Location::Builtin(Layer | ViewportIndex | ViewportMask), true) => stage != TessControl,
        (Location::Builtin(InstanceIndex | VertexIndex), false) => stage == Vertex,
        (Location::Builtin(TessCoord), false) => stage == TessEval,
        _ => false,
    }
}

impl Lift<'_> {
    /// Accesses the attribute at `base + offset`. A computed address chooses among those that the header declares and that
    /// its known bits allow. Reading an input has no effect, so with `is_input` selects choose, and otherwise a switch.
    pub(crate) fn at_address(
        &mut self,
        (base, mut offset): (Reg, u32),
        is_input: bool,
        declared: impl FnOnce(&Self) -> Attributes,
        mut access: impl FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        let mut base = self.reg(base);
        if let Some(base) = self.f.as_literal(base) {
            return access(self, base.wrapping_add(offset) & !3);
        }
        // The words of a vector then share their comparisons.
        for _ in 0..MOST_ADDENDS {
            let Inst { op: Op::IAdd, args: [rest, addend, _], .. } = self.f[base] else { break };
            let Some(addend) = self.f.as_literal(addend) else { break };
            (base, offset) = (rest, offset.wrapping_add(addend));
        }
        self.f.work.spend(SEARCH_STEPS);
        let (bits, most) = (possible_bits(self.f, base), upper_bound(self.f, base));
        let is_possible =
            |address: &u32| address.wrapping_sub(offset) & !bits == 0 && address.wrapping_sub(offset) <= most;
        let addresses: Attributes = declared(self).iter().filter(is_possible).collect();
        if is_input {
            return addresses.iter().fold(Value::ZERO, |otherwise, address| {
                let (is_meant, word) = (self.ieq(base, address.wrapping_sub(offset)), access(self, address));
                self.select(is_meant, word, otherwise)
            });
        }
        let mut words = std::mem::take(&mut self.scratch.operands);
        words.clear();
        words.push(base);
        (1..)
            .zip(addresses.iter())
            .for_each(|(arm, address)| words.extend([self.literal(address.wrapping_sub(offset)), self.literal(arm)]));
        self.switch(&words, words.len() as u32 / 2);
        words.clear();
        words.push(Value::ZERO);
        for address in addresses.iter() {
            self.case();
            words.push(access(self, address));
        }
        self.end();
        let result = self.phi(&words);
        self.scratch.operands = words;
        result
    }

    /// The attributes that a computed address may name.
    fn addressable(&self, per_patch: bool, is_output: bool) -> Attributes {
        let interface = &self.f.program.interface;
        let declared = if is_output { interface.outputs } else { interface.inputs };
        // Only a control program's header counts the per-patch words.
        let counted = self.header.map(|header| header.patch_attributes()).filter(|&words| words > 0);
        let patch_words = counted.unwrap_or(ASSUMED_PATCH_WORDS);
        let is_declared = |address: u32| if per_patch { address < 4 * patch_words } else { declared.contains(address) };
        let is_usable =
            |address| IoSlot::attribute(address, per_patch).is_some_and(|slot| has_slot(self.stage(), slot, is_output));
        (0..attribute::END).step_by(4).filter(|&address| is_declared(address) && is_usable(address)).collect()
    }

    pub(crate) fn load_attribute(&mut self, op: ops::Ald) {
        self.expect_vertex_stage();
        // An evaluation program finds its coordinates and its patch on the output side.
        let is_output = op.output() && self.stage() != Stage::TessEval;
        let vertices = match (self.stage(), is_output) {
            _ if op.patch() => None,
            (Stage::TessControl, true) => Some(self.f.program.execution.output_vertices),
            (Stage::TessControl | Stage::TessEval, _) => Some(PATCH_VERTICES),
            (Stage::Geometry, false) => Some(self.cx.input_topology().vertices()),
            _ => None,
        };
        let vertex = vertices.map(|vertices| {
            let vertex = self.reg(op.vertex());
            self.umin(vertex, vertices - 1)
        });
        let is_output = is_output || op.patch() && self.stage() == Stage::TessControl;
        let mut words = [Value::ZERO; 4];
        for (index, word) in (0..op.count()).zip(&mut words) {
            let declared = |this: &Self| this.addressable(op.patch(), is_output);
            *word = self.at_address((op.a(), op.offset() + 4 * index), !is_output, declared, |this, address| {
                this.read_attribute(IoSlot::attribute(address, op.patch()), vertex, is_output)
            });
        }
        self.set_regs(op.dest(), &words[..op.count() as usize]);
    }

    fn read_attribute(&mut self, slot: Option<IoSlot>, vertex: Option<Value>, is_output: bool) -> Value {
        let Some(slot) = slot.filter(|&slot| has_slot(self.stage(), slot, is_output)) else {
            self.unsupported(NO_SLOT);
            return Value::ZERO;
        };
        match slot.location() {
            _ if is_output => self.output(vertex, slot),
            Location::Builtin(Builtin::InstanceIndex) => {
                let (instance, base) = (self.input(None, slot), self.builtin(Builtin::BaseInstance, 0));
                self.isub(instance, base)
            }
            Location::Builtin(Builtin::PrimitiveId | Builtin::TessCoord) => self.input(None, slot),
            _ => self.input(vertex, slot),
        }
    }

    pub(crate) fn store_attribute(&mut self, op: ops::Ast) {
        self.expect_vertex_stage();
        let stage = self.stage();
        let slot_at = |address| IoSlot::attribute(address, op.patch()).filter(|&slot| has_slot(stage, slot, true));
        let is_vector = |slot: &IoSlot| {
            slot.component() == 0
                && matches!(slot.location(), Location::Generic(_) | Location::Builtin(Builtin::Position))
        };
        if let Some(slot) = slot_at(op.offset()).filter(|slot| op.count() == 4 && op.a().is_zero() && is_vector(slot)) {
            return self.store_vector(op.data(), slot);
        }
        for index in 0..op.count() {
            let value = self.reg(op.data().plus(index as u8));
            self.at_address(
                (op.a(), op.offset() + 4 * index),
                false,
                |this| this.addressable(op.patch(), true),
                |this, address| {
                    match slot_at(address) {
                        Some(slot) => {
                            // Later passes look here for the outputs that a host may lack.
                            if address == attribute::VIEWPORT_MASK {
                                this.f.program.interface.outputs.insert(address);
                            }
                            this.store_output(value, slot);
                        }
                        None => this.unsupported(NO_SLOT),
                    }
                    Value::ZERO
                },
            );
        }
    }

    pub(crate) fn store_vector(&mut self, first: Reg, slot: IoSlot) {
        let words = [0, 1, 2, 3].map(|index| self.reg(first.plus(index)));
        let vector = self.vector(&words);
        self.store_output(vector, slot);
    }

    /// The opaque address of an attribute is its ordinary one.
    pub(crate) fn attribute_address(&mut self, op: ops::Al2p) {
        let base = self.reg(op.a());
        let address = self.iadd(base, op.offset().cast_unsigned());
        self.set_reg(op.dest(), address);
        if !op.dest_pred().is_true() {
            self.unconfirmed();
            self.set_pred(op.dest_pred(), Value::TRUE);
        }
    }

    /// The opaque address of an input vertex is its number.
    pub(crate) fn vertex_address(&mut self, op: ops::Isberd) {
        if op.output() || op.skew() || op.buffer() != StageBuffer::Map || op.size().bytes() > 4 {
            self.unconfirmed();
        }
        let vertex = self.reg(op.a());
        self.set_reg(op.dest(), vertex);
    }

    /// The cursor is opaque, and stays 0.
    pub(crate) fn output_primitive(&mut self, op: ops::Out) {
        self.expect_stage(Stage::Geometry);
        if op.op() == Output::Reserved {
            self.reserved();
        }
        if self.f.program.is_passthrough {
            self.invalid("a passthrough program emits nothing itself");
        }
        let stream = self.source(op.b());
        let known = self.f.as_literal(stream);
        if known.is_some_and(|known| known >= STREAMS) {
            self.unconfirmed();
        }
        for number in (0..STREAMS).filter(|&number| known.is_none_or(|known| known == number)) {
            if known.is_none() {
                let is_meant = self.ieq(stream, number);
                self.if_(is_meant);
            }
            if op.op() != Output::Cut {
                self.emit_vertex(number);
            }
            if op.op() != Output::Emit {
                self.end_primitive(number);
            }
            if known.is_none() {
                self.end();
            }
        }
        self.set_reg(op.dest(), Value::ZERO);
    }
}
