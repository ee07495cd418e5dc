//! Single-precision arithmetic.

use maxrec_interface::Features;
use maxrec_ir::{Bits, Build, Field, FloatMode, Immediate, Value};
use maxrec_isa::modifiers::{Check, Denormals, Function, Rounding, Scale};
use maxrec_isa::{Reg, Source, ops};

use super::{EXPONENT_BIAS, FRACTION_BITS, ONE, SIGN, direction};
use crate::state::Lift;

const INFINITY: u32 = f32::INFINITY.to_bits();
/// FCHK takes an exponent within so much of 0 to be far from the extremes.
const MODERATE_EXPONENT: u32 = 47;
/// The operations of FSWZADD with which compilers take derivatives.
const DERIVATIVES: [u32; 4] = [0x99, 0x66, 0xa5, 0x5a];

/// The zero that leaves any product unchanged when added to it.
pub(super) fn neutral_zero(rounding: Rounding) -> u32 {
    if rounding == Rounding::Down { 0 } else { SIGN }
}

impl Lift<'_> {
    #[inline(always)]
    pub(super) fn float(&mut self, source: Source, abs: bool, neg: bool) -> Value {
        let value = self.source(source);
        self.with_sign(value, abs, neg)
    }

    #[inline(always)]
    pub(super) fn with_sign(&mut self, value: Value, abs: bool, neg: bool) -> Value {
        let value = if abs { self.fabs(value) } else { value };
        if neg { self.fneg(value) } else { value }
    }

    #[inline(always)]
    pub(super) fn float_result(&mut self, dest: Reg, result: Value, mode: FloatMode, sat: bool, cc: bool) {
        let result = if sat { self.fsaturate(result, mode) } else { result };
        self.set_reg(dest, result);
        if cc {
            self.float_cc(result, mode);
        }
    }

    /// The factors and the mode of a multiplication. Under FMZ, zero times anything is +0.
    #[inline(always)]
    pub(super) fn factors(&mut self, factors: [Value; 2], denormals: Denormals) -> ([Value; 2], FloatMode) {
        match denormals {
            Denormals::Keep | Denormals::Ftz => (factors, FloatMode::flush_if(denormals == Denormals::Ftz)),
            _ => (self.zeroed_together(factors, denormals), FloatMode::FLUSH),
        }
    }

    fn biased_exponent(&mut self, value: Value) -> Value {
        self.ufield(value, Field::new(FRACTION_BITS, INFINITY.count_ones()))
    }

    #[cold]
    fn zeroed_together(&mut self, factors: [Value; 2], denormals: Denormals) -> [Value; 2] {
        if denormals == Denormals::Reserved {
            self.reserved();
        }
        if self.cx.options().relaxed {
            return factors;
        }
        let [a, b] = factors.map(|factor| self.biased_exponent(factor));
        let lowest_exponent = self.umin(a, b);
        let has_zero = self.ieq(lowest_exponent, 0);
        factors.map(|factor| self.select(has_zero, 0, factor))
    }

    #[inline(always)]
    pub(crate) fn lift_fadd(&mut self, op: ops::Fadd) {
        let (a, b) = (self.float(Source::Register(op.a()), op.abs_a(), false), self.float(op.b(), op.abs_b(), false));
        let mode = FloatMode::flush_if(op.ftz());
        let sum = match (op.rounding(), op.neg_a(), op.neg_b()) {
            (Rounding::Nearest, false, false) => self.fadd(a, b, mode),
            (Rounding::Nearest, false, true) => self.fsub(a, b, mode),
            (Rounding::Nearest, true, false) => self.fsub(b, a, mode),
            _ => self.unusual_sum(a, b, op),
        };
        self.float_result(op.dest(), sum, mode, op.sat(), op.cc());
    }

    #[cold]
    fn unusual_sum(&mut self, a: Value, b: Value, op: ops::Fadd) -> Value {
        let (a, mode) = (self.with_sign(a, false, op.neg_a()), FloatMode::flush_if(op.ftz()));
        match op.rounding() {
            Rounding::Nearest => self.fsub(a, b, mode),
            rounding => self.ffma_rounded(
                b,
                if op.neg_b() { ONE | SIGN } else { ONE },
                a,
                mode.with_rounding(direction(rounding)),
            ),
        }
    }

    /// A product, plus `c` if that is present, with a directed rounding.
    #[cold]
    fn directed(&mut self, [a, b]: [Value; 2], c: Option<Value>, mode: FloatMode, rounding: Rounding) -> Value {
        let c = c.unwrap_or_else(|| self.literal(neutral_zero(rounding)));
        self.ffma_rounded(a, b, c, mode.with_rounding(direction(rounding)))
    }

    #[inline(always)]
    pub(crate) fn lift_fmul(&mut self, op: ops::Fmul) {
        let mut factors = [self.reg(op.a()), self.float(op.b(), false, op.neg_b())];
        if op.scale() != Scale::None {
            factors[0] = self.scaled(factors[0], op);
        }
        if op.denormals() == Denormals::Fmz && op.rounding() == Rounding::Nearest {
            let product = self.legacy_product(factors);
            return self.float_result(op.dest(), product, FloatMode::FLUSH, op.sat(), op.cc());
        }
        let ([a, b], mode) = self.factors(factors, op.denormals());
        let product = match op.rounding() {
            Rounding::Nearest => self.fmul(a, b, mode),
            rounding => self.directed([a, b], None, mode, rounding),
        };
        self.float_result(op.dest(), product, mode, op.sat(), op.cc());
    }

    /// FMUL.FMZ, which every `pow` has, in the forms that drivers make one instruction of.
    #[inline(never)]
    fn legacy_product(&mut self, [a, b]: [Value; 2]) -> Value {
        let is_normal = |factor| self.f.as_literal(factor).is_some_and(|bits| f32::from_bits(bits).is_normal());
        let ([a, b], options, mode) = (if is_normal(a) { [b, a] } else { [a, b] }, self.cx.options(), FloatMode::FLUSH);
        let least = match is_normal(b) {
            // Only the sign of a zero is at stake.
            true if self.cx.has(Features::FUSED_MULTIPLY_ADD) && !options.relaxed => return self.ffma(a, b, 0, mode),
            _ if options.exact || options.relaxed => {
                let [a, b] = self.zeroed_together([a, b], Denormals::Fmz);
                return self.fmul(a, b, mode);
            }
            true => a,
            false => {
                let [a, b] = [a, b].map(|factor| self.fabs(factor));
                self.fmin(a, b, FloatMode::LOOSE)
            }
        };
        let (has_zero, product) =
            (self.fcompare(least, 0, mode.with_relations(FloatMode::EQUAL)), self.fmul(a, b, mode));
        self.select(has_zero, 0, product)
    }

    #[cold]
    fn scaled(&mut self, a: Value, op: ops::Fmul) -> Value {
        let scale: f32 = match op.scale() {
            Scale::Div8 => 0.125,
            Scale::Div4 => 0.25,
            Scale::Div2 => 0.5,
            Scale::None => 1.0,
            Scale::Mul2 => 2.0,
            Scale::Mul4 => 4.0,
            Scale::Mul8 => 8.0,
            Scale::Reserved => return self.reserved(),
        };
        self.fmul(a, scale, FloatMode::flush_if(op.denormals() != Denormals::Keep))
    }

    #[inline(always)]
    pub(crate) fn lift_ffma(&mut self, op: ops::Ffma) {
        let factors = [self.reg(op.a()), self.float(op.b(), false, op.neg_a() != op.neg_b())];
        let (([a, b], mode), c) = (self.factors(factors, op.denormals()), self.float(op.c(), false, op.neg_c()));
        let sum = match op.rounding() {
            Rounding::Nearest => self.ffma(a, b, c, mode),
            rounding => self.directed([a, b], Some(c), mode, rounding),
        };
        self.float_result(op.dest(), sum, mode, op.sat(), op.cc());
    }

    pub(crate) fn lift_fmnmx(&mut self, op: ops::Fmnmx) {
        let (a, b) =
            (self.float(Source::Register(op.a()), op.abs_a(), op.neg_a()), self.float(op.b(), op.abs_b(), op.neg_b()));
        let mode = FloatMode::flush_if(op.ftz());
        let result = match self.condition(op.condition()) {
            Value::TRUE => self.fmin(a, b, mode),
            Value::FALSE => self.fmax(a, b, mode),
            wants_less => {
                let (least, greatest) = (self.fmin(a, b, mode), self.fmax(a, b, mode));
                self.select(wants_less, least, greatest)
            }
        };
        self.float_result(op.dest(), result, mode, false, op.cc());
    }

    /// The slow path of a division is right for all operands, so it is asked for unless both are far from the extremes.
    pub(crate) fn lift_fchk(&mut self, op: ops::Fchk) {
        if op.check() == Check::Reserved {
            self.reserved();
        }
        self.unconfirmed();
        let [a, b] = [self.reg(op.a()), self.source(op.b())].map(|operand| {
            let exponent = self.biased_exponent(operand);
            self.isub(exponent, EXPONENT_BIAS - MODERATE_EXPONENT)
        });
        let furthest = self.umax(a, b);
        let is_extreme = self.ult(2 * MODERATE_EXPONENT, furthest);
        self.set_pred(op.dest_pred(), is_extreme);
    }

    pub(crate) fn lift_fswzadd(&mut self, op: ops::Fswzadd) {
        // The order of the lanes is known only from compilers' derivatives.
        let [first, second, third, fourth] = [0, 2, 4, 6].map(|place| op.operations() >> place & 3);
        if (first, second) != (fourth, third) && !DERIVATIVES.contains(&op.operations()) {
            self.unconfirmed();
        }
        let (a, b, mode) = (self.reg(op.a()), self.reg(op.b()), FloatMode::flush_if(op.ftz()));
        let sum =
            self.swizzle_add(a, b, Bits(op.operations() << 8 | mode.with_rounding(direction(op.rounding())).encode()));
        self.float_result(op.dest(), sum, mode, false, op.cc());
    }

    pub(crate) fn lift_mufu(&mut self, op: ops::Mufu) {
        let a = self.float(Source::Register(op.a()), op.abs_a(), op.neg_a());
        let result = match op.function() {
            Function::Cos => self.fcos(a),
            Function::Sin => self.fsin(a),
            Function::Ex2 => self.fexp2(a),
            Function::Lg2 => {
                let result = self.flog2(a);
                self.in_domain(a, result, INFINITY | SIGN)
            }
            Function::Rcp => self.frcp(a),
            Function::Rsq => {
                let result = self.frsq(a);
                self.in_domain(a, result, INFINITY)
            }
            Function::Sqrt => {
                let result = self.fsqrt(a);
                self.in_domain(a, result, 0)
            }
            Function::Rcp64H | Function::Rsq64H => {
                let a = self.pack_double(0, a);
                let result = if op.function() == Function::Rcp64H { self.drcp(a) } else { self.drsq(a) };
                let result = if op.sat() { self.saturate_double(result) } else { result };
                let high = self.double_words(result).high;
                return self.set_reg(op.dest(), high);
            }
            Function::Reserved => self.reserved(),
        };
        self.float_result(op.dest(), result, FloatMode::LOOSE, op.sat(), false);
    }

    /// SPIR-V leaves roots and logarithms undefined from 0 down. If the result must be exact, a negative operand gives a
    /// NaN, and a zero or a denormal gives `at_zero` with its own sign added.
    #[inline]
    fn in_domain(&mut self, operand: Value, result: Value, at_zero: u32) -> Value {
        if self.cx.options().exact { self.outside_domain(operand, result, at_zero) } else { result }
    }

    #[cold]
    fn outside_domain(&mut self, operand: Value, result: Value, at_zero: u32) -> Value {
        let (sign, exponent) = (self.and(operand, SIGN), self.and(operand, INFINITY));
        let (is_negative, is_zero, limit) = (self.ine(sign, 0), self.ieq(exponent, 0), self.or(sign, at_zero));
        let result = self.select(is_negative, !SIGN, result);
        self.select(is_zero, limit, result)
    }

    /// Only MUFU reads the reduced form, and the host's functions take the operand as it is.
    pub(crate) fn lift_rro(&mut self, op: ops::Rro) {
        let value = self.float(op.b(), op.abs_b(), op.neg_b());
        self.set_reg(op.dest(), value);
    }
}
