//! The builder with which emulation writes its own code.

use std::array;

use maxrec_interface::emulation::{BUFFER_WORDS, GROUP, OwnBuffer, ROW, Word};
use maxrec_interface::{Attributes, Context, Stage};
use maxrec_ir::{Array, Build, Builtin, Function, IoSlot, Op, Operand, Space, Value, View, Width};

use crate::nested::nested;

pub(super) struct Kernel<'a> {
    pub(super) f: &'a mut Function,
    pub(super) cx: &'a Context<'a>,
    /// Its invocations read what the others have written to the scratch buffer.
    pub(super) is_coherent: bool,
}

impl Build for Kernel<'_> {
    fn build(&mut self, op: Op, operands: [Value; 3], immediate: u32) -> Value {
        self.f.build(op, operands, immediate)
    }

    fn build_list(&mut self, op: Op, operands: &[Value], immediate: u32) -> Value {
        self.f.build_list(op, operands, immediate)
    }

    fn literal(&mut self, bits: u32) -> Value {
        self.f.literal(bits)
    }
}

/// A buffer's row of the table.
pub(super) struct BufferRow {
    pub(super) offset: Value,
    pub(super) bytes: Value,
    pub(super) stride: Value,
    pub(super) divisor: Value,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(f: &'a mut Function, cx: &'a Context<'a>) -> Self {
        Self { f, cx, is_coherent: false }
    }

    pub(super) fn run_as_compute(&mut self, invocations: u32) {
        self.f.program.run_as(Stage::Compute);
        self.f.program.execution.workgroup_size[0] = invocations;
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, component: u32) -> Value {
        self.input(None, IoSlot::builtin(builtin, component))
    }

    pub(super) fn lane_in_group(&mut self) -> Value {
        self.builtin(Builtin::LocalInvocationIndex, 0)
    }

    /// The invocation's number, or with `is_group` the workgroup's. One that has no work ends here.
    pub(super) fn item(&mut self, is_group: bool) -> Value {
        let group = nested!(self, mad(builtin((Builtin::WorkgroupId), 1), ROW, builtin((Builtin::WorkgroupId), 0)));
        let item = if is_group { group } else { nested!(self, mad(group, GROUP, lane_in_group())) };
        let is_past = nested!(self, ule(word((Word::Items)), item));
        self.when(is_past, |k| _ = k.ret());
        item
    }

    pub(super) fn mad(&mut self, a: impl Operand, b: impl Operand, c: impl Operand) -> Value {
        nested!(self, iadd(imul(a, b), c))
    }

    /// The quotient and the remainder. A divisor of 0 counts as 1.
    pub(super) fn divide(&mut self, a: Value, b: impl Operand) -> (Value, Value) {
        let b = self.umax(b, 1);
        let quotient = self.udiv(a, b);
        (quotient, nested!(self, isub(a, imul(quotient, b))))
    }

    /// The value that `index` numbers, or the first.
    pub(super) fn pick(&mut self, index: Value, values: &[impl Operand + Copy]) -> Value {
        (0u32..).zip(values).fold(Value::NONE, |others, (number, &value)| match others.present() {
            Some(others) => nested!(self, select(ieq(index, number), value, others)),
            None => value.value(self),
        })
    }

    fn pointer(&mut self, buffer: OwnBuffer, index: impl Operand) -> Value {
        let space = self.f.program.own_buffer(buffer.number());
        // The guest's buffers are bound from an address that the host allows, and the table has the rest.
        if let (Space::Buffer(number), OwnBuffer::Indices | OwnBuffer::Draw(_)) = (space, buffer) {
            self.f.program.storage_buffers[number as usize].alignment = self.cx.host().storage_alignment().max(4);
        }
        self.element(index, None, Array(space, View::U32))
    }

    pub(super) fn read_from(&mut self, buffer: OwnBuffer, index: impl Operand) -> Value {
        let width = Width::WORD.coherent_if(self.is_coherent && buffer == OwnBuffer::Scratch);
        nested!(self, load(pointer(buffer, index), width))
    }

    pub(super) fn write_to(&mut self, buffer: OwnBuffer, index: impl Operand, value: impl Operand) {
        let width = Width::WORD.coherent_if(self.is_coherent && buffer == OwnBuffer::Scratch);
        nested!(self, store(pointer(buffer, index), value, width));
    }

    pub(super) fn word(&mut self, word: Word) -> Value {
        self.read_from(OwnBuffer::Table, word as u32)
    }

    pub(super) fn buffer_row(&mut self, buffer: OwnBuffer) -> BufferRow {
        let first = Word::Buffers as u32 + BUFFER_WORDS * (buffer.number() - OwnBuffer::Draw(0).number());
        let [offset, bytes, stride, divisor] = array::from_fn(|at| self.read_from(OwnBuffer::Table, first + at as u32));
        BufferRow { offset, bytes, stride, divisor }
    }

    /// A word of the scratch buffer.
    pub(super) fn read(&mut self, start: Value, further: impl Operand) -> Value {
        nested!(self, read_from((OwnBuffer::Scratch), iadd(start, further)))
    }

    pub(super) fn write(&mut self, start: Value, further: impl Operand, value: impl Operand) {
        nested!(self, write_to((OwnBuffer::Scratch), iadd(start, further), value));
    }

    /// An attribute of a record that has some `outputs`, or its default if it is not among them.
    pub(super) fn attribute(&mut self, record: Value, outputs: Attributes, address: u32) -> Value {
        match outputs.contains(address) {
            true => self.read(record, 1 + outputs.count_below(address)),
            false => self.literal(IoSlot::attribute(address, false).map_or(0, IoSlot::default_bits)),
        }
    }

    pub(super) fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        self.if_(condition);
        body(self);
        self.end();
    }

    /// A per-patch word that nothing writes is 0.
    pub(super) fn patch_word(&mut self, patch: Value, outputs: Attributes, address: u32) -> Value {
        if outputs.contains(address) { self.attribute(patch, outputs, address) } else { Value::ZERO }
    }

    /// Runs `body` on some variables while `goes_on` holds of them, and gives their last values.
    pub(super) fn while_loop<const N: usize>(
        &mut self,
        first: [Value; N],
        goes_on: impl FnOnce(&mut Self, [Value; N]) -> Value,
        body: impl FnOnce(&mut Self, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        self.loop_();
        let variables = [(); N].map(|()| self.phi(&[]));
        let goes_on = goes_on(self, variables);
        nested!(self, break_if(logical_not(goes_on)));
        let next = body(self, variables);
        self.end();
        (0..N).for_each(|at| self.f.set_list(variables[at], &[first[at], next[at]]));
        variables
    }

    /// The sum of what `body` gives for each number from `start` to before `end`. It also gets the sum so far.
    pub(super) fn sum(
        &mut self,
        [start, end]: [Value; 2],
        body: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let step = |k: &mut Self, [at, sum]: [Value; 2]| {
            let term = body(k, at, sum);
            [k.iadd(at, 1), k.iadd(sum, term)]
        };
        self.while_loop([start, Value::ZERO], |k, [at, _]| k.ult(at, end), step)[1]
    }

    /// Runs `body` for this invocation's share of `count` items, which follow each other.
    pub(super) fn share(&mut self, count: Value, body: impl FnOnce(&mut Self, Value, Value) -> Value) -> Value {
        let length = nested!(self, udiv(iadd(count, (GROUP - 1)), GROUP));
        let start = nested!(self, imul(lane_in_group(), length));
        let end = nested!(self, umin(iadd(start, length), count));
        self.sum([start, end], body)
    }

    /// Makes it a module of one workgroup, which can [`scan`](Self::scan).
    pub(super) fn run_as_one_group(&mut self) {
        self.run_as_compute(GROUP);
        (self.f.program.execution.shared_bytes, self.is_coherent) = (4 * GROUP, true);
    }

    /// The workgroup writes, for each number up to `count` itself, the sum of the terms before it.
    pub(super) fn scan(&mut self, sums: Value, count: Value, term: impl FnOnce(&mut Self, Value) -> Value) {
        let own = self.share(count, |k, at, sum| {
            k.write(sums, at, sum);
            term(k, at)
        });
        let (lane, shared) = (self.lane_in_group(), Array(Space::Shared, View::U32));
        nested!(self, store(element(lane, None, shared), own, (Width::WORD)));
        self.barrier();
        let before =
            self.sum([Value::ZERO, lane], |k, at, _| nested!(k, load(element(at, None, shared), (Width::WORD))));
        self.share(count, |k, at, _| {
            nested!(k, write(sums, at, iadd(read(sums, at), before)));
            Value::ZERO
        });
        let is_last = self.ieq(lane, GROUP - 1);
        self.when(is_last, |k| nested!(k, write(sums, count, iadd(before, own))));
        self.barrier();
    }

    /// Which of the `count` terms of a [`scan`](Self::scan) covers a number, and how far into it that lies.
    pub(super) fn search(&mut self, sums: Value, count: Value, number: Value) -> (Value, Value) {
        let halve = |k: &mut Self, [low, high]: [Value; 2]| {
            let middle = nested!(k, ushr(iadd(low, high), 1));
            let is_before = nested!(k, ule(read(sums, middle), number));
            [k.select(is_before, middle, low), k.select(is_before, high, middle)]
        };
        let [term, _] =
            self.while_loop([Value::ZERO, count], |k, [low, high]| nested!(k, ult(iadd(low, 1), high)), halve);
        (term, nested!(self, isub(number, read(sums, term))))
    }
}
