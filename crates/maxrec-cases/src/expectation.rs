//! What a run of words must hold, and how closely.

use std::fmt::Write;

use crate::stored::{is_default, stored};
use crate::{Format, hex};

stored! {
    /// What a run of words must hold at the end.
    #[derive(Default)]
    pub struct Expectation {
        /// Where the run starts, in bytes.
        #[serde(default, skip_serializing_if = "is_default")]
        pub offset: u32,
        /// How values are compared.
        #[serde(rename = "as", default, skip_serializing_if = "is_default")]
        pub comparison: Comparison,
        /// A value passes when `|got - want| <= abs + rel * |want|`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub abs: f64,
        /// The relative part of the tolerance.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rel: f64,
        /// The words. One that is `None` may hold anything.
        #[serde(with = "hex::words")]
        pub words: Vec<Option<u32>>,
    }

    /// How words are compared. As floats, any NaN matches any NaN and an infinity matches only itself.
    #[derive(Copy, Default, Eq)]
    pub enum Comparison {
        /// Bit for bit.
        #[default]
        U32,
        /// As one float.
        F32,
        /// As one double for each two words.
        F64,
        /// As two 16-bit floats.
        F16x2,
        /// As four bytes, with the tolerance in units of 1/255.
        Unorm8x4,
    }
}

impl Comparison {
    pub(crate) fn words(self) -> usize {
        if self == Self::F64 { 2 } else { 1 }
    }

    /// The numbers in a group of [`words`](Self::words), whose first word is the low half of `bits`.
    fn values(self, bits: u64) -> Vec<f64> {
        let format = match self {
            Self::F64 => return vec![f64::from_bits(bits)],
            Self::U32 => Format::R32Uint,
            Self::F32 => Format::R32Float,
            Self::F16x2 => Format::Rgba16Float,
            Self::Unorm8x4 => Format::Rgba8Uint,
        };
        format.values(&[bits as u32]).collect()
    }

    pub(crate) fn show(self, bits: u64) -> String {
        let mut text = format!("{bits:0digits$x}", digits = 8 * self.words());
        let values = self.values(bits).into_iter().map(|value| match self {
            Self::F64 => format!("{value:?}"),
            Self::Unorm8x4 => value.to_string(),
            _ => format!("{:?}", value as f32),
        });
        if self != Self::U32 {
            let _ = write!(text, " ({})", values.collect::<Vec<_>>().join(" "));
        }
        text
    }
}

impl Expectation {
    /// These very words, from byte `offset` on.
    pub fn exact(offset: u32, words: impl IntoIterator<Item = u32>) -> Self {
        Self { offset, words: words.into_iter().map(Some).collect(), ..Self::default() }
    }

    /// Compares as numbers, with a tolerance.
    #[must_use]
    pub fn within(self, comparison: Comparison, abs: f64, rel: f64) -> Self {
        Self { comparison, abs, rel, ..self }
    }

    pub(crate) fn accepts(&self, got: u64, want: u64) -> bool {
        let close = |(got, want): (f64, f64)| match got.is_finite() && want.is_finite() {
            true => (got - want).abs() <= self.abs + self.rel * want.abs(),
            false => got == want || got.is_nan() && want.is_nan(),
        };
        let values = |bits| self.comparison.values(bits).into_iter();
        got == want || self.comparison != Comparison::U32 && values(got).zip(values(want)).all(close)
    }
}
