//! A thread's registers, and one instruction's view of them.

use std::cell::Cell;

use maxrec_cases::Shader;
use maxrec_interface::{CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord};
use maxrec_isa::modifiers::{BoolOp, FlowTest};
use maxrec_isa::{Condition, Pred, Reg, Source};

use crate::Doubts;
use crate::doubts::Marked;

/// The condition codes, in the order of P2R.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    Zero,
    Sign,
    Carry,
    Overflow,
}

impl Flag {
    pub(crate) const ALL: [Self; 4] = [Self::Zero, Self::Sign, Self::Carry, Self::Overflow];
}

#[derive(Clone, Default)]
pub(crate) struct Thread {
    /// Grows as registers are written.
    registers: Vec<Marked<u32>>,
    predicates: [Marked<bool>; 7],
    flags: [Marked<bool>; 4],
}

impl Thread {
    pub(crate) fn register(&self, register: Reg) -> Marked<u32> {
        let unwritten = if register.is_zero() { Marked::sure(0) } else { Marked::default() };
        self.registers.get(usize::from(register.0)).copied().unwrap_or(unwritten)
    }
}

/// One thread during one instruction. What it writes has the doubts of all that it has read.
pub(crate) struct Lane<'a> {
    thread: &'a mut Thread,
    pub(crate) shader: Shader<'a>,
    /// The thread's number in its workgroup.
    pub(crate) number: u32,
    doubts: Cell<Doubts>,
}

impl<'a> Lane<'a> {
    pub(crate) fn new(thread: &'a mut Thread, shader: Shader<'a>, number: u32) -> Self {
        Self { thread, shader, number, doubts: Cell::default() }
    }

    pub(crate) fn doubts(&self) -> Doubts {
        self.doubts.get()
    }

    pub(crate) fn doubt(&self, doubts: Doubts) {
        self.doubts.set(self.doubts.get() | doubts);
    }

    pub(crate) fn doubt_if(&self, condition: bool, doubts: Doubts) {
        self.doubt(doubts.when(condition));
    }

    pub(crate) fn take<T>(&self, marked: Marked<T>) -> T {
        self.doubt(marked.doubts.settled());
        marked.value
    }

    pub(crate) fn mark<T>(&self, value: T) -> Marked<T> {
        Marked { value, doubts: self.doubts() }
    }

    pub(crate) fn constant(&self, slot: u32, offset: u32) -> u32 {
        let exists = slot < CONSTANT_SLOTS.into() && offset < CONSTANT_BUFFER_BYTES;
        if exists { self.shader.word(ConstantWord { slot: slot as u8, offset }) } else { 0 }
    }

    pub(crate) fn peek(&self, source: impl Operand) -> Marked<u32> {
        match source.source() {
            Source::Register(register) => self.thread.register(register),
            Source::Constant { slot, offset } => Marked::sure(self.constant(slot.into(), offset.into())),
            Source::Immediate(value) => Marked::sure(value),
        }
    }

    pub(crate) fn get(&self, source: impl Operand) -> u32 {
        self.take(self.peek(source))
    }

    /// A 64-bit operand. An immediate is the high word.
    pub(crate) fn peek_pair(&self, source: impl Operand) -> [Marked<u32>; 2] {
        match source.source() {
            Source::Register(low) => [self.peek(low), self.peek(low.plus(1))],
            Source::Constant { slot, offset } if offset % 8 == 0 => {
                [offset, offset + 4].map(|offset| self.peek(Source::Constant { slot, offset }))
            }
            misaligned @ Source::Constant { .. } => {
                [Marked { value: 0, doubts: Doubts::MISALIGNED_CONSTANT }, self.peek(misaligned)]
            }
            Source::Immediate(high) => [Marked::sure(0), Marked::sure(high)],
        }
    }

    pub(crate) fn get_pair(&self, source: impl Operand) -> u64 {
        let [low, high] = self.peek_pair(source).map(|word| u64::from(self.take(word)));
        high << 32 | low
    }

    pub(crate) fn set(&mut self, register: Reg, value: u32) {
        self.put(register, Marked::sure(value));
    }

    pub(crate) fn put(&mut self, register: Reg, word: Marked<u32>) {
        if !register.is_zero() {
            let (index, doubts) = (usize::from(register.0), word.doubts | self.doubts());
            let registers = &mut self.thread.registers;
            registers.resize(registers.len().max(index + 1), Marked::default());
            registers[index] = Marked { doubts, ..word };
        }
    }

    pub(crate) fn set_pair(&mut self, register: Reg, value: u64) {
        self.set(register, value as u32);
        self.set(register.plus(1), (value >> 32) as u32);
    }

    pub(crate) fn pred(&self, pred: Pred) -> bool {
        self.thread.predicates.get(usize::from(pred.0)).is_none_or(|&marked| self.take(marked))
    }

    pub(crate) fn holds(&self, condition: Condition) -> bool {
        self.pred(condition.pred()) != condition.negated()
    }

    pub(crate) fn set_pred(&mut self, pred: Pred, value: bool) {
        let marked = self.mark(value);
        if let Some(place) = self.thread.predicates.get_mut(usize::from(pred.0)) {
            *place = marked;
        }
    }

    /// Writes two results, each combined with a condition.
    pub(crate) fn set_combined(&mut self, dests: [Pred; 2], results: [bool; 2], op: BoolOp, condition: Condition) {
        let other = self.holds(condition);
        for (dest, result) in dests.into_iter().zip(results) {
            self.set_pred(dest, combine(op, result, other));
        }
    }

    /// Writes a bool as all ones, or as 1.0.
    pub(crate) fn set_bool(&mut self, dest: Reg, result: bool, as_float: bool, cc: bool) {
        let value = match (result, as_float) {
            (false, _) => 0,
            (true, false) => u32::MAX,
            (true, true) => 1f32.to_bits(),
        };
        self.set_with_flags(dest, value, cc);
    }

    pub(crate) fn peek_flag(&self, flag: Flag) -> Marked<bool> {
        self.thread.flags[flag as usize]
    }

    pub(crate) fn flag(&self, flag: Flag) -> bool {
        self.take(self.peek_flag(flag))
    }

    pub(crate) fn set_flag(&mut self, flag: Flag, value: bool) {
        self.thread.flags[flag as usize] = self.mark(value);
    }

    /// Sets the flags of an instruction that has no carry or overflow.
    pub(crate) fn set_zero_and_sign(&mut self, zero: bool, sign: bool) {
        self.set_flag(Flag::Zero, zero);
        self.set_flag(Flag::Sign, sign);
        self.thread.flags[Flag::Carry as usize..].fill(Marked { value: false, doubts: Doubts::CONDITION_CODES });
    }

    pub(crate) fn set_with_flags(&mut self, dest: Reg, value: u32, cc: bool) {
        self.set(dest, value);
        if cc {
            self.set_zero_and_sign(value == 0, value.cast_signed() < 0);
        }
    }

    pub(crate) fn passes(&self, test: FlowTest) -> bool {
        use FlowTest::*;
        let [z, s, c, o] = Flag::ALL.map(|flag| move || self.flag(flag));
        match test {
            False => false,
            Lt => (s() && !z()) != o(),
            Eq => !s() && z(),
            Le => s() != (z() || o()),
            Gt => s() == o() && !z(),
            Ne => !z(),
            Ge => s() == o(),
            Num => !(s() && z()),
            Nan => s() && z(),
            Ltu => s() != o(),
            Equ => z(),
            Leu => s() != o() || z(),
            Gtu => s() == (o() || z()),
            Neu => s() || !z(),
            Geu => (!s() || z()) != o(),
            True => true,
            Off => !o(),
            Lo => !c(),
            Sff => !s(),
            Ls => z() || !c(),
            Hi => c() && !z(),
            Sft => s(),
            Hs => c(),
            Oft => o(),
            Rle => s() || z(),
            Rgt => !s() && !z(),
            CsmTa | CsmTr | CsmMx | FcsmTa | FcsmTr | FcsmMx => {
                self.take(Marked { value: false, doubts: Doubts::FLOW })
            }
        }
    }
}

/// A register, or a source of any kind.
pub(crate) trait Operand: Copy {
    fn source(self) -> Source;
}

impl Operand for Reg {
    fn source(self) -> Source {
        Source::Register(self)
    }
}

impl Operand for Source {
    fn source(self) -> Source {
        self
    }
}

pub(crate) fn combine(op: BoolOp, a: bool, b: bool) -> bool {
    match op {
        BoolOp::And => a & b,
        BoolOp::Or => a | b,
        BoolOp::Xor | BoolOp::Reserved => a ^ b,
    }
}
