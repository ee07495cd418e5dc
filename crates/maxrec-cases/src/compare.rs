//! What a run gave, and its comparison with what the case expects.

use crate::{Case, Expectation, Format};

/// The differences that a message spells out.
const SHOWN: usize = 3;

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
                    let position = position(4 * index, pixels);
                    self.shown.push(format!("{name} at {position} is {got}, not {}", comparison.show(want)));
                }
            }
        }
    }
}

/// One or two words as a number, if all are there.
fn join(words: impl DoubleEndedIterator<Item = Option<u32>>) -> Option<u64> {
    words.rev().try_fold(0, |bits, word| Some(bits << 32 | u64::from(word?)))
}

fn position(byte: usize, pixels: Option<(Format, [u32; 2])>) -> String {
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
