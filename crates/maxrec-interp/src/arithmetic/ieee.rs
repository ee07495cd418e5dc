//! Exact IEEE arithmetic. A value of any size is held as the double that equals it.

use half::f16;
use maxrec_isa::Reg;
use maxrec_isa::modifiers::{FloatCompare, FloatType, Rounding};
use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use crate::Doubts;
use crate::doubts::Marked;
use crate::lane::{Lane, Operand};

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

fn least_normal(size: FloatType) -> f64 {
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

impl Lane<'_> {
    /// The value of an operand's bits.
    pub(crate) fn number(&self, bits: u64, size: FloatType) -> f64 {
        let value = from_bits(bits, size);
        self.doubt_if(value != 0.0 && value.abs() < least_normal(size), Doubts::HOST_FLOAT);
        value
    }

    /// Rounds a result, and notes if a host may get another by flushing it or by rounding twice.
    pub(crate) fn round(&self, exact: Exact, size: FloatType, rounding: Rounding) -> f64 {
        let is_tiny = |exact: Exact, size, rounded: f64| {
            let is_zero = || [Rounding::Down, Rounding::Up].into_iter().all(|way| exact.round(size, way) == 0.0);
            rounded.abs() <= least_normal(size) && !is_zero()
        };
        let value = exact.round(size, rounding);
        self.doubt_if(is_tiny(exact, size, value), Doubts::HOST_FLOAT);
        if rounding == Rounding::Nearest && !value.is_nan() && !matches!(exact, Exact::Value(_) | Exact::Integer(_)) {
            // Hosts compute halves as floats.
            let host = if size == FloatType::F16 { FloatType::F32 } else { size };
            let mut stepwise = exact;
            if let Exact::Fused(a, b, c) = exact {
                let product = Exact::Product(a, b).round(host, rounding);
                self.doubt_if(is_tiny(Exact::Product(a, b), host, product), Doubts::HOST_FLOAT);
                stepwise = Exact::Sum(product, c);
            }
            let differs =
                |way: Exact| Exact::Value(way.round(host, rounding)).round(size, rounding).total_cmp(&value).is_ne();
            self.doubt_if(differs(exact) || differs(stepwise), Doubts::HOST_FLOAT);
        }
        value
    }

    /// A NaN loses to a number, and negative zero is less than positive.
    pub(crate) fn min_max(&self, a: f64, b: f64, min: bool) -> f64 {
        let chosen = if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_lt() == min { a } else { b };
        self.doubt_if(chosen == 0.0 && [a, b].map(f64::to_bits).contains(&(1 << 63)), Doubts::HOST_FLOAT);
        chosen
    }

    pub(crate) fn single(&self, source: impl Operand, ftz: bool) -> f64 {
        let word = self.peek(source);
        let bits = self.take(Marked { doubts: word.doubts - Doubts::FRESH_NAN32, ..word });
        flush(self.number(bits.into(), FloatType::F32), FloatType::F32, ftz)
    }

    pub(crate) fn double(&self, source: impl Operand) -> f64 {
        let words = self.peek_pair(source);
        let fresh = Doubts::FRESH_NAN64.when(words.iter().all(|word| word.doubts.contains(Doubts::FRESH_NAN64)));
        let [low, high] = words.map(|word| u64::from(self.take(Marked { doubts: word.doubts - fresh, ..word })));
        self.number(high << 32 | low, FloatType::F64)
    }

    /// Writes a value that the size can hold.
    pub(crate) fn set_float(&mut self, dest: Reg, value: f64, size: FloatType, cc: bool) {
        let bits = to_bits(value, size);
        let nan = match size {
            FloatType::F32 => Doubts::FRESH_NAN32,
            FloatType::F64 => Doubts::FRESH_NAN64,
            FloatType::F16 | FloatType::Reserved => Doubts::NAN_BITS,
        };
        let doubts = nan.when(value.is_nan());
        self.put(dest, Marked { value: bits as u32, doubts });
        if size == FloatType::F64 {
            self.put(dest.plus(1), Marked { value: (bits >> 32) as u32, doubts });
        }
        if cc {
            self.doubt_if(size != FloatType::F32, Doubts::CONDITION_CODES);
            self.set_float_flags(value);
        }
    }

    /// The flow tests take Z and S together to mean a NaN.
    pub(crate) fn set_float_flags(&mut self, value: f64) {
        self.doubt_if(value.is_nan(), Doubts::CONDITION_CODES);
        self.set_zero_and_sign(value == 0.0 || value.is_nan(), value < 0.0 || value.is_nan());
    }
}
