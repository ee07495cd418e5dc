//! The lifter's view of registers, predicates and condition codes within one block.

use std::ops::Range;

use maxrec_interface::{CONSTANT_SLOTS, ConstantWord, Context, Error, Stage};
use maxrec_ir::{Build, Function, Immediate, Op, Value, Variable};
use maxrec_isa::{Condition, Header, Opcode, Pred, Reg, Source};

use crate::alu::{CcUses, Deferred};
use crate::flow::Code;

/// The first 256 slots are the registers, then come the predicates and the flags.
const PREDICATES: usize = 256;
pub(crate) const SLOTS: usize = 320;
const ZERO: usize = Reg::ZERO.0 as usize;
const TRUE: usize = PREDICATES + Pred::TRUE.0 as usize;
/// What the last reducing barrier counted, which is a word.
const BARRIER_COUNT: usize = SLOTS - 1;

/// The condition codes, and the verdict of the last reducing barrier. They are numbered on from the predicates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flag {
    Zero = Pred::TRUE.0 as isize + 1,
    Sign,
    Carry,
    Overflow,
    Barrier,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SlotSet([u64; SLOTS / 64]);

impl SlotSet {
    #[inline(always)]
    fn insert(&mut self, slot: usize) {
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    #[inline(always)]
    pub(crate) fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 != 0
    }

    /// The runs of 64 slots that hold a member.
    #[inline(always)]
    pub(crate) fn runs(self) -> impl Iterator<Item = Range<usize>> {
        (0..SLOTS / 64).filter(move |&word| self.0[word] != 0).map(|word| 64 * word..64 * word + 64)
    }

    /// Visits the members, but for RZ and PT.
    #[inline(always)]
    pub(crate) fn for_each(mut self, mut visit: impl FnMut(usize)) {
        [ZERO, TRUE].into_iter().for_each(|slot| self.0[slot / 64] &= !(1 << (slot % 64)));
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

/// What a slot holds: nothing yet, a value, or the select that a predicated run has left. That has its sign bit set, so
/// that one test finds the plain values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents(i32);

impl Contents {
    #[inline(always)]
    pub(crate) fn plain(value: Value) -> Self {
        Self(value.index() as i32)
    }

    #[inline(always)]
    pub(crate) fn selected(select: Value) -> Self {
        Self(select.index() as i32 | i32::MIN)
    }

    #[inline(always)]
    pub(crate) fn value(self) -> Value {
        Value::from_index((self.0 & i32::MAX) as usize)
    }
}

#[derive(Debug)]
pub(crate) struct Copies(pub(crate) [[Contents; SLOTS]; 2]);

impl Default for Copies {
    fn default() -> Self {
        Self([[Contents::default(); SLOTS]; 2])
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// The block's reads of variables, which go to its start.
    pub(crate) reads: Vec<Value>,
    pub(crate) reconvergence_labels: Vec<u32>,
    /// A list that is being made: the operands of an instruction, or a body.
    pub(crate) operands: Vec<Value>,
    /// What the slots held before the predicated run that is being lifted, and before the skipped code around that.
    pub(crate) before: Copies,

    /// What one half of a program hands on to the next.
    pub(crate) deferred: Deferred,
}

pub(crate) struct Lift<'a> {
    pub(crate) f: &'a mut Function,
    pub(crate) scratch: &'a mut Scratch,
    pub(crate) cx: &'a Context<'a>,
    pub(crate) header: Option<Header>,
    pub(crate) code: &'a Code,
    pub(crate) opcode: Opcode,
    /// The first error of this block. Meanings record it and go on, so that they need no error paths.
    pub(crate) error: Option<Error>,
    pub(crate) values: [Contents; SLOTS],

    /// At least the slots that the block has read before writing them.
    pub(crate) read: SlotSet,
    pub(crate) written: SlotSet,
    /// In a predicated run: the predicate, and whether it is negated.
    pub(crate) guard: Option<(Value, bool)>,
    /// Where shared memory has a word for reducing barriers.
    pub(crate) barrier_word: Option<u32>,
    /// A branch or an exit that lanes may disagree on can come before this instruction.
    pub(crate) may_have_diverged: bool,
    pub(crate) cc_uses: CcUses,
    pub(crate) deferred: Deferred,
}

pub(crate) fn variable(slot: usize) -> Variable {
    match slot {
        ..PREDICATES => Variable::word(slot as u8),
        BARRIER_COUNT => Variable::word(Reg::ZERO.0),
        _ => Variable::bool((slot - PREDICATES) as u8),
    }
}

impl<'a> Lift<'a> {
    pub(crate) fn new(
        f: &'a mut Function,
        scratch: &'a mut Scratch,
        cx: &'a Context<'a>,
        header: Option<Header>,
        code: &'a Code,
    ) -> Self {
        scratch.reads.clear();
        scratch.reconvergence_labels.clear();
        let (mut values, deferred) = ([Contents::default(); SLOTS], scratch.deferred);
        (values[ZERO], values[TRUE]) = (Contents::plain(Value::ZERO), Contents::plain(Value::TRUE));
        let (opcode, read, written) = (Opcode::Nop, SlotSet::default(), SlotSet::default());
        Self {
            f,
            scratch,
            cx,
            header,
            code,
            opcode,
            error: None,
            values,

            read,
            written,
            guard: None,
            barrier_word: None,
            may_have_diverged: false,
            cc_uses: Default::default(),
            deferred,
        }
    }

    pub(crate) fn stage(&self) -> Stage {
        self.f.program.stage
    }

    /// The value that a slot had when the block began.
    #[inline(always)]
    pub(crate) fn initial(&mut self, slot: usize) -> Value {
        let variable = variable(slot);
        let value =
            self.f.create(if variable.is_bool() { Op::GetFlag } else { Op::Get }, [Value::NONE; 3], variable.encode());
        self.scratch.reads.push(value);
        value
    }

    #[inline(never)]
    fn unusual_read(&mut self, slot: usize) -> Value {
        if let Some(select) = self.values[slot].value().present() {
            return self.under_guard(select);
        }
        let value = self.initial(slot);
        self.values[slot] = Contents::plain(value);
        self.read.insert(slot);
        value
    }

    /// The arm of a select that this instruction's guard chooses, or else the value as it is.
    #[inline(always)]
    fn under_guard(&self, value: Value) -> Value {
        match (self.guard, &self.f[value]) {
            (Some((predicate, negated)), select)
                if select.args[0] == predicate && matches!(select.op, Op::Select | Op::SelectFlag) =>
            {
                select.args[1 + usize::from(negated)]
            }
            _ => value,
        }
    }

    #[inline(always)]
    fn slot(&mut self, slot: usize) -> Value {
        match self.values[slot] {
            Contents(index @ 1..) => Value::from_index(index as usize),
            _ => self.unusual_read(slot),
        }
    }

    #[inline(always)]
    fn set_slot(&mut self, slot: usize, value: Value) {
        self.values[slot] = Contents::plain(value);
        self.written.insert(slot);
    }

    #[inline(always)]
    pub(crate) fn reg(&mut self, reg: Reg) -> Value {
        self.slot(reg.0.into())
    }

    /// A register, without the value that it has where this instruction's guard fails. Tracing needs that of addresses
    /// and handles.
    pub(crate) fn guarded_reg(&mut self, reg: Reg) -> Value {
        let value = self.reg(reg);
        self.under_guard(value)
    }

    /// A handle, with the guard under which it is used. A guarded sample runs outside any branch, for its quad's sake.
    pub(crate) fn handle_in(&mut self, reg: Reg) -> Value {
        let handle = self.guarded_reg(reg);
        let Some((predicate, negated)) = self.guard.filter(|_| self.f[handle].op != Op::Constant) else {
            return handle;
        };
        let guard = if negated { self.logical_not(predicate) } else { predicate };
        self.assume(guard, handle)
    }

    #[inline(always)]
    pub(crate) fn set_reg(&mut self, reg: Reg, value: Value) {
        self.set_slot(reg.0.into(), value);
        self.values[ZERO] = Contents::plain(Value::ZERO);
    }

    /// Writes registers from `first` up.
    pub(crate) fn set_regs(&mut self, first: Reg, values: &[Value]) {
        (0..).zip(values).for_each(|(index, &value)| self.set_reg(first.plus(index), value));
    }

    #[inline(always)]
    pub(crate) fn pred(&mut self, pred: Pred) -> Value {
        self.slot(PREDICATES + usize::from(pred.0 & 7))
    }

    #[inline]
    pub(crate) fn set_pred(&mut self, pred: Pred, value: Value) {
        self.set_slot(PREDICATES + usize::from(pred.0 & 7), value);
        self.values[TRUE] = Contents::plain(Value::TRUE);
    }

    #[inline]
    pub(crate) fn condition(&mut self, condition: Condition) -> Value {
        match (condition, self.pred(condition.pred())) {
            (Condition::NEVER, _) => Value::FALSE,
            (_, value) if condition.negated() => self.logical_not(value),
            (_, value) => value,
        }
    }

    pub(crate) fn flag_slot(&mut self, flag: Flag) -> Value {
        self.slot(PREDICATES + flag as usize)
    }

    pub(crate) fn set_flag_slot(&mut self, flag: Flag, value: Value) {
        self.set_slot(PREDICATES + flag as usize, value);
    }

    pub(crate) fn barrier_count(&mut self) -> Value {
        self.slot(BARRIER_COUNT)
    }

    pub(crate) fn set_barrier_count(&mut self, count: Value) {
        self.set_slot(BARRIER_COUNT, count);
    }

    /// A word of constant memory. Slots that the hardware lacks read as 0.
    #[inline]
    pub(crate) fn constant_word(&mut self, slot: u8, offset: u32) -> Value {
        if slot < CONSTANT_SLOTS { self.constant(ConstantWord { slot, offset }) } else { Value::ZERO }
    }

    #[inline(always)]
    pub(crate) fn source(&mut self, source: Source) -> Value {
        match source {
            Source::Register(reg) => self.reg(reg),
            Source::Constant { slot, offset } => self.constant_word(slot, offset.into()),
            Source::Immediate(bits) => self.literal(bits),
        }
    }
}

impl Build for Lift<'_> {
    #[inline(always)]
    fn build(&mut self, op: Op, operands: [Value; 3], immediate: u32) -> Value {
        self.f.build(op, operands, immediate)
    }

    #[inline]
    fn build_list(&mut self, op: Op, operands: &[Value], immediate: u32) -> Value {
        self.f.build_list(op, operands, immediate)
    }

    #[inline(always)]
    fn literal(&mut self, bits: u32) -> Value {
        self.f.literal(bits)
    }
}
