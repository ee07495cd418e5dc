//! How a lane reads, rounds and writes floats, and the doubts that each step brings.

use maxrec_isa::Reg;
use maxrec_isa::modifiers::{FloatType, Rounding};

use super::ieee::{Exact, flush, from_bits, least_normal, to_bits};
use crate::Doubts;
use crate::doubts::Marked;
use crate::lane::{Lane, Operand};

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
        self.doubt_if(chosen == 0.0 && [a, b].map(f64::to_bits).contains(&(-0f64).to_bits()), Doubts::HOST_FLOAT);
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
            FloatType::F16 | FloatType::Reserved => Doubts::HOST_FLOAT,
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
