//! Reads of constant buffers and parameters.

use std::collections::BTreeMap;

use maxrec_interface::{ConstantWord, DrawParameter, Layout, Stage};
use maxrec_ir::{Builtin, IoSlot, Op, Space, Value};

use super::builder::Builder;
use crate::Target;
use crate::declare::Reads;
use crate::graph::{Class, Id, Kind};
use crate::ty::Scalar;

/// A word of the driver's own slot that GLSL has an expression for.
#[derive(Clone, Copy)]
enum DriverWord {
    Builtin(Builtin, u32),
    Literal(u32),
    BufferBytes(Space),
}

impl Builder<'_, '_> {
    /// Constant buffers are declared ahead, as each member's type follows from all of its uses.
    pub(super) fn declare_constants(&mut self) {
        let mut slots = BTreeMap::<u8, Reads>::new();
        for &value in self.f.body() {
            let (inst, wanted) = (self.f[value], self.wanted[value.index()]);
            let vector = self.f[inst.args[0].present().filter(|_| inst.op == Op::Extract).unwrap_or(value)];
            match inst.op {
                Op::Constant if self.driver_word(inst.immediate()).is_none() => {
                    let ConstantWord { slot, offset } = inst.immediate();
                    slots.entry(slot).or_default().words.entry(offset).or_default().push(wanted);
                }
                _ if matches!(vector.op, Op::ConstantRow | Op::ConstantVector) => {
                    slots.entry(vector.imm as u8).or_default().computed.push(wanted)
                }
                _ => {}
            }
        }
        slots.iter().for_each(|(&slot, reads)| self.globals.declare_constant_buffer(slot, reads));
    }

    fn driver_word(&self, word: ConstantWord) -> Option<DriverWord> {
        let (layout, program) = (self.globals.layout(), &self.f.program);
        if (self.globals.target(), word.slot) != (Target::Uam, 0) {
            return None;
        }
        let sized =
            program.storage_buffers.iter().position(|it| (it.pointer.slot, it.pointer.offset + 8) == (0, word.offset));
        let axis = word.offset / 4 % 3;
        match (program.stage, word.offset, layout.draw_parameter(word)) {
            _ if let Some(buffer) = sized => Some(DriverWord::BufferBytes(Space::Buffer(buffer as u32))),
            (Stage::Compute, 0..12, _) if layout == Layout::Deko3d => {
                Some(DriverWord::Literal(self.globals.cx.launch().workgroup_size[axis as usize]))
            }
            (Stage::Compute, 12..24, _) if layout == Layout::Deko3d => {
                Some(DriverWord::Builtin(Builtin::NumWorkgroups, axis))
            }
            (Stage::Vertex, _, Some(DrawParameter::BaseVertex)) => Some(DriverWord::Builtin(Builtin::BaseVertex, 0)),
            (Stage::Vertex, _, Some(DrawParameter::BaseInstance)) => {
                Some(DriverWord::Builtin(Builtin::BaseInstance, 0))
            }
            (Stage::Vertex, _, Some(DrawParameter::DrawIndex)) => Some(DriverWord::Builtin(Builtin::DrawIndex, 0)),
            _ => None,
        }
    }

    pub(super) fn constant(&mut self, value: Value) -> Id {
        let inst = self.f[value];
        match inst.op {
            Op::Parameter => {
                let name = self.globals.parameter(inst.immediate());
                self.g.name(name, Scalar::Uint)
            }
            Op::Constant => self.constant_word(inst.immediate()),
            _ => {
                let ((rows, scalar), mut row) = (self.rows(inst.imm as u8), self.index(inst.args[0]));
                if let Kind::Literal(number) = self.g[row].kind {
                    row = self.g.literal(Scalar::Int, number.min(self.globals.row_count(inst.imm as u8) - 1));
                }
                let row = self.g.element(rows, row, scalar.times(4));
                match inst.args[1].present().map(|column| (column, self.f.as_literal(column))) {
                    None => row,
                    Some((_, Some(column))) => self.g.swizzle(row, &[column as u8 % 4]),
                    Some((column, None)) => {
                        let column = self.integer(column);
                        self.g.add(Kind::Index, scalar, &[row, column], Class::Pure)
                    }
                }
            }
        }
    }

    fn rows(&mut self, slot: u8) -> (Id, Scalar) {
        let (name, scalar) = self.globals.rows(slot);
        let is_constant = self.globals.constant_array_slot == Some(slot);
        (if is_constant { self.g.constant_array(name) } else { self.g.name(name, Scalar::Opaque) }, scalar)
    }

    fn constant_word(&mut self, word: ConstantWord) -> Id {
        let (vector, lane) = match (self.driver_word(word), self.globals.member(word)) {
            (Some(DriverWord::Builtin(builtin, axis)), _) => self.place(IoSlot::builtin(builtin, axis), false, None),
            (Some(DriverWord::Literal(number)), _) => return self.g.literal(Scalar::Uint, number),
            (Some(DriverWord::BufferBytes(space)), _) => {
                let (words, bytes) = (self.buffer_words(space), self.g.literal(Scalar::Int, 4u32));
                return self.g.infix(words, "*", bytes);
            }
            (None, Some((name, ty, lane))) => (self.g.name(name, ty), lane),
            (None, None) => {
                let (rows, scalar) = self.rows(word.slot);
                let row = u64::from(word.offset / 16).min(self.globals.row_count(word.slot) - 1);
                let row = self.g.literal(Scalar::Int, row);
                (self.g.element(rows, row, scalar.times(4)), (word.offset / 4 % 4) as u8)
            }
        };
        self.g.swizzle(vector, &[lane])
    }
}
