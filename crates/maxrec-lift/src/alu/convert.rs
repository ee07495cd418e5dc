//! Conversions.

use maxrec_ir::{Build, FloatMode, Immediate, Op, Value};
use maxrec_isa::modifiers::{FloatType, IntType, Rounding};
use maxrec_isa::{Reg, Source, ops};

use super::int64::I64;
use super::parts::int_type;
use super::{EXPONENT_BIAS, FRACTION_BITS, ONE, SIGN, direction};
use crate::state::Lift;

/// The number of 64-bit integers.
const I64_RANGE: f64 = (1u128 << 64) as f64;

/// What the high word of a double gains when a denormal float's fraction is taken as an integer.
const DENORMAL_SCALE: u32 = (EXPONENT_BIAS - 1 + FRACTION_BITS) << (f64::MANTISSA_DIGITS - 1 - 32);

/// A float or a double.
#[derive(Clone, Copy)]
struct Real {
    value: Value,
    is_double: bool,
}

/// An integer of up to 65 bits.
#[derive(Clone, Copy)]
struct Integer {
    magnitude: I64,
    is_negative: Value,
}

impl Lift<'_> {
    fn real_source(&mut self, source: Source, ty: FloatType, high: bool, abs: bool, neg: bool) -> Real {
        let value = match ty {
            FloatType::F32 => self.float(source, abs, neg),
            FloatType::F64 => self.double_source(source, abs, neg),
            FloatType::F16 => {
                if matches!(source, Source::Immediate(_)) {
                    self.unconfirmed();
                }
                let word = self.source(source);
                let value = self.half_to_float(word, high);
                self.with_sign(value, abs, neg)
            }
            FloatType::Reserved => self.reserved(),
        };
        Real { value, is_double: ty == FloatType::F64 }
    }

    /// Applies the first operation to a float, or the second to a double, with a literal as the second operand.
    fn with_literal(&mut self, ops: [Op; 2], real: Real, literal: f64, mode: FloatMode) -> Real {
        let literal =
            if real.is_double { self.double_literal(literal) } else { self.literal((literal as f32).to_bits()) };
        let op = ops[usize::from(real.is_double)];
        let mode = if real.is_double && op != Op::DCompare { 0 } else { mode.encode() };
        Real { value: self.build(op, [real.value, literal, Value::NONE], mode), ..real }
    }

    fn compare_with(&mut self, real: Real, relations: u32, literal: f64) -> Value {
        self.with_literal([Op::FCompare, Op::DCompare], real, literal, FloatMode::LOOSE.with_relations(relations)).value
    }

    /// A NaN gives the lower bound.
    fn clamped(&mut self, real: Real, lowest: f64, highest: f64) -> Real {
        let raised = self.with_literal([Op::FMax, Op::DMax], real, lowest, FloatMode::LOOSE);
        self.with_literal([Op::FMin, Op::DMin], raised, highest, FloatMode::LOOSE)
    }

    fn unary(&mut self, ops: [Op; 2], real: Real, immediate: u32) -> Real {
        Real {
            value: self.build(ops[usize::from(real.is_double)], [real.value, Value::NONE, Value::NONE], immediate),
            ..real
        }
    }

    fn round_integral(&mut self, real: Real, rounding: Rounding, mode: FloatMode) -> Real {
        self.unary([Op::FWhole, Op::DWhole], real, mode.with_rounding(direction(rounding)).encode())
    }

    fn half_of(&mut self, real: Real, rounding: Rounding) -> Value {
        let mut single = real.value;
        if real.is_double {
            // Rounding to an odd float first leaves the second rounding right.
            let cut = self.d_to_f_rounded(real.value, FloatMode::KEEP.with_rounding(maxrec_ir::Rounding::Zero));
            let widened = self.f_to_d(cut, FloatMode::KEEP);
            let is_inexact = self.dcompare(
                widened,
                real.value,
                FloatMode::KEEP.with_relations(FloatMode::LESS | FloatMode::GREATER),
            );
            let sticky = self.select(is_inexact, 1, 0);
            single = self.or(cut, sticky);
        }
        match rounding {
            Rounding::Nearest => self.pack_pair([single, Value::ZERO]),
            _ => self.f_to_half_rounded(single, direction(rounding)),
        }
    }

    fn half_conversion_result(&mut self, dest: Reg, half: Value, cc: bool) {
        self.set_reg(dest, half);
        if cc {
            let value = self.half_to_float(half, false);
            self.float_cc(value, FloatMode::LOOSE);
        }
    }

    /// A program with FTZ has the host flush its floats, so a denormal goes by way of its fraction as an integer.
    fn widen_keeping_denormals(&mut self, single: Value) -> Value {
        let (magnitude, sign) = (self.and(single, !SIGN), self.and(single, SIGN));
        let (below, scaled) = (self.isub(magnitude, 1), self.u_to_f(magnitude));
        let (is_denormal, scaled) = (self.ult(below, (1u32 << FRACTION_BITS) - 1), self.or(scaled, sign));
        let normal = self.select(is_denormal, scaled, single);
        let double = self.f_to_d(normal, FloatMode::LOOSE);
        let (words, excess) = (self.double_words(double), self.select(is_denormal, DENORMAL_SCALE, 0));
        let high = self.isub(words.high, excess);
        self.pack_double(words.low, high)
    }

    pub(crate) fn lift_f2f(&mut self, op: ops::F2f) {
        let (from, to) = (op.source_type(), op.dest_type());
        let has_double = from == FloatType::F64 || to == FloatType::F64;
        let flushes = op.ftz() && !has_double && (from == FloatType::F32 || to == FloatType::F32);
        let mode = FloatMode::flush_if(flushes);
        let mut real = self.real_source(op.b(), from, op.high_b(), op.abs_b(), op.neg_b());
        let mut rounding = op.rounding().direction();
        if op.cc() || op.rounding().is_integral() && from != to || op.sat() && has_double {
            self.unconfirmed();
        }
        if op.rounding().is_integral() {
            real = self.round_integral(real, rounding, mode);
            if from == to {
                rounding = Rounding::Nearest;
            }
        } else if flushes && from == FloatType::F32 && !op.sat() {
            real.value = self.fmul(real.value, ONE, mode);
        }
        if op.sat() && real.is_double {
            real.value = self.saturate_double(real.value);
        } else if op.sat() {
            real.value = self.fsaturate(real.value, mode);
        }
        match (to, real.is_double) {
            (FloatType::F16, _) => {
                let half = self.half_of(real, rounding);
                self.half_conversion_result(op.dest(), half, op.cc());
            }
            (FloatType::F32, is_double) => {
                let single = match rounding {
                    _ if !is_double => real.value,
                    Rounding::Nearest => self.d_to_f(real.value, mode),
                    _ => self.d_to_f_rounded(real.value, mode.with_rounding(direction(rounding))),
                };
                self.float_result(op.dest(), single, mode, false, op.cc());
            }
            (FloatType::F64, is_double) => {
                let double = match from {
                    _ if is_double => real.value,
                    FloatType::F32 if op.ftz() => self.widen_keeping_denormals(real.value),
                    _ => self.f_to_d(real.value, mode),
                };
                self.double_result(op.dest(), double, op.cc());
            }
            (FloatType::Reserved, _) => _ = self.reserved(),
        }
    }

    pub(crate) fn lift_f2i(&mut self, op: ops::F2i) {
        let source = self.real_source(op.b(), op.source_type(), op.high_b(), op.abs_b(), op.neg_b());
        let (ty, mode) = (op.dest_type(), FloatMode::flush_if(op.ftz() && !source.is_double));
        let is_wide = ty.bits() == 64;
        let rounded =
            if op.rounding() == Rounding::Zero { source } else { self.round_integral(source, op.rounding(), mode) };
        let mut result = if is_wide {
            self.i64_of(rounded, ty.is_signed())
        } else {
            I64 { low: self.word_of(rounded, ty), high: Value::ZERO }
        };
        // Clamping has made 0 of a NaN only where that is the lowest value.
        let gives_top_bit = is_wide || source.is_double && ty.bits() == 32;
        if ty.is_signed() && ty.bits() < 32 || gives_top_bit {
            let is_nan = self.unary([Op::FIsNan, Op::DIsNan], source, 0).value;
            let top_bit = if ty.is_signed() { -1 } else { 1 } << (ty.bits() - 1);
            let for_nan = self.i64_literal(if gives_top_bit { top_bit } else { 0 });
            result = self.i64_select(is_nan, for_nan, result);
        }
        self.set_regs(op.dest(), &[result.low, result.high][..1 + usize::from(is_wide)]);
        if op.cc() {
            self.unconfirmed();
            let any = self.or(result.low, result.high);
            let flags = [
                self.ieq(any, 0),
                self.slt(if is_wide { result.high } else { result.low }, 0),
                Value::FALSE,
                Value::FALSE,
            ];
            self.set_cc(flags);
        }
    }

    /// Cuts a number to an integer of up to 32 bits, saturating.
    fn word_of(&mut self, real: Real, ty: IntType) -> Value {
        let plain = if ty.is_signed() { [Op::FToS, Op::DToS] } else { [Op::FToU, Op::DToU] };
        if !real.is_double && ty.bits() == 32 {
            let saturating = if ty.is_signed() { Op::FToSSat } else { Op::FToUSat };
            return self.unary([if self.cx.options().relaxed { plain[0] } else { saturating }; 2], real, 0).value;
        }
        let lowest: i64 = if ty.is_signed() { -1 << (ty.bits() - 1) } else { 0 };
        let clamped = self.clamped(real, lowest as f64, (lowest + (1 << ty.bits()) - 1) as f64);
        let word = self.unary(plain, clamped, 0).value;
        self.converted_part(word, ty, 0)
    }

    /// Cuts a number to a 64-bit integer, saturating.
    fn i64_of(&mut self, real: Real, signed: bool) -> I64 {
        let magnitude = if signed { self.unary([Op::FAbs, Op::DAbs], real, 0) } else { real };
        let limit = I64_RANGE / if signed { 2.0 } else { 1.0 };
        let is_too_large = self.compare_with(magnitude, FloatMode::GREATER | FloatMode::EQUAL, limit);
        let below_limit = if real.is_double { limit.next_down() } else { (limit as f32).next_down().into() };
        let magnitude = self.clamped(magnitude, 0.0, below_limit);
        let words = self.unary([Op::FToLong, Op::DToLong], magnitude, 0).value;
        let [low, high] = [0, 1].map(|half| self.extract(words, half));
        let is_negative = if signed { self.compare_with(real, FloatMode::LESS, 0.0) } else { Value::FALSE };
        let exact = self.i64_negate_if(is_negative, I64 { low, high });
        let (lowest, highest) = (self.i64_literal(i64::MIN), self.i64_literal(if signed { i64::MAX } else { -1 }));
        let bound = self.i64_select(is_negative, lowest, highest);
        self.i64_select(is_too_large, bound, exact)
    }

    fn integer_source(&mut self, source: Source, ty: IntType, byte: u32, abs: bool, neg: bool) -> Integer {
        let value = if ty.bits() == 64 {
            if byte != 0 {
                self.unconfirmed();
            }
            self.i64_source(source)
        } else {
            let word = self.source(source);
            let part = self.converted_part(word, ty, byte);
            self.widen(part, ty.is_signed())
        };
        let was_negative = if ty.is_signed() { self.slt(value.high, 0) } else { Value::FALSE };
        let mut magnitude = self.i64_negate_if(was_negative, value);
        if ty.bits() < 64 {
            magnitude.high = Value::ZERO;
        }
        let mut is_negative = if abs { Value::FALSE } else { was_negative };
        if neg {
            let any = self.or(magnitude.low, magnitude.high);
            let is_nonzero = self.ine(any, 0);
            is_negative = self.select_bool(is_negative, false, is_nonzero);
        }
        Integer { magnitude, is_negative }
    }

    /// A source of up to 32 bits with its modifiers, which are exact unless they pass the end of the word.
    fn modified_part(&mut self, source: Source, ty: IntType, byte: u32, abs: bool, neg: bool) -> Value {
        let word = self.source(source);
        let value = self.converted_part(word, ty, byte);
        let value = if abs && ty.is_signed() { self.sabs(value) } else { value };
        if neg { self.isub(0, value) } else { value }
    }

    /// The source of I2F. The most negative value of a signed type is its own negation and its own magnitude.
    fn wrapping_source(&mut self, op: ops::I2f) -> Integer {
        let ty = op.source_type();
        let mut integer = self.integer_source(op.b(), ty, op.byte(), op.abs_b(), op.neg_b());
        if ty.is_signed() && (op.abs_b() || op.neg_b()) {
            let top = if ty.bits() == 64 { integer.magnitude.high } else { integer.magnitude.low };
            let is_least = self.ieq(top, 1u32 << (ty.bits().min(32) - 1));
            integer.is_negative = self.logical_or(integer.is_negative, is_least);
        }
        integer
    }

    pub(crate) fn lift_i2f(&mut self, op: ops::I2f) {
        let (from, to, rounding) = (op.source_type(), op.dest_type(), op.rounding());
        let is_exact = from.bits() < 32 || to == FloatType::F64;
        let is_plain =
            from.bits() < 64 && (from.is_signed() || !op.neg_b()) && (is_exact || rounding == Rounding::Nearest);
        let value = if is_plain {
            let mut value = self.modified_part(op.b(), from, op.byte(), op.abs_b(), op.neg_b());
            if op.abs_b() || op.neg_b() {
                value = self.part(value, from, 0);
            }
            let part = Real { value, is_double: to == FloatType::F64 };
            self.unary(if from.is_signed() { [Op::SToF, Op::SToD] } else { [Op::UToF, Op::UToD] }, part, 0).value
        } else {
            let integer = self.wrapping_source(op);
            let Integer { magnitude, is_negative } = integer;
            match (from.bits(), to) {
                (64, _) => {
                    let magnitude = self.vector(&[magnitude.low, magnitude.high]);
                    let op = if to == FloatType::F64 { Op::LongToDRounded } else { Op::LongToFRounded };
                    self.build(op, [magnitude, is_negative, Value::NONE], direction(rounding).encode())
                }
                (_, FloatType::F64) => {
                    let unsigned = self.u_to_d(magnitude.low);
                    let negated = self.dneg(unsigned);
                    self.double_select(is_negative, negated, unsigned)
                }
                _ => self.single_of(integer, rounding),
            }
        };
        if op.cc() {
            self.unconfirmed();
        }
        match to {
            // Integers that a float does not hold exactly are far too large for a half.
            FloatType::F16 => {
                let half = self.half_of(Real { value, is_double: false }, rounding);
                self.half_conversion_result(op.dest(), half, op.cc());
            }
            FloatType::F32 => self.float_result(op.dest(), value, FloatMode::LOOSE, false, op.cc()),
            FloatType::F64 => self.double_result(op.dest(), value, op.cc()),
            FloatType::Reserved => _ = self.reserved(),
        }
    }

    /// An integer whose magnitude fits a word, as a float.
    fn single_of(&mut self, integer: Integer, rounding: Rounding) -> Value {
        let word = integer.magnitude.low;
        let magnitude = if rounding == Rounding::Nearest {
            self.u_to_f(word)
        } else {
            let excess = self.ushr(word, 24);
            let highest = self.find_msb(excess);
            let dropped_bits = self.iadd(highest, 1);
            let mask = self.shl(u32::MAX, dropped_bits);
            let kept = self.and(word, mask);
            let rounds_away = match rounding {
                Rounding::Down => integer.is_negative,
                Rounding::Up => self.logical_not(integer.is_negative),
                _ => Value::FALSE,
            };
            let is_inexact = self.ine(kept, word);
            let increments = self.logical_and(is_inexact, rounds_away);
            let (cut, increment) = (self.u_to_f(kept), self.select(increments, 1, 0));
            self.iadd(cut, increment)
        };
        let sign = self.select(integer.is_negative, SIGN, 0);
        self.or(magnitude, sign)
    }

    pub(crate) fn lift_i2i(&mut self, op: ops::I2i) {
        let (from, to) = (op.source_type(), op.dest_type());
        if from.bits() == 64 || to.bits() == 64 {
            self.reserved();
            return;
        }
        // No source says whether the most negative value wraps here, as it does in I2F.
        if (op.abs_b() || op.neg_b()) && from.is_signed() && (op.sat() || to.bits() > from.bits()) {
            self.unconfirmed();
        }
        let result = if op.sat() {
            let Integer { magnitude, is_negative } =
                self.integer_source(op.b(), from, op.byte(), op.abs_b(), op.neg_b());
            let value = self.i64_negate_if(is_negative, magnitude);
            let value = self.i64_saturate(value, to.bits(), to.is_signed());
            self.converted_part(value, to, 0)
        } else {
            // Only saturation extends the sign of a narrow result.
            let value = self.modified_part(op.b(), from, op.byte(), op.abs_b(), op.neg_b());
            self.converted_part(value, int_type(to.bits(), false), 0)
        };
        self.integer_result(op.dest(), result, op.cc());
    }
}
