//! Atomics on memory and on images.

use maxrec_ir::{AtomicOp, Op, Space, Value};
use rspirv::spirv::Op as Spv;

use crate::ty::Ty;
use crate::writer::Writer;

fn atomic_opcode(op: AtomicOp) -> Option<Spv> {
    Some(match op {
        AtomicOp::Add => Spv::AtomicIAdd,
        AtomicOp::UMin => Spv::AtomicUMin,
        AtomicOp::UMax => Spv::AtomicUMax,
        AtomicOp::SMin => Spv::AtomicSMin,
        AtomicOp::SMax => Spv::AtomicSMax,
        AtomicOp::And => Spv::AtomicAnd,
        AtomicOp::Or => Spv::AtomicOr,
        AtomicOp::Xor => Spv::AtomicXor,
        AtomicOp::Exchange => Spv::AtomicExchange,
        AtomicOp::FloatAdd | AtomicOp::HalfAdd => Spv::AtomicFAddEXT,
        AtomicOp::HalfMin => Spv::AtomicFMinEXT,
        AtomicOp::HalfMax => Spv::AtomicFMaxEXT,
        AtomicOp::CompareSwap => Spv::AtomicCompareExchange,
        _ => return None,
    })
}

impl Writer<'_> {
    /// Writes an atomic, if SPIR-V has it.
    #[inline(never)]
    pub(crate) fn atomic(&mut self, value: Value) -> bool {
        let inst = &self.f[value];
        let ([pointer, stored, expected], Some(op)) = (inst.args, atomic_opcode(inst.immediate())) else {
            return false;
        };
        let is_shared = self.f[pointer].op == Op::Element && self.f[pointer].immediate::<Space>() == Space::Shared;
        let (scope, pointer, relaxed) = (self.scope(is_shared), self.slot(pointer).id, self.m.uint(0));
        let ty = match inst.immediate() {
            _ if inst.op == Op::LongAtomic => Ty::U64,
            AtomicOp::FloatAdd => Ty::F32,
            AtomicOp::HalfAdd | AtomicOp::HalfMin | AtomicOp::HalfMax => Ty::F16,
            _ => Ty::U32,
        };
        let mut operand = |value: Value| match ty {
            Ty::U64 => {
                let words = self.words(value, Ty::U32);
                self.m.compute(Spv::Bitcast, ty, [words])
            }
            Ty::F16 => {
                let halves = self.as_halves(value);
                self.m.compute(Spv::CompositeExtract, ty, [halves, 0])
            }
            _ => self.scalar(value, ty),
        };
        let stored = operand(stored);
        let old = match expected.present().map(operand) {
            Some(expected) => self.m.compute(op, ty, [pointer, scope, relaxed, relaxed, stored, expected]),
            None => self.m.compute(op, ty, [pointer, scope, relaxed, stored]),
        };
        let (ty, old) = match ty {
            Ty::U64 => (Ty::U32.times(2), self.m.compute(Spv::Bitcast, Ty::U32.times(2), [old])),
            Ty::F16 => {
                let twice = self.m.compute(Spv::CompositeConstruct, ty.times(2), [old, old]);
                (Ty::U32, self.m.compute(Spv::Bitcast, Ty::U32, [twice]))
            }
            _ => (ty, old),
        };
        self.define(value, ty, old);
        true
    }
}
