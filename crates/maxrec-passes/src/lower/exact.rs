//! Float operations that give the hardware's bits on any host: directed rounding always, and on request the denormals
//! and the fusing that the host's float controls do not promise.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Rounding, Type, Value};

use super::Lowering;
use super::soft_float::{DOUBLE, Format, HALF, SINGLE};
use super::wide::Wide;
use crate::rewrite::Rewriter;

const ONE: u32 = 1f32.to_bits();
const DOUBLE_ONE: u32 = (1f64.to_bits() >> 32) as u32;

/// The bits of a float or a double, with a float's denormals flushed if the mode says so.
fn bits_of(rw: &mut Rewriter, value: Value, mode: FloatMode) -> Wide {
    if rw.f[value].op.result() != Type::F64 {
        return Wide(vec![flushed(rw, value, mode)]);
    }
    let halves = rw.halves(value);
    Wide(vec![rw.extract(halves, 0), rw.extract(halves, 1)])
}

fn value_of(rw: &mut Rewriter, bits: &Wide, mode: FloatMode) -> Value {
    match bits.0[..] {
        [low, high] => rw.double(low, high),
        _ => flushed(rw, bits.top(), mode),
    }
}

fn flushed(rw: &mut Rewriter, value: Value, mode: FloatMode) -> Value {
    if mode.denormals() != FloatMode::FLUSH || value == Value::NONE {
        return value;
    }
    let (exponent, sign) = (rw.and(value, SINGLE.exponent().mask()), rw.and(value, SINGLE.sign()));
    let is_tiny = rw.ieq(exponent, 0);
    rw.select(is_tiny, sign, value)
}

fn to_half(rw: &mut Rewriter, value: Value, rounding: Rounding) -> Value {
    HALF.convert(rw, SINGLE, &Wide(vec![value]), rounding).top()
}

/// Computes a multiply-add or a conversion with integers.
pub(super) fn in_software(rw: &mut Rewriter, inst: Inst) -> Value {
    let mode: FloatMode = inst.immediate();
    let rounding = mode.rounding();
    let result = match inst.op {
        Op::FToHalfRounded => return to_half(rw, inst.args[0], rounding),
        Op::FToD | Op::DToF | Op::DToFRounded => {
            let (from, to) = if inst.op == Op::FToD { (SINGLE, DOUBLE) } else { (DOUBLE, SINGLE) };
            let bits = bits_of(rw, inst.args[0], mode);
            to.convert(rw, from, &bits, rounding)
        }
        op => {
            let operands = inst.args.map(|operand| bits_of(rw, operand, mode));
            let from = format_of(&operands[0]);
            if op == Op::HFma { HALF } else { from }.multiply_add(rw, from, &operands, rounding)
        }
    };
    value_of(rw, &result, mode)
}

fn format_of(bits: &Wide) -> Format {
    if bits.0.len() == 1 { SINGLE } else { DOUBLE }
}

impl Lowering<'_> {
    /// Makes a float operation on behalf of another lowering, as exact as the program's own.
    pub(super) fn float_op(&self, rw: &mut Rewriter, op: Op, args: [Value; 3], mode: FloatMode) -> Value {
        let inst = Inst::new(op, args, mode.encode(), rw.f.address);
        self.exact_float(rw, inst).unwrap_or_else(|| rw.build(op, args, inst.imm))
    }

    /// What replaces a float operation that the host may compute otherwise than the hardware.
    pub(super) fn exact_float(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let ([a, b, c], mode) = (inst.args, inst.immediate::<FloatMode>());
        let has = |feature| self.profile.features.contains(feature);
        let is_double = inst.op.features().contains(Features::FLOAT64);
        // A module has one mode for floats. Flushing is the cheaper to emulate, so keeping gets it if both could.
        let host_has_denormals = match mode.denormals() {
            _ if matches!(inst.op, Op::PackHalves | Op::FToD | Op::DToF) => false,
            FloatMode::LOOSE => true,
            // No float control orders the two zeros.
            _ if matches!(inst.op, Op::FMin | Op::FMax | Op::DMin | Op::DMax) => false,
            _ if is_double => has(Features::FLOAT64_DENORMALS),
            FloatMode::FLUSH => has(Features::FLOAT32_FLUSH) && !has(Features::FLOAT32_DENORMALS),
            _ => has(Features::FLOAT32_DENORMALS),
        };
        let host_rounds_once = !matches!(inst.op, Op::FFma | Op::DFma) || has(Features::FUSED_MULTIPLY_ADD);
        if !self.exact || host_has_denormals && host_rounds_once {
            return None;
        }
        let mut multiply_add = |args: fn(&mut Rewriter, [Value; 3]) -> [Value; 3]| {
            let args = args(rw, inst.args);
            in_software(rw, Inst { args, ..inst })
        };
        Some(match inst.op {
            // A tiny sum is exact. A product is not, and a host may flush one that should round up to a normal number.
            Op::FAdd | Op::FSub if mode.denormals() == FloatMode::FLUSH => {
                let args = [a, b, c].map(|operand| flushed(rw, operand, mode));
                let result = rw.build(inst.op, args, FloatMode::LOOSE.encode());
                flushed(rw, result, mode)
            }
            Op::FAdd => multiply_add(|rw, [a, b, _]| [a, rw.literal(ONE), b]),
            Op::FSub => multiply_add(|rw, [a, b, _]| [b, rw.literal(ONE | SINGLE.sign()), a]),
            Op::FMul => multiply_add(|rw, [a, b, _]| [a, b, rw.literal(SINGLE.sign())]),
            Op::DAdd => multiply_add(|rw, [a, b, _]| [a, rw.double(0, DOUBLE_ONE), b]),
            Op::DMul => multiply_add(|rw, [a, b, _]| [a, b, rw.double(0, DOUBLE.sign())]),
            Op::FFma | Op::DFma | Op::FToD | Op::DToF => in_software(rw, inst),
            Op::PackHalves => {
                let [low, high] = [0, 1].map(|half| {
                    let value = rw.extract(a, half);
                    to_half(rw, value, Rounding::Nearest)
                });
                let high = rw.shl(high, 16);
                rw.or(low, high)
            }
            Op::FSaturate => {
                let a = flushed(rw, a, mode);
                // Negative numbers and NaNs are the bit patterns above infinity.
                let (is_positive, capped) = (rw.ule(a, SINGLE.exponent().mask()), rw.umin(a, ONE));
                rw.select(is_positive, capped, 0)
            }
            Op::FWhole | Op::DWhole => whole(rw, inst),
            _ => ordered(rw, inst),
        })
    }
}

/// A denormal rounds to the same whole number as the smallest normal number of its sign.
fn whole(rw: &mut Rewriter, inst: Inst) -> Value {
    let mode: FloatMode = inst.immediate();
    let bits = bits_of(rw, inst.args[0], mode);
    let format = format_of(&bits);
    let exponent = rw.and(bits.top(), format.exponent().mask());
    let (is_tiny, is_zero) = (rw.ieq(exponent, 0), format.magnitude(rw, &bits).is_zero(rw));
    let is_denormal = rw.differ(is_tiny, is_zero);
    let lowest_exponent = rw.select(is_denormal, 1u32 << format.exponent().low(), 0);
    let top = rw.or(bits.top(), lowest_exponent);
    let normal = value_of(rw, &bits.with_top(top), FloatMode::LOOSE);
    rw.build(inst.op, [normal, Value::NONE, Value::NONE], mode.with_denormals(FloatMode::LOOSE).encode())
}

/// Comparisons, minima and maxima, from the order of the bits.
fn ordered(rw: &mut Rewriter, inst: Inst) -> Value {
    let mode: FloatMode = inst.immediate();
    let [a, b] = [0, 1].map(|operand| bits_of(rw, inst.args[operand], mode));
    let format = format_of(&a);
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
        let is_better = rw.select_flag(a_is_nan, false, is_better);
        let takes_a = rw.either(is_better, b_is_nan);
        let result = Wide::select(rw, takes_a, &a, &b);
        return value_of(rw, &result, FloatMode::LOOSE);
    }
    let [a_is_zero, b_is_zero] = [&a, &b].map(|bits| format.magnitude(rw, bits).is_zero(rw));
    let (are_zeros, has_nan) = (rw.both(a_is_zero, b_is_zero), rw.either(a_is_nan, b_is_nan));
    let cases = [
        (is_greater, FloatMode::GREATER),
        (is_less, FloatMode::LESS),
        (are_zeros, FloatMode::EQUAL),
        (has_nan, FloatMode::UNORDERED),
    ];
    let holds = |relation: u32| Value::truth(mode.relations() & relation != 0);
    cases
        .into_iter()
        .fold(holds(FloatMode::EQUAL), |otherwise, (is, relation)| rw.select_flag(is, holds(relation), otherwise))
}
