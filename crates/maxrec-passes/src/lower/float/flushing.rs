//! Exact sums, products and multiply-adds that flush denormals and round to the nearest.
//!
//! Nearly all of a shader's arithmetic is of this kind, so it gets forms of its own, a fraction the size of the general
//! ones. A result is rounded as if denormals were kept, and then flushed. So one that lies within half a denormal's
//! step of the least normal number becomes that number, where a host that flushes may give zero.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Value};
use smallvec::smallvec;

use super::denormal_mode::host_mode;
use super::soft_float::SINGLE;
use crate::lower::lowering::Lowering;
use crate::nested::nested;
use crate::rewrite::Rewriter;
use crate::wide::Wide;

const SIGN: u32 = SINGLE.sign();
const INFINITY: u32 = f32::INFINITY.to_bits();
const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();
const BIAS: u32 = SINGLE.bias();
/// The significands, with their highest bit at the top, that are within half a step of the next power of two.
const NEARLY_TWO: u32 = 0xffff_ff00;

fn exponent(rw: &mut Rewriter, float: Value) -> Value {
    rw.ufield(float, SINGLE.exponent())
}

/// The significand of a normal number, with `headroom` zeros above its highest bit.
fn significand(rw: &mut Rewriter, float: Value, headroom: u32) -> Value {
    let fraction = rw.shl(float, 8);
    let significand = rw.or(fraction, SIGN);
    rw.ushr(significand, headroom)
}

pub(super) fn flush(rw: &mut Rewriter, float: Value) -> Value {
    // These operations are all value-numbered, so each operand is flushed once.
    let exponent = rw.and(float, INFINITY);
    let negated = rw.isub(0, exponent);
    let is_normal = rw.sshr(negated, 31);
    let kept = rw.or(is_normal, SIGN);
    rw.and(float, kept)
}

fn product(rw: &mut Rewriter, a: Value, b: Value) -> Value {
    let product = rw.fmul(a, b, FloatMode::LOOSE);
    let cannot_shrink = |factor| rw.f.as_literal(factor).is_some_and(|bits| bits & !SIGN >= 1f32.to_bits());
    if cannot_shrink(a) || cannot_shrink(b) {
        return product;
    }
    let [(a_exponent, a), (b_exponent, b)] = [a, b].map(|factor| (exponent(rw, factor), significand(rw, factor, 0)));
    let (exponents, high) = (rw.iadd(a_exponent, b_exponent), rw.umul_high(a, b));

    let (is_just_below, is_nearly_two) = (rw.ieq(exponents, BIAS), rw.ule(NEARLY_TWO / 2, high));
    let (rounds_up, flushed) = (rw.logical_and(is_just_below, is_nearly_two), flush(rw, product));
    // With a factor of zero it stays zero. Else it has at most the least normal exponent, so an OR raises only a zero.
    let lower = rw.umin(a_exponent, b_exponent);
    let least = rw.umin(lower, 1);
    let least = rw.shl(least, 23);
    let least = rw.select(rounds_up, least, 0);
    rw.or(flushed, least)
}

/// A sum's magnitude with the biased exponent of bit 60, as a float.
fn rounded(rw: &mut Rewriter, magnitude: &Wide, exponent: Value) -> Value {
    let (low, high) = (magnitude.0[0], magnitude.top());
    let is_short = rw.ieq(high, 0);
    let (low, high) = (rw.select(is_short, 0, low), rw.select(is_short, low, high));
    let (highest, base) = (rw.find_msb(high), rw.select(is_short, 60, 28));
    let highest = rw.and(highest, 31);
    let zeros = rw.xor(highest, 31);
    let (top, halved, lost) = (rw.shl(high, zeros), rw.ushr(low, 1), rw.shl(low, zeros));
    let (crossing, sticky) = (rw.ushr(halved, highest), rw.umin(lost, 1));
    let word = rw.or(top, crossing);
    let word = rw.or(word, sticky);
    let exponent = rw.iadd(exponent, highest);
    let exponent = rw.isub(exponent, base);

    // The host's own conversion may not round to nearest. The hidden bit and a carry both count up the exponent.
    let (kept, dropped) = (rw.ushr(word, 8), rw.and(word, 0xff));
    let increment = nested!(rw, ushr(iadd(iadd(dropped, 0x7f), and(kept, 1)), 8));
    let normal = nested!(rw, iadd(iadd(shl(isub(exponent, 1), 23), kept), increment));
    let overflows = rw.slt(254, exponent);
    let normal = rw.select(overflows, INFINITY, normal);
    let (is_just_below, is_nearly_two) = (rw.ieq(exponent, 0), rw.ule(NEARLY_TWO, word));
    let rounds_up = rw.logical_and(is_just_below, is_nearly_two);
    let (tiny, is_normal) = (rw.select(rounds_up, LEAST_NORMAL, 0), rw.slt(0, exponent));
    rw.select(is_normal, normal, tiny)
}

fn multiply_add(rw: &mut Rewriter, [a, b, c]: [Value; 3]) -> Value {
    let [a_exponent, b_exponent, c_exponent] = [a, b, c].map(|float| exponent(rw, float));
    // Both terms have their unit at bit 60, and enough zeros below that a sum which cancels is exact.
    let factors = (significand(rw, a, 0), significand(rw, b, 2));
    let product = Wide(smallvec![rw.imul(factors.0, factors.1), rw.umul_high(factors.0, factors.1)]);
    let (addend, adds_zero) = (significand(rw, c, 3), rw.ieq(c_exponent, 0));
    let addend = Wide(smallvec![Value::ZERO, rw.select(adds_zero, 0, addend)]);
    let product_exponent = rw.iadd(a_exponent, b_exponent);
    // A zero lies far below any product.
    let (product_exponent, addend_exponent) =
        (rw.isub(product_exponent, BIAS), rw.select(adds_zero, (-1024i32).cast_unsigned(), c_exponent));

    let distance = rw.isub(product_exponent, addend_exponent);
    let (swaps, distance) = (rw.slt(distance, 0), rw.sabs(distance));
    let (larger, smaller) = (Wide::select(rw, swaps, &addend, &product), Wide::select(rw, swaps, &product, &addend));
    let product_sign = rw.xor(a, b);
    let signs = rw.xor(product_sign, c);
    let (subtracts, aligned) = (rw.slt(signs, 0), smaller.shifted_right_sticky(rw, distance));
    let sum = larger.plus_or_minus(rw, &aligned, subtracts);
    let is_negative = rw.slt(sum.top(), 0);
    let magnitude = Wide(smallvec![Value::ZERO; 2]).plus_or_minus(rw, &sum, is_negative);
    let exponent = rw.smax(product_exponent, addend_exponent);
    let (magnitude, larger_sign) = (rounded(rw, &magnitude, exponent), rw.select(swaps, c, product_sign));
    let sign = rw.xor(larger_sign, sum.top());
    let sign = rw.and(sign, SIGN);
    let (signed, cancels) = (rw.or(magnitude, sign), sum.is_zero(rw));
    let finite = rw.select(cancels, 0, signed);

    // A product with a zero, an infinity or a NaN is exact on any host.
    let below = [a_exponent, b_exponent].map(|exponent| rw.isub(exponent, 1));
    let highest = rw.umax(below[0], below[1]);
    let (product_is_special, addend_is_special) = (rw.ult(253, highest), rw.ieq(c_exponent, 255));
    let product = rw.fmul(a, b, FloatMode::LOOSE);
    let (special, plain) = (rw.fadd(product, c, FloatMode::LOOSE), rw.select(addend_is_special, c, finite));
    rw.select(product_is_special, special, plain)
}

impl Lowering<'_> {
    fn is_flushed(&self, rw: &Rewriter, float: Value) -> bool {
        let is_known = |float: Value| {
            self.memory.flushed.contains(&float) || matches!(rw.f[float].op, Op::None | Op::SToF | Op::UToF)
        };
        is_known(float) || matches!(rw.f[float].op, Op::FNeg | Op::FAbs) && is_known(rw.f[float].args[0])
    }

    /// A float with its denormals flushed, if the mode says so.
    pub(crate) fn flushed(&mut self, rw: &mut Rewriter, float: Value, mode: FloatMode) -> Value {
        if mode.denormals() != FloatMode::FLUSH || self.is_flushed(rw, float) {
            return float;
        }
        let flushed = flush(rw, float);
        self.memory.flushed.insert(flushed);
        flushed
    }

    pub(crate) fn flushing(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let operands = inst.args.map(|operand| self.flushed(rw, operand, FloatMode::FLUSH));
        let host_keeps = host_mode(&rw.f.program, self.cx) == Some(FloatMode::KEEP);
        let result = match inst.op {
            op if host_keeps && (op != Op::FFma || self.has(Features::FUSED_MULTIPLY_ADD)) => {
                let unflushed = rw.build(op, operands, FloatMode::KEEP.encode());
                flush(rw, unflushed)
            }
            Op::FMul => product(rw, operands[0], operands[1]),
            Op::FFma => multiply_add(rw, operands),
            // A tiny sum is exact.
            op => {
                let sum = rw.build(op, operands, FloatMode::LOOSE.encode());
                flush(rw, sum)
            }
        };
        self.memory.flushed.insert(result);
        result
    }
}
