//! Conversions between floats and integers of every size.

use maxrec_isa::modifiers::{FloatType, IntType};
use maxrec_isa::{Source, ops};

use super::ieee::{Exact, flush, integral, saturate, with_signs};
use super::{clamp, extend, negate_if};
use crate::Doubts;
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;

/// FTZ leaves halves and doubles alone.
fn float_source(lane: &Lane<'_>, source: Source, size: FloatType, high: bool, ftz: bool) -> f64 {
    match size {
        FloatType::F16 => {
            lane.doubt_if(matches!(source, Source::Immediate(_)), Doubts::CONVERSION);
            lane.number((lane.get(source) >> if high { 16 } else { 0 }).into(), size)
        }
        FloatType::F32 => lane.single(source, ftz),
        FloatType::F64 | FloatType::Reserved => lane.double(source),
    }
}

fn integer_source(lane: &Lane<'_>, source: Source, kind: IntType, byte: u32, negate: bool, absolute: bool) -> i128 {
    let bits = if kind.bits() == 64 { lane.get_pair(source) } else { lane.get(source).into() };
    lane.doubt_if(!(8 * byte).is_multiple_of(kind.bits()), Doubts::NARROW_INTEGER);
    let value = extend(bits >> if kind.bits() < 32 { 8 * byte } else { 0 }, kind.bits(), kind.is_signed());
    negate_if(if absolute { value.abs() } else { value }, negate)
}

/// Whether a source was its type's most negative value, and has been negated.
fn is_past_type(value: i128, kind: IntType) -> bool {
    kind.is_signed() && value == 1 << (kind.bits() - 1)
}

pub(crate) fn f2f(lane: &mut Lane<'_>, op: ops::F2f) {
    let (size, rounding) = (op.dest_type(), op.rounding());
    let has_double = [size, op.source_type()].contains(&FloatType::F64);
    let ftz = op.ftz() && !has_double;
    lane.doubt_if(op.sat() && has_double, Doubts::CONVERSION);
    let value = float_source(lane, op.b(), op.source_type(), op.high_b(), ftz);
    let mut value = with_signs(value, op.neg_b(), op.abs_b());
    if rounding.is_integral() {
        lane.doubt_if(size != op.source_type(), Doubts::CONVERSION);
        value = integral(value, rounding.direction());
    }
    let value = flush(lane.round(Exact::Value(value), size, rounding.direction()), size, ftz && size == FloatType::F32);
    lane.set_float(op.dest(), saturate(value, op.sat()), size, false);
    if op.cc() {
        doubtful_flags(lane, saturate(value, op.sat()));
    }
}

fn doubtful_flags(lane: &mut Lane<'_>, value: f64) {
    lane.doubt(Doubts::CONDITION_CODES);
    lane.set_float_flags(value);
}

pub(crate) fn f2i(lane: &mut Lane<'_>, op: ops::F2i) {
    let kind = op.dest_type();
    let value = float_source(lane, op.b(), op.source_type(), op.high_b(), op.ftz());
    let value = integral(with_signs(value, op.neg_b(), op.abs_b()), op.rounding());
    // A NaN gives the sign bit of a 64-bit result, and of a word that is made from a double. Else it gives zero.
    let result = if value.is_nan() && (kind.bits() == 64 || kind.bits() == 32 && op.source_type() == FloatType::F64) {
        extend(1_u64 << (kind.bits() - 1), kind.bits(), kind.is_signed())
    } else {
        clamp(value as i128, kind.bits(), kind.is_signed())
    };
    if kind.bits() == 64 {
        lane.set_pair(op.dest(), result as u64);
    } else {
        lane.set(op.dest(), result as u32);
    }
    if op.cc() {
        doubtful_flags(lane, extend(result, kind.bits().max(32), true) as f64);
    }
}

pub(crate) fn i2f(lane: &mut Lane<'_>, op: ops::I2f) {
    let value = integer_source(lane, op.b(), op.source_type(), op.byte(), op.neg_b(), op.abs_b());
    let value = negate_if(value, is_past_type(value, op.source_type()));
    let value = Exact::Integer(value).round(op.dest_type(), op.rounding());
    lane.set_float(op.dest(), value, op.dest_type(), false);
    if op.cc() {
        doubtful_flags(lane, value);
    }
}

pub(crate) fn i2i(lane: &mut Lane<'_>, op: ops::I2i) -> Step {
    let kind = op.dest_type();
    if kind.bits() == 64 || op.source_type().bits() == 64 {
        return Err(ErrorKind::Invalid("I2I has no 64-bit types"));
    }
    let value = integer_source(lane, op.b(), op.source_type(), op.byte(), op.neg_b(), op.abs_b());
    let would_show = op.sat() || kind.bits() > op.source_type().bits();
    lane.doubt_if(would_show && is_past_type(value, op.source_type()), Doubts::NEGATION);
    let result = if op.sat() { clamp(value, kind.bits(), kind.is_signed()) } else { extend(value, kind.bits(), false) };
    lane.set_with_flags(op.dest(), result as u32, op.cc());
    Ok(())
}
