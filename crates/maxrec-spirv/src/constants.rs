//! What a module only reads from its caller: constant buffers and parameters.

use maxrec_interface::{CONSTANT_SLOTS, ConstantWord, Dialect, Parameter, Stage, Supplied, Supply};
use maxrec_ir::{Inst, Op, Value};
use rspirv::spirv::{Decoration, Op as Spv, StorageClass};

use crate::module::Id;
use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    /// Graphics programs mostly read floats from constant memory, and compute programs addresses and counts.
    fn constant_type(&self) -> Ty {
        if self.reflection.stage == Stage::Compute { Ty::U32 } else { Ty::F32 }
    }

    pub(crate) fn declare_constant_buffers(&mut self) {
        let (component, words) = (self.constant_type(), if self.cx.options().scalar_layout { 1 } else { 4 });
        for buffer in self.reflection.constant_buffers.iter().filter(|buffer| buffer.slot < CONSTANT_SLOTS) {
            let rows = buffer.bytes / (4 * words);
            let variable = self.block(StorageClass::Uniform, component.times(words), 4 * words, Some(rows));
            self.bind(variable, buffer.binding, format_args!("c{}", buffer.slot));
            self.constants.buffers[usize::from(buffer.slot)] = variable;
            self.constants.word_pointer = self.m.pointer_to(StorageClass::Uniform, component);
        }
    }

    #[inline(always)]
    pub(crate) fn constant(&mut self, value: Value, inst: &Inst) {
        let (slot, row, column) = match inst.op {
            Op::Constant => {
                let ConstantWord { slot, offset } = inst.immediate();
                match self.cx.options().scalar_layout {
                    true => (slot.into(), self.m.uint(offset / 4), None),
                    false => (slot.into(), self.m.uint(offset / 16), Some(self.m.uint(offset / 4 % 4))),
                }
            }
            _ => (inst.imm as usize, self.uint(inst.args[0]), inst.args[1].present().map(|it| self.uint(it))),
        };
        let (ty, member, buffer) = (self.constant_type(), self.m.uint(0), self.constants.buffers[slot]);
        let pointer = match column {
            Some(column) => {
                self.m.compute_as(Spv::AccessChain, self.constants.word_pointer, [buffer, member, row, column])
            }
            None => self.m.compute_as(Spv::AccessChain, self.constants.word_pointer, [buffer, member, row]),
        };
        let id = self.m.compute(Spv::Load, ty, [pointer]);
        self.define(value, ty, id);
    }

    #[inline(never)]
    pub(crate) fn constant_vector(&mut self, value: Value, inst: &Inst) {
        let ty = self.constant_type().times(4);
        let operands = [self.constants.buffers[inst.imm as usize], self.m.uint(0), self.uint(inst.args[0])];
        let pointer_type = self.m.pointer_to(StorageClass::Uniform, ty);
        let pointer = self.m.compute_as(Spv::AccessChain, pointer_type, operands);
        let id = self.m.compute(Spv::Load, ty, [pointer]);
        self.define(value, ty, id);
    }

    #[inline(never)]
    pub(crate) fn parameter(&mut self, value: Value, parameter: Parameter) {
        let id = self.parameter_word(parameter);
        self.define(value, Ty::U32, id);
    }

    fn parameter_word(&mut self, parameter: Parameter) -> Id {
        let Some(&supplied) = self.reflection.parameters.iter().find(|it| it.parameter == parameter) else {
            return self.m.uint(0);
        };
        let word = self.m.ty(Ty::U32);
        let (block, class) = match supplied.supply {
            Supply::Pushed => (0, StorageClass::PushConstant),
            Supply::Buffered => (1, StorageClass::Uniform),
            Supply::Specialized => {
                return self.m.once(Spv::SpecConstant, [supplied.place, 0], |m, id| {
                    m.globals.op(Spv::SpecConstant, [word, id, 0]);
                    m.decorate_with(id, Decoration::SpecId, supplied.place);
                });
            }
            // The reflection lists no other.
            _ => return self.m.uint(0),
        };
        // A range of push constants must cover the whole block.
        let first = self.reflection.parameters.iter().find(|it| it.supply == Supply::Pushed);
        let may_skip = class == StorageClass::PushConstant && !self.cx.keeps_to(Dialect::BLOCKS_FROM_ZERO);
        let skipped = first.filter(|_| may_skip).map_or(0, |first| first.parameter as u32);
        if self.constants.blocks[block] == 0 {
            self.constants.blocks[block] = self.declare_parameters(class, supplied, skipped);
        }
        let (ty, member) = (self.m.pointer(class, word), self.m.uint(parameter as u32 - skipped));
        let pointer = self.m.compute_as(Spv::AccessChain, ty, [self.constants.blocks[block], member]);
        self.m.compute(Spv::Load, Ty::U32, [pointer])
    }

    /// Declares the block that holds a parameter. It has no gaps, which some shading languages cannot state.
    fn declare_parameters(&mut self, class: StorageClass, one: Supplied, skipped: u32) -> Id {
        let alike = self.reflection.parameters.iter().filter(|it| it.supply == one.supply);
        let members = alike.map(|it| it.parameter as u32 + 1).max().unwrap_or(1) - skipped;
        let (word, block, first) =
            (self.m.ty(Ty::U32), self.m.id(), one.place.wrapping_sub(4 * (one.parameter as u32 - skipped)));
        self.m.globals.list(Spv::TypeStruct, [block], &[word; Parameter::ALL.len()][..members as usize]);
        self.m.decorate(block, Decoration::Block);
        for member in 0..members {
            self.m
                .decorations
                .op(Spv::MemberDecorate, [block, member, Decoration::Offset as u32, first.wrapping_add(4 * member)]);
        }
        let pointer = self.m.pointer(class, block);
        let variable = self.m.variable(class, pointer);
        match self.reflection.parameter_buffer.filter(|_| class == StorageClass::Uniform) {
            Some(binding) => self.bind(variable, binding, format_args!("buffered")),
            None => self.annotate(variable, None, format_args!("pushed")),
        }
        variable
    }
}
