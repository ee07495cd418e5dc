//! Float operations on their bits, which several fallbacks use.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Inst, Op, Rounding, Traits, Type, Value};
use smallvec::smallvec;

use super::soft_float::{DOUBLE, Format, HALF, SINGLE};
use crate::choice::Words;
use crate::lower::lowering::Lowering;
use crate::rewrite::Rewriter;
use crate::wide::Wide;

pub(super) const ONE: u32 = 1f32.to_bits();
const DOUBLE_ONE: u32 = (1f64.to_bits() >> 32) as u32;

pub(super) fn to_half(rw: &mut Rewriter, value: Value, rounding: Rounding) -> Value {
    HALF.convert(rw, SINGLE, &Wide(smallvec![value]), rounding).top()
}

impl Lowering<'_> {
    /// The bits of a float, a double or a pair of words, with a float's denormals flushed if the mode says so.
    pub(crate) fn bits_of(&mut self, rw: &mut Rewriter, value: Value, mode: FloatMode) -> Wide {
        let halves = match rw.f[value].op.result() {
            Type::F64 => rw.unpack_double(value),
            Type::Vector => value,
            _ => return Wide(smallvec![self.flushed(rw, value, mode)]),
        };
        Wide(smallvec![rw.extract(halves, 0), rw.extract(halves, 1)])
    }

    /// The inverse of [`bits_of`](Self::bits_of). On a host without doubles, a pair of words stands for one.
    pub(crate) fn value_of(&mut self, rw: &mut Rewriter, bits: &Wide, mode: FloatMode) -> Value {
        match bits.0[..] {
            [low, high] if self.has(Features::FLOAT64) => rw.pack_double(low, high),
            [_, _] => rw.vector(&bits.0),
            _ => self.flushed(rw, bits.top(), mode),
        }
    }

    /// Computes a sum, a product, a multiply-add or a conversion with integers.
    pub(crate) fn in_software(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let ([a, b, _], mode) = (inst.args, inst.immediate::<FloatMode>());
        let rounding = mode.rounding();
        let operands = match inst.op {
            Op::FToHalfRounded => return self.converted(rw, [SINGLE, HALF], Wide(smallvec![a]), rounding).top(),
            Op::FToD | Op::DToF | Op::DToFRounded => {
                let (from, to) = if inst.op == Op::FToD { (SINGLE, DOUBLE) } else { (DOUBLE, SINGLE) };
                let bits = self.bits_of(rw, a, mode);
                let result = self.converted(rw, [from, to], bits, rounding);
                return self.value_of(rw, &result, mode);
            }
            Op::FAdd => [a, rw.literal(ONE), b],
            Op::FSub => [b, rw.literal(ONE | SINGLE.sign()), a],
            Op::FMul => [a, b, rw.literal(SINGLE.sign())],
            Op::DAdd | Op::DMul => {
                let high = rw.literal(if inst.op == Op::DAdd { DOUBLE_ONE } else { DOUBLE.sign() });
                let neutral = rw.vector(&[Value::ZERO, high]);
                if inst.op == Op::DAdd { [a, neutral, b] } else { [a, b, neutral] }
            }
            _ => inst.args,
        };
        let operands = operands.map(|operand| self.bits_of(rw, operand, mode));
        let from = Format::of(&operands[0]);
        let to = if inst.op == Op::HFma { HALF } else { from };
        let result = self
            .call(rw, [from, to], rounding, operands, |rw, operands| to.multiply_add(rw, from, &operands, rounding));
        self.value_of(rw, &result, mode)
    }

    fn converted(&mut self, rw: &mut Rewriter, [from, to]: [Format; 2], bits: Wide, rounding: Rounding) -> Wide {
        self.call(rw, [from, to], rounding, [bits], |rw, [bits]| to.convert(rw, from, &bits, rounding))
    }

    /// Computes in a subroutine, which `write` makes the first time for these formats and this rounding.
    fn call<const N: usize>(
        &mut self,
        rw: &mut Rewriter,
        formats: [Format; 2],
        rounding: Rounding,
        operands: [Wide; N],
        write: impl FnOnce(&mut Rewriter, [Wide; N]) -> Wide,
    ) -> Wide {
        let key = (formats, rounding, N);
        let known = self.memory.subroutines.iter().find(|(known, _)| *known == key).map(|&(_, number)| number);
        let number = known.unwrap_or_else(|| {
            let (mut subroutine, memory) = (rw.f.new_subroutine(), self.memory.rewrite.get_or_insert_default());
            let (mut own, mut numbers) = (Rewriter::new(&mut subroutine, memory, rw.folding), 0..);
            let old_body = own.begin(Traits::empty());
            let arguments = operands
                .each_ref()
                .map(|it| Wide(it.0.iter().zip(&mut numbers).map(|(_, number)| own.argument(number)).collect()));
            let result = write(&mut own, arguments);
            let result = own.words(&result.0);
            own.ret_value(result);
            own.finish(old_body);
            self.memory.dead_code.run(&mut subroutine);
            self.memory.subroutines.push((key, rw.f.subroutines.len()));
            rw.f.subroutines.push(subroutine);
            rw.f.subroutines.len() - 1
        });
        // Drivers inline it, so the limit on work still bounds theirs.
        rw.f.work.spend(rw.f.subroutines[number].body().len());
        let result = rw.call(&operands.into_iter().flat_map(|it| it.0).collect::<Words>(), number as u32);
        Wide((0..formats[1].words() as u32).map(|word| rw.extract(result, word)).collect())
    }

    /// Comparisons, minima and maxima, from the order of the bits.
    pub(crate) fn ordered(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let mode: FloatMode = inst.immediate();
        let [a, b] = [0, 1].map(|operand| self.bits_of(rw, inst.args[operand], mode));
        let format = Format::of(&a);
        let [a_is_nan, b_is_nan] = [&a, &b].map(|bits| format.is_nan(rw, bits));
        let [a_key, b_key] = [&a, &b].map(|bits| {
            let flips = rw.sshr(bits.top(), 31);
            let flipped = Wide(bits.0.iter().map(|&word| rw.xor(word, flips)).collect());
            let top_flips = rw.or(flips, format.sign());
            flipped.with_top(rw.xor(bits.top(), top_flips))
        });
        let (is_less, is_greater) = (a_key.is_less(rw, &b_key), b_key.is_less(rw, &a_key));
        if inst.op.result() != Type::Bool {
            let is_better = if matches!(inst.op, Op::FMin | Op::DMin) { is_less } else { is_greater };
            let is_better = rw.select_bool(a_is_nan, false, is_better);
            let takes_a = rw.logical_or(is_better, b_is_nan);
            let result = Wide::select(rw, takes_a, &a, &b);
            return self.value_of(rw, &result, FloatMode::LOOSE);
        }
        let [a_is_zero, b_is_zero] = [&a, &b].map(|bits| format.magnitude(rw, bits).is_zero(rw));
        let (are_zeros, has_nan) = (rw.logical_and(a_is_zero, b_is_zero), rw.logical_or(a_is_nan, b_is_nan));
        let cases = [
            (is_greater, FloatMode::GREATER),
            (is_less, FloatMode::LESS),
            (are_zeros, FloatMode::EQUAL),
            (has_nan, FloatMode::UNORDERED),
        ];
        let holds = |relation: u32| Value::from_bool(mode.relations() & relation != 0);
        cases
            .into_iter()
            .fold(holds(FloatMode::EQUAL), |otherwise, (is, relation)| rw.select_bool(is, holds(relation), otherwise))
    }
}
