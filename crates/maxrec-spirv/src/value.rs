//! Gives values their ids. A word has the type of what made it, and is cast where another is first wanted.

use std::ops::Range;

use maxrec_interface::Dialect;
use maxrec_ir::{Op, Type, Value};
use rspirv::spirv::Op as Spv;

use crate::module::Id;
use crate::section::first_word;
use crate::state::values::Slot;
use crate::ty::Ty;
use crate::writer::Writer;

/// The indices into [`Slot::views`]. A sparse result has its code in the first.
pub(crate) const AS_UINT: usize = 0;
const AS_FLOAT: usize = 1;
/// The biased exponents of everyday floats.
const EVERYDAY_EXPONENTS: Range<u32> = 100..155;
/// How many phis and selects are looked through for a word's type.
const TYPE_DEPTH: u32 = 4;

/// Whether a literal is more likely a float than an integer.
fn looks_like_float(bits: u32) -> bool {
    EVERYDAY_EXPONENTS.contains(&(bits >> 23 & 0xff))
}

impl Writer<'_> {
    #[inline(always)]
    pub(crate) fn define(&mut self, value: Value, ty: Ty, id: Id) {
        let view = |own: Ty| if ty == own { id } else { 0 };
        self.values.slots[value.index()] = Slot { id, views: [view(Ty::U32), view(Ty::F32)], ty };
    }

    #[inline(always)]
    pub(crate) fn slot(&self, value: Value) -> Slot {
        self.values.slots[value.index()]
    }

    #[inline(always)]
    pub(crate) fn float(&mut self, value: Value) -> Id {
        match self.values.slots[value.index()].views[AS_FLOAT] {
            0 => self.convert(value, Ty::F32, None),
            id => id,
        }
    }

    #[inline(always)]
    pub(crate) fn uint(&mut self, value: Value) -> Id {
        match self.values.slots[value.index()].views[AS_UINT] {
            0 => self.convert(value, Ty::U32, None),
            id => id,
        }
    }

    /// The id of a scalar in a type.
    #[inline(always)]
    pub(crate) fn scalar(&mut self, value: Value, ty: Ty) -> Id {
        match ty {
            Ty::U32 => self.uint(value),
            Ty::F32 => self.float(value),
            _ if self.slot(value).ty == ty => self.slot(value).id,
            _ => self.convert(value, ty, None),
        }
    }

    /// The id of a scalar in a type, cast if need be here or before an `earlier` word of the body.
    #[inline(never)]
    pub(crate) fn convert(&mut self, value: Value, ty: Ty, earlier: Option<usize>) -> Id {
        let (slot, inst) = (self.slot(value), &self.f[value]);
        let view = [Ty::U32, Ty::F32].iter().position(|&viewed| viewed == ty);
        match view.map(|view| slot.views[view]) {
            Some(id @ 1..) => return id,
            _ if slot.ty == ty => return slot.id,
            _ => {}
        }
        let id = match (inst.op, earlier) {
            (Op::Truth, _) => {
                let (bool_type, id) = (self.m.ty(Ty::BOOL), self.m.id());
                self.m.globals.op(if inst.imm == 0 { Spv::ConstantFalse } else { Spv::ConstantTrue }, [bool_type, id]);
                self.define(value, ty, id);
                id
            }
            (Op::Literal, _) if ty == Ty::U32 => self.m.uint(inst.imm),
            (Op::Literal, _)
                if ty == Ty::F32
                    && self.cx.keeps_to(Dialect::FINITE_CONSTANTS)
                    && !f32::from_bits(inst.imm).is_finite() =>
            {
                self.loaded_float(inst.imm)
            }
            (Op::Literal, _) => self.m.constant(ty, inst.imm),
            (_, Some(position)) => {
                let (ty, id) = (self.m.ty(ty), self.m.id());
                self.m.late_casts.push((position, [first_word(Spv::Bitcast, 3), ty, id, slot.id]));
                return id;
            }
            (_, None) => {
                self.values.casts.extend(view.map(|view| (value, view)));
                self.m.compute(Spv::Bitcast, ty, [slot.id])
            }
        };
        if let Some(view) = view {
            self.values.slots[value.index()].views[view] = id;
        }
        id
    }

    /// The id of a word or a vector, with components of a type.
    pub(crate) fn words(&mut self, value: Value, component: Ty) -> Id {
        let f = self.f;
        if f[value].op != Op::Vector {
            return match self.slot(value) {
                slot if slot.ty.count() == 1 => self.scalar(value, component),
                slot if slot.ty.scalar() == component => slot.id,
                slot => self.m.compute(Spv::Bitcast, component.times(slot.ty.count()), [slot.id]),
            };
        }
        let operands = f.operands(value);
        let mut ids = [0; 4];
        ids.iter_mut().zip(operands).for_each(|(id, &operand)| *id = self.scalar(operand, component));
        let (ty, id) = (self.m.ty(component.times(operands.len() as u32)), self.m.id());
        let (section, op) =
            match self.is_literal(value) && !(self.cx.keeps_to(Dialect::FINITE_CONSTANTS) && component == Ty::F32) {
                true => (&mut self.m.globals, Spv::ConstantComposite),
                false => (&mut self.m.body, Spv::CompositeConstruct),
            };
        section.list(op, [ty, id], &ids[..operands.len()]);
        id
    }

    /// Whether a value is a literal or a vector of them.
    pub(crate) fn is_literal(&self, value: Value) -> bool {
        let is_literal = |value: &Value| self.f[*value].op == Op::Literal;
        is_literal(&value) || self.f[value].op == Op::Vector && self.f.operands(value).iter().all(is_literal)
    }

    /// The type, unsigned or float, in which to move one of some words so that few casts are needed.
    #[inline]
    pub(crate) fn common_type(&self, words: &[Value]) -> Ty {
        let is_float = words.iter().find_map(|&word| self.is_float(word, TYPE_DEPTH));
        let guess = || words.iter().any(|&word| self.f.as_literal(word).is_some_and(looks_like_float));
        if is_float.unwrap_or_else(guess) { Ty::F32 } else { Ty::U32 }
    }

    /// Whether a word is or will be a float, if what makes it settles that.
    #[inline(always)]
    fn is_float(&self, word: Value, depth: u32) -> Option<bool> {
        match self.slot(word).ty {
            Ty::VOID => self.will_be_float(word, depth),
            ty => Some(ty == Ty::F32),
        }
    }

    fn will_be_float(&self, word: Value, depth: u32) -> Option<bool> {
        match self.f[word].op {
            Op::Phi | Op::Select => {
                let (operands, depth) = (self.f.operands(word), depth.checked_sub(1)?);
                operands.iter().rev().take(2).find_map(|&operand| self.is_float(operand, depth))
            }
            op => matches!(op.result(), Type::F32 | Type::U32).then_some(op.result() == Type::F32),
        }
    }
}
