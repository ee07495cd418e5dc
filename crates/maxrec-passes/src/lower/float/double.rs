//! Doubles on a host that lacks them. Each is a pair of words. Sums and products are computed as floats and reported,
//! unless the request is for exactness. All else is exact.

use maxrec_interface::{ApproximationKind, Features, Uses};
use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Rounding, Value};
use smallvec::smallvec;

use super::soft_float::{DOUBLE, SINGLE};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;
use crate::wide::Wide;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "soft_doubles",
    matches: Ops::using(Uses::FLOAT64),
    applies: |_, cx| !cx.has(Features::FLOAT64),
    lower: |l, rw, _, inst| Ok(emulate(l, rw, inst).into()),
};

const SIGN: u32 = DOUBLE.sign();
/// The unit of a double's exponent, in its high word.
const STEP: u32 = 1 << 20;
const INFINITY: u32 = 0x7ff * STEP;
const REBIAS: u32 = (DOUBLE.bias() - SINGLE.bias()) * STEP;

/// A nearby float. Numbers that would be denormals become zero.
fn narrowed(rw: &mut Rewriter, bits: &Wide) -> Value {
    let (low, high) = (bits.0[0], bits.top());
    let (sign, magnitude) = (rw.and(high, SIGN), rw.and(high, !SIGN));
    let (rebiased, rest) = (rw.isub(magnitude, REBIAS), rw.ushr(low, 28));
    let (top, rest) = (rw.shl(rebiased, 3), rw.iadd(rest, 1));
    let rest = rw.ushr(rest, 1);
    let normal = rw.iadd(top, rest);
    let (is_tiny, is_huge) = (rw.ult(magnitude, REBIAS + STEP), rw.ule(REBIAS + 255 * STEP, magnitude));
    let is_nan = DOUBLE.is_nan(rw, bits);
    let (huge, finite) = (rw.select(is_nan, f32::NAN, f32::INFINITY), rw.select(is_tiny, 0, normal));
    let magnitude = rw.select(is_huge, huge, finite);
    rw.or(magnitude, sign)
}

/// A float as a double. Denormals become zero.
fn widened(rw: &mut Rewriter, float: Value) -> Wide {
    let (sign, magnitude) = (rw.and(float, SIGN), rw.and(float, !SIGN));
    let (is_tiny, is_special) = (rw.ult(magnitude, f32::MIN_POSITIVE), rw.ule(f32::INFINITY, magnitude));
    let (top, bias) = (rw.ushr(magnitude, 3), rw.select(is_special, INFINITY - 255 * STEP, REBIAS));
    let (low, high) = (rw.shl(float, 29), rw.iadd(top, bias));
    let (low, high) = (rw.select(is_tiny, 0, low), rw.select(is_tiny, 0, high));
    Wide(smallvec![low, rw.or(high, sign)])
}

/// A reciprocal or a reciprocal root, to a float's precision but over a double's range.
fn estimate(rw: &mut Rewriter, op: Op, bits: Wide) -> Wide {
    let exponent = rw.and(bits.top(), INFINITY);
    let above_least = rw.isub(exponent, STEP);
    let (is_normal, scale) = (rw.ult(above_least, INFINITY - STEP), rw.isub(exponent, DOUBLE.bias() * STEP));
    let scale = rw.and(scale, !(2 * STEP - 1));
    let scale = rw.select(is_normal, scale, 0);
    let top = rw.isub(bits.top(), scale);
    let float = narrowed(rw, &bits.with_top(top));
    let (float, scale) = if op == Op::DRcp { (rw.frcp(float), scale) } else { (rw.frsq(float), rw.sshr(scale, 1)) };
    let result = widened(rw, float);
    let is_nan = DOUBLE.is_nan(rw, &result);
    let scale = rw.select(is_nan, 0, scale);
    let top = rw.isub(result.top(), scale);
    result.with_top(top)
}

fn emulate(l: &mut Lowering, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
    let ([a, b, _], rounding) = (inst.args, inst.immediate::<FloatMode>().rounding());
    match inst.op {
        Op::Double => return Some(rw.vector(&[a, b])),
        Op::Halves => return Some(a),
        Op::DAdd | Op::DMul | Op::DFma if !l.is_exact() => return Some(in_single_precision(l, rw, inst)),
        Op::DAdd | Op::DMul | Op::DFma | Op::DFmaRounded => return Some(l.in_software(rw, inst)),
        Op::FToD | Op::DToF | Op::DToFRounded => return Some(l.in_software(rw, inst)),
        Op::LongToDRounded | Op::LongToD | Op::DToLong => return Some(l.convert_i64(rw, inst)),
        Op::DMin | Op::DMax | Op::DCompare => return Some(l.ordered(rw, inst)),
        _ => {}
    }
    let bits = l.bits_of(rw, a, FloatMode::LOOSE);
    let result = match inst.op {
        Op::DIsNan => return Some(DOUBLE.is_nan(rw, &bits)),
        Op::DToS | Op::DToU => {
            let (magnitude, is_negative) = (DOUBLE.truncated(rw, &bits).0[0], DOUBLE.is_negative(rw, &bits));
            let negated = rw.isub(0, magnitude);
            return Some(rw.select(is_negative, negated, magnitude));
        }
        Op::SToD => {
            let (magnitude, is_negative) = (rw.sabs(a), rw.slt(a, 0));
            DOUBLE.convert_integer(rw, Wide(smallvec![magnitude]), is_negative, Rounding::Zero)
        }
        Op::UToD => DOUBLE.convert_integer(rw, bits, Value::FALSE, Rounding::Zero),
        Op::DAbs => DOUBLE.magnitude(rw, &bits),
        Op::DNeg => bits.clone().with_top(rw.xor(bits.top(), SIGN)),
        Op::DWhole => DOUBLE.round_to_integral(rw, &bits, rounding),
        op @ (Op::DRcp | Op::DRsq) => estimate(rw, op, bits),
        _ => return None,
    };
    Some(l.value_of(rw, &result, FloatMode::LOOSE))
}

fn in_single_precision(l: &mut Lowering, rw: &mut Rewriter, inst: Inst) -> Value {
    rw.f.approximate_without(Features::FLOAT64, ApproximationKind::SinglePrecision);
    let operands = inst.args.map(|operand| match l.memory.singles.get(&operand) {
        Some(&float) => float,
        None if operand == Value::NONE => operand,
        None => {
            let bits = l.bits_of(rw, operand, FloatMode::LOOSE);
            narrowed(rw, &bits)
        }
    });
    let op = match inst.op {
        Op::DAdd => Op::FAdd,
        Op::DMul => Op::FMul,
        _ => Op::FFma,
    };
    let float = rw.build(op, operands, FloatMode::LOOSE.encode());
    let bits = widened(rw, float);
    let double = rw.vector(&bits.0);
    l.memory.singles.insert(double, float);
    double
}
