//! Float operations that give the hardware's bits on any host: directed rounding always, and on request the denormals
//! and the fusing that the host's float controls do not promise.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Rounding, Type, Value};
use smallvec::smallvec;

use super::Lowering;
use super::soft_float::{DOUBLE, Format, HALF, SINGLE};
use super::wide::Wide;
use crate::rewrite::Rewriter;

const ONE: u32 = 1f32.to_bits();
const DOUBLE_ONE: u32 = (1f64.to_bits() >> 32) as u32;

fn to_half(rw: &mut Rewriter, value: Value, rounding: Rounding) -> Value {
    HALF.convert(rw, SINGLE, &Wide(smallvec![value]), rounding).top()
}

impl Lowering<'_> {
    /// The bits of a float, a double or a pair of words, with a float's denormals flushed if the mode says so.
    pub(super) fn bits_of(&mut self, rw: &mut Rewriter, value: Value, mode: FloatMode) -> Wide {
        let halves = match rw.f[value].op.result() {
            Type::F64 => rw.unpack_double(value),
            Type::Vector => value,
            _ => return Wide(smallvec![self.flushed(rw, value, mode)]),
        };
        Wide(smallvec![rw.extract(halves, 0), rw.extract(halves, 1)])
    }

    /// The inverse of [`bits_of`](Self::bits_of). On a host without doubles, a pair of words stands for one.
    pub(super) fn value_of(&mut self, rw: &mut Rewriter, bits: &Wide, mode: FloatMode) -> Value {
        match bits.0[..] {
            [low, high] if self.has(Features::FLOAT64) => rw.pack_double(low, high),
            [_, _] => rw.vector(&bits.0),
            _ => self.flushed(rw, bits.top(), mode),
        }
    }

    /// Computes a sum, a product, a multiply-add or a conversion with integers.
    pub(super) fn in_software(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let ([a, b, _], mode) = (inst.args, inst.immediate::<FloatMode>());
        let rounding = mode.rounding();
        let operands = match inst.op {
            Op::FToHalfRounded => return to_half(rw, a, rounding),
            Op::FToD | Op::DToF | Op::DToFRounded => {
                let (from, to) = if inst.op == Op::FToD { (SINGLE, DOUBLE) } else { (DOUBLE, SINGLE) };
                let bits = self.bits_of(rw, a, mode);
                let result = to.convert(rw, from, &bits, rounding);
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
        let result = if inst.op == Op::HFma { HALF } else { from }.multiply_add(rw, from, &operands, rounding);
        self.value_of(rw, &result, mode)
    }

    /// Makes a float operation on behalf of another lowering, as exact as the program's own.
    pub(super) fn float_op(&mut self, rw: &mut Rewriter, op: Op, args: [Value; 3], mode: FloatMode) -> Value {
        let inst = Inst::new(op, args, mode.encode(), rw.f.address);
        self.exact_float(rw, inst).unwrap_or_else(|| rw.build(op, args, inst.imm))
    }

    /// Whether the host's own operation is sure to give the hardware's bits.
    fn host_is_exact(&self, inst: Inst) -> bool {
        let is_double = inst.op.features().contains(Features::FLOAT64);
        let is_extreme = matches!(inst.op, Op::FMin | Op::FMax | Op::DMin | Op::DMax);
        // A module has one mode for floats. Flushing is the cheaper to emulate, so keeping gets it if both could.
        let has_denormals = match inst.immediate::<FloatMode>().denormals() {
            _ if matches!(inst.op, Op::PackHalves | Op::FToD | Op::DToF) => false,
            FloatMode::LOOSE => true,
            // No float control orders the two zeros.
            _ if is_extreme => false,
            _ if is_double => self.has(Features::FLOAT64_DENORMALS),
            FloatMode::FLUSH => self.has(Features::FLOAT32_FLUSH) && !self.has(Features::FLOAT32_DENORMALS),
            _ => self.has(Features::FLOAT32_DENORMALS),
        };
        let needed = match inst.op {
            Op::FFma | Op::DFma => Features::FUSED_MULTIPLY_ADD,
            _ if !is_extreme && !matches!(inst.op, Op::FCompare | Op::DCompare | Op::FSaturate) => Features::empty(),
            _ if is_double => Features::FLOAT64_SPECIALS,
            _ => Features::FLOAT32_SPECIALS,
        };
        has_denormals && self.has(needed)
    }

    /// What replaces a float operation that the host may compute otherwise than the hardware.
    pub(super) fn exact_float(&mut self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        if !self.exact || self.host_is_exact(inst) {
            return None;
        }
        let (a, mode) = (inst.args[0], inst.immediate::<FloatMode>());
        Some(match inst.op {
            Op::FAdd | Op::FSub | Op::FMul | Op::FFma if mode.denormals() == FloatMode::FLUSH => {
                self.flushing(rw, inst)
            }
            Op::PackHalves => {
                let [low, high] = [0, 1].map(|half| {
                    let value = rw.extract(a, half);
                    to_half(rw, value, Rounding::Nearest)
                });
                let high = rw.shl(high, 16);
                rw.or(low, high)
            }
            Op::FSaturate => {
                let a = self.flushed(rw, a, mode);
                // Negative numbers and NaNs are the bit patterns above infinity.
                let (is_positive, capped) = (rw.ule(a, SINGLE.exponent().mask()), rw.umin(a, ONE));
                rw.select(is_positive, capped, 0)
            }
            Op::FWhole | Op::DWhole => self.whole(rw, inst),
            Op::FMin | Op::FMax | Op::FCompare | Op::DMin | Op::DMax | Op::DCompare => self.ordered(rw, inst),
            _ => self.in_software(rw, inst),
        })
    }

    /// A denormal rounds to the same whole number as the smallest normal number of its sign.
    fn whole(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let mode: FloatMode = inst.immediate();
        let bits = self.bits_of(rw, inst.args[0], mode);
        let format = Format::of(&bits);
        let exponent = rw.and(bits.top(), format.exponent().mask());
        let (is_tiny, is_zero) = (rw.ieq(exponent, 0), format.magnitude(rw, &bits).is_zero(rw));
        let is_denormal = rw.logical_xor(is_tiny, is_zero);
        let lowest_exponent = rw.select(is_denormal, 1u32 << format.exponent().low(), 0);
        let top = rw.or(bits.top(), lowest_exponent);
        let normal = self.value_of(rw, &bits.with_top(top), FloatMode::LOOSE);
        rw.build(inst.op, [normal, Value::NONE, Value::NONE], mode.with_denormals(FloatMode::LOOSE).encode())
    }

    /// Comparisons, minima and maxima, from the order of the bits.
    pub(super) fn ordered(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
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
