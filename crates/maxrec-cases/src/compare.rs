//! What a case expects, what a run gave, and how the two are compared.

use std::fmt::Write;

use crate::{Case, Format, hex, is_default};

/// The differences that a message spells out.
const SHOWN: usize = 3;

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
        /// As two halves.
        F16x2,
        /// As four bytes, with the tolerance in units of 1/255.
        Unorm8x4,
    }
}

/// The state after a case has run, in the order of the case's own lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Each range of global memory.
    pub memory: Vec<Vec<u32>>,
    /// Level 0 of each texture.
    pub textures: Vec<Vec<u32>>,
    /// Each colour target, layer after layer.
    pub targets: Vec<Vec<u32>>,
    /// The depth target, or nothing.
    pub depth: Vec<u32>,
}

/// How an outcome differs from what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl Outcome {
    /// The memory and the textures as a case gives them, without targets.
    pub fn initial(case: &Case) -> Self {
        Self {
            memory: case.memory.iter().map(|range| range.words.clone()).collect(),
            textures: case.textures.iter().map(|it| it.levels.first().cloned().unwrap_or_default()).collect(),
            ..Self::default()
        }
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

    fn show(self, bits: u64) -> String {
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

    fn accepts(&self, got: u64, want: u64) -> bool {
        let close = |(got, want): (f64, f64)| match got.is_finite() && want.is_finite() {
            true => (got - want).abs() <= self.abs + self.rel * want.abs(),
            false => got == want || got.is_nan() && want.is_nan(),
        };
        let values = |bits| self.comparison.values(bits).into_iter();
        got == want || self.comparison != Comparison::U32 && values(got).zip(values(want)).all(close)
    }
}

/// The differences found so far.
#[derive(Default)]
struct Tally {
    compared: usize,
    wrong: usize,
    shown: Vec<String>,
}

impl Tally {
    /// Compares one resource. `pixels` is its format and size, if it is an image.
    fn add(&mut self, name: &str, expect: &[Expectation], got: Option<&Vec<u32>>, pixels: Option<(Format, [u32; 2])>) {
        for expectation in expect {
            let (comparison, step) = (expectation.comparison, expectation.comparison.words());
            let indices = (expectation.offset as usize / 4..).step_by(step);
            for (index, want) in indices.zip(expectation.words.chunks(step)) {
                let Some(want) = join(want.iter().copied()) else { continue };
                let got = join((index..index + step).map(|index| got?.get(index).copied()));
                self.compared += 1;
                if got.is_some_and(|got| expectation.accepts(got, want)) {
                    continue;
                }
                self.wrong += 1;
                if self.wrong <= SHOWN {
                    let got = got.map_or("missing".into(), |got| comparison.show(got));
                    let place = place(4 * index, pixels);
                    self.shown.push(format!("{name} at {place} is {got}, not {}", comparison.show(want)));
                }
            }
        }
    }
}

/// One or two words as a number, if all are there.
fn join(words: impl DoubleEndedIterator<Item = Option<u32>>) -> Option<u64> {
    words.rev().try_fold(0, |bits, word| Some(bits << 32 | u64::from(word?)))
}

fn place(byte: usize, pixels: Option<(Format, [u32; 2])>) -> String {
    let Some((format, size)) = pixels else { return format!("byte {byte:#x}") };
    let [width, height] = size.map(|side| side.max(1) as usize);
    let (pixel, word) = (byte / format.bytes(), byte % format.bytes() / 4);
    format!("({}, {}, {}) word {word}", pixel % width, pixel / width % height, pixel / width / height)
}

impl Case {
    /// Compares an outcome with every expectation.
    ///
    /// # Errors
    /// One line with the number of values that differ, and the first few of them.
    pub fn check(&self, outcome: &Outcome) -> Result<(), Mismatch> {
        let mut tally = Tally::default();
        for (index, range) in self.memory.iter().enumerate() {
            tally.add(&format!("memory[{index}]"), &range.expect, outcome.memory.get(index), None);
        }
        for (index, texture) in self.textures.iter().enumerate() {
            let pixels = Some((texture.format, [texture.size[0], texture.size[1]]));
            tally.add(&format!("textures[{index}]"), &texture.expect, outcome.textures.get(index), pixels);
        }
        if let Some(draw) = &self.draw {
            for (index, target) in draw.targets.iter().enumerate() {
                let pixels = Some((target.format, draw.size));
                tally.add(&format!("targets[{index}]"), &target.expect, outcome.targets.get(index), pixels);
            }
            if let Some(depth) = &draw.depth {
                tally.add("depth", &depth.expect, Some(&outcome.depth), Some((Format::D32Float, draw.size)));
            }
        }
        match tally {
            Tally { wrong: 0, .. } => Ok(()),
            Tally { compared, wrong, shown } => {
                Err(Mismatch(format!("{wrong} of {compared} values differ: {}", shown.join("; "))))
            }
        }
    }
}
