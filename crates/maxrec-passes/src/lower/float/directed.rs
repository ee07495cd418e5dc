//! Directed rounding in a few float operations: the nearest result moves by one step if it lies on the wrong side of the
//! exact one.
//!
//! Which side that is comes from error-free transformations (Dekker, 1971). They are arranged so that only the sign of a
//! tiny error is needed, which a zero keeps, and so they hold on a host that flushes. Denormal operands and results are
//! the host's, as in all other arithmetic.

use maxrec_ir::{Build, FloatMode, Function, Operand, Rounding, Value};

use super::soft_float::SINGLE;

const SIGN: u32 = SINGLE.sign();
/// Below this, the error of a sum may be a denormal, so it is computed on a larger scale.
const TINY: f32 = f32::from_bits((127 - 70) << 23);
const TINY_SCALE: f32 = (1u64 << 48) as f32;

/// A multiply-add, or what it is if an operand is neutral.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    /// Two terms, and whether the first is negated.
    Sum([Value; 2], bool),
    Product([Value; 2]),
    MultiplyAdd([Value; 3]),
}

impl Operation {
    pub(super) fn of(f: &Function, [a, b, c]: [Value; 3], rounding: Rounding) -> Self {
        let neutral_zero = if rounding == Rounding::Down { 0 } else { SIGN };
        match f.as_literal(b) {
            Some(bits) if bits & !SIGN == 1f32.to_bits() => Self::Sum([a, c], bits & SIGN != 0),
            _ if f.as_literal(c) == Some(neutral_zero) => Self::Product([a, b]),
            _ => Self::MultiplyAdd([a, b, c]),
        }
    }
}

struct Floats<'a, B> {
    b: &'a mut B,
    mode: FloatMode,
}

pub(super) fn rounded(b: &mut impl Build, operation: Operation, mode: FloatMode) -> Value {
    let (mut floats, rounding) = (Floats { b, mode: mode.denormals() }, mode.rounding());
    // Rounding down is rounding the negation up, which also gives an exact zero its sign.
    let negates = rounding == Rounding::Down;
    let (nearest, [is_high, is_low]) = match operation {
        Operation::Sum([x, y], subtracts) => {
            let terms = [floats.negated_if(negates != subtracts, x), floats.negated_if(negates, y)];
            floats.sum(terms)
        }
        Operation::Product([x, y]) => {
            let x = floats.negated_if(negates, x);
            floats.product([x, y])
        }
        Operation::MultiplyAdd([x, y, z]) => {
            let operands = [floats.negated_if(negates, x), y, floats.negated_if(negates, z)];
            floats.multiply_add(operands)
        }
    };
    let is_negative = floats.b.slt(nearest, 0);
    let (moves, step) = match rounding {
        Rounding::Zero => (floats.b.select_bool(is_negative, is_low, is_high), floats.b.literal(u32::MAX)),
        _ => (is_low, floats.b.select(is_negative, u32::MAX, 1)),
    };
    let moved = floats.b.iadd(nearest, step);
    let mut result = floats.b.select(moves, moved, nearest);
    if floats.mode == FloatMode::FLUSH {
        // The step from zero or from the least normal number is a denormal.
        let magnitude = floats.b.and(result, !SIGN);
        let (is_denormal, zero) = (floats.b.ult(magnitude, f32::MIN_POSITIVE.to_bits()), floats.b.and(nearest, SIGN));
        result = floats.b.select(is_denormal, zero, result);
    }
    if negates { floats.b.xor(result, SIGN) } else { result }
}

/// Each gives the nearest result, and whether that is above the exact one, and whether it is below.
impl<B: Build> Floats<'_, B> {
    fn sum(&mut self, [x, y]: [Value; 2]) -> (Value, [Value; 2]) {
        // The sum less the larger term is exact. Less the smaller it is rounded, but never to the wrong side.
        let sum = self.b.fadd(x, y, self.mode);
        let rests = [(self.b.fsub(sum, y, self.mode), x), (self.b.fsub(sum, x, self.mode), y)];
        let sides = [FloatMode::GREATER, FloatMode::LESS].map(|relation| {
            let [first, second] = rests.map(|(rest, term)| self.compare(rest, relation, term));
            self.b.logical_or(first, second)
        });
        (sum, sides)
    }

    fn product(&mut self, [x, y]: [Value; 2]) -> (Value, [Value; 2]) {
        let product = self.b.fmul(x, y, self.mode);
        (product, self.sides([x, y, product], None))
    }

    fn multiply_add(&mut self, [x, y, z]: [Value; 3]) -> (Value, [Value; 2]) {
        let nearest = self.b.ffma(x, y, z, self.mode);
        let [result_size, addend_size] = [nearest, z].map(|float| self.b.fabs(float));
        let is_larger = self.compare(result_size, FloatMode::GREATER, addend_size);
        let (size, rough) = (self.b.select(is_larger, result_size, addend_size), self.b.fsub(nearest, z, self.mode));
        let (is_tiny, is_huge) = (self.compare(size, FloatMode::LESS, TINY), self.is_infinite(rough));
        let scale = self.b.select(is_huge, 0.25, 1.0);
        let scale = self.b.select(is_tiny, TINY_SCALE, scale);
        let [factor, result, addend] = [x, nearest, z].map(|float| self.b.fmul(float, scale, self.mode));

        // The product is compared with the result less the addend, which is `difference + error`.
        let subtrahend = self.b.fneg(addend);
        let (larger, smaller) =
            (self.b.select(is_larger, result, subtrahend), self.b.select(is_larger, subtrahend, result));
        let difference = self.b.fadd(larger, smaller, self.mode);
        let taken = self.b.fsub(difference, larger, self.mode);
        let error = self.b.fsub(smaller, taken, self.mode);
        let [is_high, is_low] = self.sides([factor, y, difference], Some(error));

        // That finds nothing of an infinity, which is beyond the exact result unless an operand is one too.
        let [x_size, y_size] = [x, y].map(|float| self.b.fabs(float));
        let largest = self.b.fmax(x_size, y_size, FloatMode::LOOSE);
        let largest = self.b.fmax(largest, addend_size, FloatMode::LOOSE);
        let are_finite = self.compare(largest, FloatMode::LESS, f32::INFINITY);
        let sides = [(is_high, f32::INFINITY), (is_low, f32::NEG_INFINITY)].map(|(is_beyond, infinity)| {
            let is_infinite = self.compare(nearest, FloatMode::EQUAL, infinity);
            let overflows = self.b.logical_and(is_infinite, are_finite);
            self.b.logical_or(is_beyond, overflows)
        });
        (nearest, sides)
    }

    /// Whether `near + error` is above `x * y`, and whether it is below. What is negative and too small for a float
    /// becomes -0, and an exact zero +0.
    fn sides(&mut self, [x, y, near]: [Value; 3], error: Option<Value>) -> [Value; 2] {
        [false, true].map(|is_mirrored| {
            // A difference of zero must stay +0, or a product of -0 would count as negative.
            let near = match (is_mirrored, error) {
                (true, _) => near,
                (false, Some(_)) => self.b.fsub(0, near, self.mode),
                (false, None) => self.b.fneg(near),
            };
            let x = self.negated_if(is_mirrored, x);
            let mut excess = self.b.ffma(x, y, near, self.mode);
            if let Some(error) = error {
                let corrected = if is_mirrored {
                    self.b.fadd(excess, error, self.mode)
                } else {
                    self.b.fsub(excess, error, self.mode)
                };
                let is_exact = self.compare(error, FloatMode::EQUAL, 0.0);
                excess = self.b.select(is_exact, excess, corrected);
            }
            // Above the negative numbers lie only NaNs.
            let magnitude = self.b.xor(excess, SIGN);
            self.b.ule(magnitude, f32::INFINITY.to_bits())
        })
    }

    fn is_infinite(&mut self, float: Value) -> Value {
        let size = self.b.fabs(float);
        self.compare(size, FloatMode::EQUAL, f32::INFINITY)
    }

    fn compare(&mut self, a: Value, relation: u32, b: impl Operand) -> Value {
        self.b.fcompare(a, b, self.mode.with_relations(relation))
    }

    fn negated_if(&mut self, negates: bool, float: Value) -> Value {
        if negates { self.b.fneg(float) } else { float }
    }
}

#[cfg(test)]
mod tests;
