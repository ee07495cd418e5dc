//! Exact IEEE arithmetic. A value of any size is held as the double that equals it.

use half::f16;
use maxrec_isa::modifiers::{FloatCompare, FloatType, Rounding};
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

/// An operation whose exact result is rounded once.
#[derive(Clone, Copy)]
pub(crate) enum Exact {
    Value(f64),
    Integer(i128),
    Sum(f64, f64),
    Product(f64, f64),
    Fused(f64, f64, f64),
}

fn soft(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

impl Exact {
    fn in_double(self, round: Round) -> StatusAnd<Double> {
        match self {
            Self::Value(a) => Status::OK.and(soft(a)),
            Self::Integer(a) => Double::from_i128_r(a, round),
            Self::Sum(a, b) => soft(a).add_r(soft(b), round),
            Self::Product(a, b) => soft(a).mul_r(soft(b), round),
            Self::Fused(a, b, c) => soft(a).mul_add_r(soft(b), soft(c), round),
        }
    }

    pub(crate) fn round(self, size: FloatType, rounding: Rounding) -> f64 {
        let round = match rounding {
            Rounding::Nearest => Round::NearestTiesToEven,
            Rounding::Down => Round::TowardNegative,
            Rounding::Up => Round::TowardPositive,
            Rounding::Zero => Round::TowardZero,
        };
        let StatusAnd { status, value: mut wide } = self.in_double(round);
        if size != FloatType::F64 && status.contains(Status::INEXACT) {
            // Rounding to odd first keeps the second rounding right.
            wide = Double::from_bits(self.in_double(Round::TowardZero).value.to_bits() | 1);
        }
        let bits = match size {
            FloatType::F16 => FloatConvert::<Half>::convert_r(wide, round, &mut false).value.to_bits(),
            FloatType::F32 => FloatConvert::<Single>::convert_r(wide, round, &mut false).value.to_bits(),
            FloatType::F64 | FloatType::Reserved => wide.to_bits(),
        };
        from_bits(bits as u64, size)
    }
}

pub(crate) fn from_bits(bits: u64, size: FloatType) -> f64 {
    match size {
        FloatType::F16 => f16::from_bits(bits as u16).into(),
        FloatType::F32 => f32::from_bits(bits as u32).into(),
        FloatType::F64 | FloatType::Reserved => f64::from_bits(bits),
    }
}

/// The bits of a value that the size can hold. Every NaN is the hardware's own.
pub(crate) fn to_bits(value: f64, size: FloatType) -> u64 {
    match size {
        _ if value.is_nan() => u64::MAX >> (65 - (8 << size as u32).min(64)),
        FloatType::F16 => f16::from_f64(value).to_bits().into(),
        FloatType::F32 => (value as f32).to_bits().into(),
        FloatType::F64 | FloatType::Reserved => value.to_bits(),
    }
}

pub(super) fn least_normal(size: FloatType) -> f64 {
    match size {
        FloatType::F16 => f16::MIN_POSITIVE.into(),
        FloatType::F32 => f32::MIN_POSITIVE.into(),
        FloatType::F64 | FloatType::Reserved => f64::MIN_POSITIVE,
    }
}

/// With `ftz`, makes a denormal of this size zero.
pub(crate) fn flush(value: f64, size: FloatType, ftz: bool) -> f64 {
    if ftz && value.abs() < least_normal(size) { 0f64.copysign(value) } else { value }
}

pub(crate) fn saturate(value: f64, sat: bool) -> f64 {
    match (sat, value > 0.0) {
        (false, _) => value,
        (true, true) => value.min(1.0),
        (true, false) => 0.0,
    }
}

pub(crate) fn with_signs(value: f64, negate: bool, absolute: bool) -> f64 {
    let value = if absolute { value.abs() } else { value };
    if negate { -value } else { value }
}

/// With `fmz`, a zero factor makes both positive zero.
pub(crate) fn factors(a: f64, b: f64, fmz: bool) -> (f64, f64) {
    if fmz && (a == 0.0 || b == 0.0) { (0.0, 0.0) } else { (a, b) }
}

pub(crate) fn compare(compare: FloatCompare, a: f64, b: f64) -> bool {
    compare as u8 >> a.partial_cmp(&b).map_or(3, |order| order as i8 + 1) & 1 != 0
}

pub(crate) fn integral(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::Nearest => value.round_ties_even(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
        Rounding::Zero => value.trunc(),
    }
}
