//! Loads, stores and atomics.

use maxrec_interface::{CONSTANT_SLOTS, Stage};
use maxrec_ir::{AtomicOp, Build, Field, Space, Value, Width};
use maxrec_isa::modifiers::{self, AtomicType, CasOperands, ConstantMode, LoadCache, Size, StoreCache};
use maxrec_isa::{Pred, Reg, ops};

use crate::state::Lift;

/// An address without its displacement.
#[derive(Clone, Copy)]
enum Base {
    Global(Value, Option<Value>),
    Within(Space, Value),
}

/// Where an access goes, and whether other invocations matter to it.
#[derive(Clone, Copy)]
struct Place {
    base: Base,
    offset: i32,
    coherent: bool,
}

pub(crate) fn is_coherent_load(cache: LoadCache) -> bool {
    matches!(cache, LoadCache::Global | LoadCache::Volatile)
}

pub(crate) fn is_coherent_store(cache: StoreCache) -> bool {
    matches!(cache, StoreCache::Global | StoreCache::WriteThrough)
}

pub(crate) fn word_count(size: Size) -> usize {
    size.bytes().div_ceil(4) as usize
}

fn width(size: Size, place: Place) -> Width {
    let widths = [Width::BYTE, Width::HALF, Width::WORD, Width::PAIR, Width::QUAD];
    let width = widths[size.bytes().ilog2() as usize];
    // No host has a wider view of local memory, and single words are easier to follow.
    let is_split = width.bytes() > 4 && matches!(place.base, Base::Within(Space::Local, _));
    if is_split { Width::WORD } else { width }.coherent_if(place.coherent)
}

/// The operands of an atomic besides its address.
pub(crate) struct Atomic {
    pub(crate) op: modifiers::AtomicOp,
    pub(crate) ty: AtomicType,
    pub(crate) cas_operands: CasOperands,
    pub(crate) data: Reg,
    pub(crate) dest: Reg,
}

impl Atomic {
    pub(crate) fn is_long(&self) -> bool {
        matches!(self.ty, AtomicType::U64 | AtomicType::S64 | AtomicType::Sd64)
    }
}

impl Lift<'_> {
    fn global(&mut self, a: Reg, wide: bool, offset: i32, coherent: bool) -> Place {
        Place { base: Base::Global(self.guarded_reg(a), wide.then(|| self.guarded_reg(a.plus(1)))), offset, coherent }
    }

    fn within(&mut self, space: Space, a: Reg, offset: i32) -> Place {
        if space == Space::Shared {
            self.expect_stage(Stage::Compute);
        }
        Place { base: Base::Within(space, self.reg(a)), offset, coherent: false }
    }

    fn pointer(&mut self, place: Place, word: usize) -> Value {
        let displacement = place.offset.cast_unsigned().wrapping_add(4 * word as u32);
        match place.base {
            Base::Global(low, high) => self.global_address(low, high, displacement),
            Base::Within(space, base) => self.address(base, displacement, None, space),
        }
    }

    pub(crate) fn extend_sign(&mut self, value: Value, size: Size) -> Value {
        if size.is_signed() { self.sfield(value, Field::new(0, 8 * size.bytes())) } else { value }
    }

    fn words_at(&mut self, place: Place, size: Size) -> [Value; 4] {
        let (mut words, width) = ([Value::ZERO; 4], width(size, place));
        let vector = (width.bytes() > 4).then(|| {
            let pointer = self.pointer(place, 0);
            self.load_words(pointer, width)
        });
        for (index, word) in words.iter_mut().enumerate().take(word_count(size)) {
            *word = match vector {
                Some(vector) => self.extract(vector, index as u32),
                None => {
                    let pointer = self.pointer(place, index);
                    let value = self.load(pointer, width);
                    self.extend_sign(value, size)
                }
            };
        }
        words
    }

    fn load_into(&mut self, dest: Reg, place: Place, size: Size) {
        let words = self.words_at(place, size);
        self.set_regs(dest, &words[..word_count(size)]);
    }

    fn store_from(&mut self, data: Reg, place: Place, size: Size) {
        if width(size, place).bytes() > 4 {
            let words: [Value; 4] = std::array::from_fn(|index| self.reg(data.plus((index % word_count(size)) as u8)));
            let (vector, pointer) = (self.vector(&words[..word_count(size)]), self.pointer(place, 0));
            self.store_words(pointer, vector, width(size, place));
            return;
        }
        for index in 0..word_count(size) {
            let (value, pointer) = (self.reg(data.plus(index as u8)), self.pointer(place, index));
            self.store(pointer, value, width(size, place));
        }
    }

    pub(crate) fn load_global(&mut self, op: ops::Ldg) {
        let place = self.global(op.a(), op.wide(), op.offset(), is_coherent_load(op.cache()));
        self.load_into(op.dest(), place, op.size());
        if !op.dest_pred().is_true() {
            // A bound buffer is resident.
            self.unconfirmed();
            self.set_pred(op.dest_pred(), Value::FALSE);
        }
    }

    pub(crate) fn store_global(&mut self, op: ops::Stg) {
        let place = self.global(op.a(), op.wide(), op.offset(), is_coherent_store(op.cache()));
        self.store_from(op.data(), place, op.size());
    }

    /// Whether a generic address is global, if its predicate may say that it is in shared memory.
    fn may_be_shared(&mut self, space: Pred) -> Option<Value> {
        let is_global =
            Some(self.pred(space)).filter(|&is_global| is_global != Value::TRUE && self.stage() == Stage::Compute);
        is_global.inspect(|_| self.unconfirmed())
    }

    pub(crate) fn load_generic(&mut self, op: ops::Ld) {
        let global = self.global(op.a(), op.wide(), op.offset(), is_coherent_load(op.cache()));
        let Some(is_global) = self.may_be_shared(op.space()) else {
            return self.load_into(op.dest(), global, op.size());
        };
        let shared = self.within(Space::Shared, op.a(), op.offset());
        self.if_then(is_global);
        let from_global = self.words_at(global, op.size());
        self.or_else();
        let from_shared = self.words_at(shared, op.size());
        self.end();
        for word in 0..word_count(op.size()) {
            let value = self.phi(&[from_global[word], from_shared[word]]);
            self.set_reg(op.dest().plus(word as u8), value);
        }
    }

    pub(crate) fn store_generic(&mut self, op: ops::St) {
        let global = self.global(op.a(), op.wide(), op.offset(), is_coherent_store(op.cache()));
        let Some(is_global) = self.may_be_shared(op.space()) else {
            return self.store_from(op.data(), global, op.size());
        };
        let shared = self.within(Space::Shared, op.a(), op.offset());
        self.if_then(is_global);
        self.store_from(op.data(), global, op.size());
        self.or_else();
        self.store_from(op.data(), shared, op.size());
        self.end();
    }

    pub(crate) fn load_local(&mut self, op: ops::Ldl) {
        let place = self.within(Space::Local, op.a(), op.offset());
        self.load_into(op.dest(), place, op.size());
    }

    pub(crate) fn store_local(&mut self, op: ops::Stl) {
        let place = self.within(Space::Local, op.a(), op.offset());
        self.store_from(op.data(), place, op.size());
    }

    pub(crate) fn load_shared(&mut self, op: ops::Lds) {
        let place = self.within(Space::Shared, op.a(), op.offset());
        self.load_into(op.dest(), place, op.size());
    }

    pub(crate) fn store_shared(&mut self, op: ops::Sts) {
        let place = self.within(Space::Shared, op.a(), op.offset());
        self.store_from(op.data(), place, op.size());
    }

    pub(crate) fn load_constant(&mut self, op: ops::Ldc) {
        let (size, mut base, mut displacement) = (op.size(), self.guarded_reg(op.a()), op.offset().cast_unsigned());
        if size.bytes() > 8 {
            self.reserved();
        }
        if op.a().is_zero() {
            displacement &= 0xffff;
        }
        let mut slot = None;
        if op.mode() != ConstantMode::Offset {
            if op.mode() != ConstantMode::Segmented {
                self.unconfirmed();
            }
            // The high half of the address adds to the slot: that of the sum if it is linear, else that of the register.
            let address = self.iadd(base, displacement);
            let step = self.ushr(if op.mode() == ConstantMode::Linear { address } else { base }, 16);
            slot = Some(self.iadd(step, op.slot()));
            (base, displacement) = (self.and(address, 0xffff), 0);
        }
        let mut words = [Value::ZERO; 2];
        for (index, word) in (0..).zip(&mut words).take(word_count(size)) {
            let displacement = displacement.wrapping_add(4 * index);
            *word = match slot {
                Some(slot) => self.constant_in_any_slot(slot, base, displacement, op.mode()),
                None if op.slot() < CONSTANT_SLOTS.into() => self.constant_at(base, displacement, op.slot()),
                None => Value::ZERO,
            };
        }
        if size.bytes() < 4 {
            let address = self.iadd(base, displacement);
            let byte = self.and(address, 4 - size.bytes());
            let shift = self.shl(byte, 3);
            let (shifted, field) = (self.ushr(words[0], shift), Field::new(0, 8 * size.bytes()));
            words[0] = if size.is_signed() { self.sfield(shifted, field) } else { self.ufield(shifted, field) };
        }
        self.set_regs(op.dest(), &words[..word_count(size).min(2)]);
    }

    fn constant_in_any_slot(&mut self, slot: Value, base: Value, displacement: u32, mode: ConstantMode) -> Value {
        let slots = if mode == ConstantMode::SegmentedLimited { 14 } else { CONSTANT_SLOTS.into() };
        let bound = self.guest.bound_slots().unwrap_or(u32::MAX);
        (0..slots).filter(|candidate| bound >> candidate & 1 != 0).fold(Value::ZERO, |otherwise, candidate: u32| {
            let (is_meant, word) = (self.ieq(slot, candidate), self.constant_at(base, displacement, candidate));
            self.select(is_meant, word, otherwise)
        })
    }

    pub(crate) fn global_atomic(&mut self, op: ops::Atom) {
        let place = self.global(op.a(), op.wide(), op.offset(), false);
        let pointer = self.pointer(place, 0);
        self.atomic_at(
            pointer,
            Atomic {
                op: op.op(),
                ty: op.data_type(),
                cas_operands: op.cas_operands(),
                data: op.data(),
                dest: op.dest(),
            },
        );
    }

    pub(crate) fn global_reduction(&mut self, op: ops::Red) {
        let place = self.global(op.a(), op.wide(), op.offset(), false);
        let pointer = self.pointer(place, 0);
        self.atomic_at(
            pointer,
            Atomic {
                op: op.op(),
                ty: op.data_type(),
                cas_operands: CasOperands::Packed,
                data: op.data(),
                dest: Reg::ZERO,
            },
        );
    }

    pub(crate) fn shared_atomic(&mut self, op: ops::Atoms) {
        let place = self.within(Space::Shared, op.a(), op.offset());
        let pointer = self.pointer(place, 0);
        self.atomic_at(
            pointer,
            Atomic {
                op: op.op(),
                ty: op.data_type(),
                cas_operands: op.cas_operands(),
                data: op.data(),
                dest: op.dest(),
            },
        );
    }

    pub(crate) fn atomic_at(&mut self, pointer: Value, atomic: Atomic) {
        let Some(op) = atomic_op(atomic.op, atomic.ty) else {
            return self.invalid("it has no such operation on this type");
        };
        let is_long = atomic.is_long();
        let count = 1 + u8::from(is_long);
        let (expected, new) = match (op, atomic.cas_operands) {
            (AtomicOp::CompareSwap, CasOperands::Packed) => (Some(atomic.data), atomic.data.plus(count)),
            (AtomicOp::CompareSwap, CasOperands::NewIsZero) => (Some(atomic.data), Reg::ZERO),
            (AtomicOp::CompareSwap, CasOperands::ExpectedIsZero) => (Some(Reg::ZERO), atomic.data),
            (_, CasOperands::Reserved) => return self.invalid("a modifier has a reserved value"),
            _ => (None, atomic.data),
        };
        let is_unusual = matches!(atomic.op, modifiers::AtomicOp::SafeAdd | modifiers::AtomicOp::Cast)
            || matches!(atomic.ty, AtomicType::Sd32 | AtomicType::Sd64);
        if is_unusual || atomic.cas_operands != CasOperands::Packed {
            self.unconfirmed();
        }
        let words = |this: &mut Self, first: Reg| {
            [this.reg(first), if is_long { this.reg(first.plus(1)) } else { Value::ZERO }]
        };
        let (new, expected) = (words(self, new), expected.map(|expected| words(self, expected)));
        let old = if is_long {
            let (new, expected) = (self.vector(&new), expected.map(|expected| self.vector(&expected)));
            let old = self.long_atomic(pointer, new, expected, op);
            [0, 1].map(|half| self.extract(old, half))
        } else {
            [self.atomic(pointer, new[0], expected.map(|[word, _]| word), op), Value::ZERO]
        };
        match expected.filter(|_| atomic.op == modifiers::AtomicOp::Cast) {
            // CAST says whether it stored.
            Some(expected) => {
                let [low, high] = [0, 1].map(|half| self.ieq(old[half], expected[half]));
                let stored = self.both(low, high);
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
