//! Atomic operations.

use maxrec_ir::{AtomicOp, Build, Space, Value};
use maxrec_isa::modifiers::{self, AtomicType, CasOperands, Size};
use maxrec_isa::{Reg, ops};

use crate::state::Lift;

/// The operands of an atomic besides its address.
pub(super) struct Atomic {
    pub(super) op: modifiers::AtomicOp,
    pub(super) ty: AtomicType,
    cas_operands: CasOperands,
    pub(super) data: Reg,
    pub(super) dest: Reg,
}

impl Atomic {
    pub(super) fn new(op: modifiers::AtomicOp, ty: AtomicType, data: Reg, dest: Reg) -> Self {
        Self { op, ty, cas_operands: CasOperands::Packed, data, dest }
    }

    /// Outside shared memory, an operation that the type lacks gives the old value and changes nothing.
    pub(super) fn only_reads(&self) -> bool {
        use modifiers::AtomicOp::*;
        matches!(
            (self.op, self.ty),
            (Inc | Dec, AtomicType::S32 | AtomicType::U64)
                | (Inc | Dec | And | Or | Xor, AtomicType::S64 | AtomicType::F32 | AtomicType::F16x2)
                | (Add | SafeAdd, AtomicType::S64)
                | (Min | Max, AtomicType::F32)
        )
    }

    pub(super) fn size(&self) -> Size {
        if self.is_64_bit() { Size::B64 } else { Size::B32 }
    }

    fn is_64_bit(&self) -> bool {
        matches!(self.ty, AtomicType::U64 | AtomicType::S64 | AtomicType::Sd64)
    }
}

impl Lift<'_> {
    pub(crate) fn lift_atom(&mut self, op: ops::Atom) {
        let address = self.global(op.a(), op.wide(), op.offset(), false);
        let atomic = Atomic::new(op.op(), op.data_type(), op.data(), op.dest());
        let pointer = self.pointer(address, 0);
        self.global_atomic_at(pointer, Atomic { cas_operands: op.cas_operands(), ..atomic });
    }

    pub(crate) fn lift_red(&mut self, op: ops::Red) {
        let address = self.global(op.a(), op.wide(), op.offset(), false);
        let atomic = Atomic::new(op.op(), op.data_type(), op.data(), Reg::ZERO);
        let pointer = self.pointer(address, 0);
        self.global_atomic_at(pointer, atomic);
    }

    pub(crate) fn lift_atoms(&mut self, op: ops::Atoms) {
        let address = self.within(Space::Shared, op.a(), op.offset());
        let atomic = Atomic::new(op.op(), op.data_type(), op.data(), op.dest());
        let pointer = self.pointer(address, 0);
        self.atomic_at(pointer, Atomic { cas_operands: op.cas_operands(), ..atomic });
    }

    /// An atomic on global memory or on an image.
    pub(super) fn global_atomic_at(&mut self, pointer: Value, atomic: Atomic) {
        if !atomic.only_reads() {
            return self.atomic_at(pointer, atomic);
        }
        if atomic.op == modifiers::AtomicOp::SafeAdd {
            self.unconfirmed();
        }
        if !atomic.dest.is_zero() {
            let ty = if atomic.is_64_bit() { AtomicType::U64 } else { AtomicType::U32 };
            self.atomic_at(pointer, Atomic::new(modifiers::AtomicOp::Or, ty, Reg::ZERO, atomic.dest));
        }
    }

    fn atomic_at(&mut self, pointer: Value, atomic: Atomic) {
        let Some(op) = atomic_op(atomic.op, atomic.ty) else {
            return self.invalid("it has no such operation on this type");
        };
        let is_64_bit = atomic.is_64_bit();
        let count = 1 + u8::from(is_64_bit);
        let (expected, new) = match (op, atomic.cas_operands) {
            (AtomicOp::CompareSwap, CasOperands::Packed) => (Some(atomic.data), atomic.data.plus(count)),
            (AtomicOp::CompareSwap, CasOperands::NewIsZero) => (Some(atomic.data), Reg::ZERO),
            (AtomicOp::CompareSwap, CasOperands::ExpectedIsZero) => (Some(Reg::ZERO), atomic.data),
            (_, CasOperands::Reserved) => {
                self.reserved();
                return;
            }
            _ => (None, atomic.data),
        };
        let is_unusual = matches!(atomic.op, modifiers::AtomicOp::SafeAdd | modifiers::AtomicOp::Cast)
            || matches!(atomic.ty, AtomicType::Sd32 | AtomicType::Sd64);
        if is_unusual || atomic.cas_operands != CasOperands::Packed {
            self.unconfirmed();
        }
        let words = |this: &mut Self, first: Reg| {
            [this.reg(first), if is_64_bit { this.reg(first.plus(1)) } else { Value::ZERO }]
        };
        let (new, expected) = (words(self, new), expected.map(|expected| words(self, expected)));
        let old = if is_64_bit {
            let (new, expected) = (self.vector(&new), expected.map(|expected| self.vector(&expected)));
            let old = self.atomic64(pointer, new, expected, op);
            [0, 1].map(|half| self.extract(old, half))
        } else {
            [self.atomic(pointer, new[0], expected.map(|[word, _]| word), op), Value::ZERO]
        };
        match expected.filter(|_| atomic.op == modifiers::AtomicOp::Cast) {
            // CAST says whether it stored.
            Some(expected) => {
                let [low, high] = [0, 1].map(|half| self.ieq(old[half], expected[half]));
                let stored = self.logical_and(low, high);
                let result = self.select(stored, 1, 0);
                self.set_reg(atomic.dest, result);
            }
            None => self.set_regs(atomic.dest, &old[..count.into()]),
        }
    }
}

fn atomic_op(op: modifiers::AtomicOp, ty: AtomicType) -> Option<AtomicOp> {
    use AtomicType::*;
    use modifiers::AtomicOp::*;
    Some(match (op, ty) {
        (Exchange, _) => AtomicOp::Exchange,
        (Cas | Cast, _) => AtomicOp::CompareSwap,
        (Add | SafeAdd, F32) => AtomicOp::FloatAdd,
        (Add | SafeAdd, F16x2) => AtomicOp::HalfAdd,
        (Min, F16x2) => AtomicOp::HalfMin,
        (Max, F16x2) => AtomicOp::HalfMax,
        (Add | SafeAdd, _) => AtomicOp::Add,
        (Min, U32 | U64) => AtomicOp::UMin,
        (Max, U32 | U64) => AtomicOp::UMax,
        (Min, S32 | S64 | Sd32 | Sd64) => AtomicOp::SMin,
        (Max, S32 | S64 | Sd32 | Sd64) => AtomicOp::SMax,
        (Inc, U32 | S32 | Sd32) => AtomicOp::Increment,
        (Dec, U32 | S32 | Sd32) => AtomicOp::Decrement,
        (_, F32 | F16x2) | (Inc | Dec | Reserved, _) => return None,
        (And, _) => AtomicOp::And,
        (Or, _) => AtomicOp::Or,
        (Xor, _) => AtomicOp::Xor,
    })
}
