//! IEEE 754 multiply-add, conversion and rounding in integer operations, for any format and rounding, with no branches.

use maxrec_ir::{Build, Field, Rounding, Value};
use smallvec::smallvec;

use crate::rewrite::Rewriter;
use crate::wide::Wide;

/// A binary format. A value of it is the [`Wide`] of its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
}

pub(crate) const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
pub(crate) const SINGLE: Format = Format { exponent_bits: 8, fraction_bits: 23 };
pub(crate) const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52 };

/// The exponent of a zero, so that it is the smaller term of any sum.
const LOWEST_EXPONENT: u32 = (-1i32 << 20).cast_unsigned();

/// `significand * 2 ^ exponent`, unless it is infinite or a NaN.
#[derive(Clone)]
struct Number {
    is_negative: Value,
    exponent: Value,
    significand: Wide,
    is_infinite: Value,
    is_nan: Value,
}

/// Whether a magnitude may be rounded up.
fn rounds_away(rw: &mut Rewriter, rounding: Rounding, is_negative: Value) -> Value {
    match rounding {
        Rounding::Down => is_negative,
        Rounding::Up => rw.logical_not(is_negative),
        _ => Value::from_bool(rounding == Rounding::Nearest),
    }
}

impl Format {
    /// The format of a float's or a double's bits.
    pub(crate) fn of(bits: &Wide) -> Self {
        if bits.0.len() == 1 { SINGLE } else { DOUBLE }
    }

    pub(crate) const fn words(self) -> usize {
        (self.exponent_bits + self.fraction_bits) as usize / 32 + 1
    }

    /// Words that hold the exact product of two significands, with room to add and to round.
    const fn product_words(self) -> usize {
        (2 * self.fraction_bits as usize + 5).div_ceil(32)
    }

    pub(crate) const fn bias(self) -> u32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent's field in the top word.
    pub(crate) fn exponent(self) -> Field {
        Field::new(self.fraction_bits % 32, self.exponent_bits)
    }

    /// The sign's bit in the top word.
    pub(crate) const fn sign(self) -> u32 {
        1 << ((self.fraction_bits + self.exponent_bits) % 32)
    }

    /// The value with this top word and all lower words the same.
    fn pattern(self, rw: &mut Rewriter, top: u32, lower: u32) -> Wide {
        Wide(smallvec![rw.literal(lower); self.words()]).with_top(rw.literal(top))
    }

    pub(crate) fn is_negative(self, rw: &mut Rewriter, bits: &Wide) -> Value {
        let sign = rw.and(bits.top(), self.sign());
        rw.ine(sign, 0)
    }

    pub(crate) fn magnitude(self, rw: &mut Rewriter, bits: &Wide) -> Wide {
        bits.clone().with_top(rw.and(bits.top(), self.sign() - 1))
    }

    pub(crate) fn is_nan(self, rw: &mut Rewriter, bits: &Wide) -> Value {
        let magnitude = self.magnitude(rw, bits);
        self.pattern(rw, self.exponent().mask(), 0).is_less(rw, &magnitude)
    }

    fn unpack(self, rw: &mut Rewriter, bits: &Wide) -> Number {
        let field = self.exponent();
        let biased = rw.ufield(bits.top(), field);
        let (fraction, hidden) = (rw.and(bits.top(), (1 << field.low()) - 1), rw.umin(biased, 1));
        let hidden = rw.shl(hidden, field.low());
        let (is_special, is_nan) = (rw.ieq(biased, 2 * self.bias() + 1), self.is_nan(rw, bits));
        let exponent = rw.umax(biased, 1);
        Number {
            is_negative: self.is_negative(rw, bits),
            exponent: rw.isub(exponent, self.bias() + self.fraction_bits),
            significand: bits.clone().with_top(rw.or(fraction, hidden)),
            is_infinite: rw.logical_xor(is_special, is_nan),
            is_nan,
        }
    }

    fn round(self, rw: &mut Rewriter, number: Number, rounding: Rounding) -> Wide {
        let number = number.normalized(rw, 0);
        let width = number.significand.bits();
        let biased = rw.iadd(number.exponent, width - 1 + self.bias());
        let normal = rw.smax(biased, 1);
        let denormal_shift = rw.isub(normal, biased);
        // Two bits stay below the result's: the half, and whether anything is below that.
        let shift = rw.iadd(denormal_shift, width - self.fraction_bits - 3);
        let guarded = number.significand.shifted_right_sticky(rw, shift);
        let rounds_away = rounds_away(rw, rounding, number.is_negative);
        let low = rw.and(guarded.0[0], 7);
        // One bit for each value of the lowest three that is past a tie, or a tie above an odd result; or not exact.
        let decides = rw.ushr(if rounding == Rounding::Nearest { 0b1100_1000u32 } else { 0b1110_1110 }, low);
        let decides = rw.and(decides, 1);
        let decides = rw.ine(decides, 0);
        let increments = rw.logical_and(decides, rounds_away);

        // The hidden bit and a carry out of the fraction both count up the exponent.
        let two = rw.literal(2);
        let truncated = guarded.shifted_right(rw, two).0.resized(self.words());
        let exponent = rw.isub(normal, 1);
        let exponent = self.pattern(rw, 0, 0).with_top(rw.shl(exponent, self.exponent().low()));
        let finite = truncated.plus(rw, &exponent, increments);

        let infinity = self.pattern(rw, self.exponent().mask(), 0);
        let largest = self.pattern(rw, self.exponent().mask() - 1, u32::MAX);
        let too_large = Wide::select(rw, rounds_away, &infinity, &largest);
        let overflows = rw.slt(2 * self.bias(), biased);
        let magnitude = Wide::select(rw, overflows, &too_large, &finite);
        let magnitude = Wide::select(rw, number.is_infinite, &infinity, &magnitude);
        let sign = rw.select(number.is_negative, self.sign(), 0);
        let signed = magnitude.clone().with_top(rw.or(magnitude.top(), sign));
        let nan = self.pattern(rw, self.sign() - 1, u32::MAX);
        Wide::select(rw, number.is_nan, &nan, &signed)
    }

    pub(crate) fn convert(self, rw: &mut Rewriter, from: Self, bits: &Wide, rounding: Rounding) -> Wide {
        let mut number = from.unpack(rw, bits);
        number.significand = number.significand.resized(self.words().max(from.words()));
        self.round(rw, number, rounding)
    }

    /// An integer, given as its magnitude and its sign, rounded to this format.
    pub(crate) fn convert_integer(
        self,
        rw: &mut Rewriter,
        magnitude: Wide,
        is_negative: Value,
        rounding: Rounding,
    ) -> Wide {
        let words = magnitude.0.len().max(self.words());
        let (exponent, significand) = (Value::ZERO, magnitude.resized(words));
        self.round(
            rw,
            Number { is_negative, exponent, significand, is_infinite: Value::FALSE, is_nan: Value::FALSE },
            rounding,
        )
    }

    /// The magnitude of a number below 2 ^ 64, without its fraction.
    pub(crate) fn truncated(self, rw: &mut Rewriter, bits: &Wide) -> Wide {
        let Number { exponent, significand, .. } = self.unpack(rw, bits);
        let (significand, has_fraction, right) = (significand.resized(2), rw.slt(exponent, 0), rw.isub(0, exponent));
        let right = rw.umin(right, 63);
        let (cut, scaled) = (significand.shifted_right(rw, right).0, significand.shifted_left(rw, exponent));
        Wide::select(rw, has_fraction, &cut, &scaled)
    }

    /// A number rounded to a whole one.
    pub(crate) fn round_to_integral(self, rw: &mut Rewriter, bits: &Wide, rounding: Rounding) -> Wide {
        let (magnitude, is_negative) = (self.magnitude(rw, bits), self.is_negative(rw, bits));
        let biased = rw.ufield(bits.top(), self.exponent());
        let fraction_bits = rw.isub(self.bias() + self.fraction_bits, biased);
        let fraction_bits = rw.smax(fraction_bits, 0);
        let kept = self.pattern(rw, u32::MAX, u32::MAX).shifted_left(rw, fraction_bits);
        let (fraction, zero) = (kept.not(rw), self.pattern(rw, 0, 0));
        let (addend, carry, small_gives_one) = if rounding == Rounding::Nearest {
            let one = rw.literal(1);
            let unit = zero.plus(rw, &fraction, Value::TRUE);
            let (is_even, has_fraction) = (magnitude.and(rw, &unit).is_zero(rw), rw.ine(fraction_bits, 0));
            let half = self.pattern(rw, (self.bias() - 1) << self.exponent().low(), 0);
            (
                fraction.shifted_right(rw, one).0,
                rw.select_bool(is_even, false, has_fraction),
                half.is_less(rw, &magnitude),
            )
        } else {
            let (rounds_away, is_zero) = (rounds_away(rw, rounding, is_negative), magnitude.is_zero(rw));
            (Wide::select(rw, rounds_away, &fraction, &zero), Value::FALSE, rw.select_bool(is_zero, false, rounds_away))
        };
        let large = magnitude.plus(rw, &addend, carry).and(rw, &kept);
        let one = self.pattern(rw, self.bias() << self.exponent().low(), 0);
        let (small, is_small) = (Wide::select(rw, small_gives_one, &one, &zero), rw.ult(biased, self.bias()));
        let (result, sign) = (Wide::select(rw, is_small, &small, &large), rw.and(bits.top(), self.sign()));
        let top = rw.or(result.top(), sign);
        result.with_top(top)
    }

    pub(crate) fn multiply_add(self, rw: &mut Rewriter, from: Self, operands: &[Wide; 3], rounding: Rounding) -> Wide {
        let [a, b, mut c] = operands.each_ref().map(|bits| from.unpack(rw, bits));
        let significand = a.significand.times(rw, &b.significand, from.product_words());
        let (has_infinity, has_nan) = (rw.logical_or(a.is_infinite, b.is_infinite), rw.logical_or(a.is_nan, b.is_nan));
        let has_zero = significand.is_zero(rw);
        let is_invalid = rw.logical_and(has_infinity, has_zero);
        let product = Number {
            is_negative: rw.logical_xor(a.is_negative, b.is_negative),
            exponent: rw.iadd(a.exponent, b.exponent),
            significand,
            is_infinite: has_infinity,
            is_nan: rw.logical_or(has_nan, is_invalid),
        };
        c.significand = c.significand.resized(from.product_words());
        let sum = product.plus(rw, c, rounding);
        self.round(rw, sum, rounding)
    }
}

impl Number {
    /// The same number with `headroom` zeros above its highest bit.
    fn normalized(self, rw: &mut Rewriter, headroom: u32) -> Self {
        let zeros = self.significand.leading_zeros(rw);
        let (shift, is_zero) = (rw.isub(zeros, headroom), rw.ieq(zeros, self.significand.bits()));
        let exponent = rw.isub(self.exponent, shift);
        let exponent = rw.select(is_zero, LOWEST_EXPONENT, exponent);
        Self { exponent, significand: self.significand.shifted_left(rw, shift), ..self }
    }

    /// The sum, exact but for a sticky lowest bit.
    fn plus(self, rw: &mut Rewriter, other: Self, rounding: Rounding) -> Self {
        let (a, b) = (self.normalized(rw, 1), other.normalized(rw, 1));
        let (same_exponent, lower_exponent) = (rw.ieq(a.exponent, b.exponent), rw.slt(a.exponent, b.exponent));
        let lower_significand = a.significand.is_less(rw, &b.significand);
        let a_is_smaller = rw.select_bool(same_exponent, lower_significand, lower_exponent);
        let larger = Wide::select(rw, a_is_smaller, &b.significand, &a.significand);
        let smaller = Wide::select(rw, a_is_smaller, &a.significand, &b.significand);
        let distance = rw.isub(a.exponent, b.exponent);
        let distance = rw.sabs(distance);
        let (aligned, subtracts) =
            (smaller.shifted_right_sticky(rw, distance), rw.logical_xor(a.is_negative, b.is_negative));
        let significand = larger.plus_or_minus(rw, &aligned, subtracts);

        let is_zero = significand.is_zero(rw);
        let cancels = rw.logical_and(is_zero, subtracts);
        let is_negative = rw.select_bool(a_is_smaller, b.is_negative, a.is_negative);
        let is_negative = rw.select_bool(cancels, rounding == Rounding::Down, is_negative);
        let is_negative = rw.select_bool(b.is_infinite, b.is_negative, is_negative);
        let (both_infinite, has_nan) =
            (rw.logical_and(a.is_infinite, b.is_infinite), rw.logical_or(a.is_nan, b.is_nan));
        let is_invalid = rw.logical_and(both_infinite, subtracts);
        Self {
            is_negative: rw.select_bool(a.is_infinite, a.is_negative, is_negative),
            exponent: rw.smax(a.exponent, b.exponent),
            significand,
            is_infinite: rw.logical_or(a.is_infinite, b.is_infinite),
            is_nan: rw.logical_or(has_nan, is_invalid),
        }
    }
}
