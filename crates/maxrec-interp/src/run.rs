//! The result of a run.

use maxrec_cases::Outcome;

use crate::Doubts;

/// What a program left behind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The memory and images, for [`Case::check`](maxrec_cases::Case::check).
    pub outcome: Outcome,
    /// The doubts on each word of the outcome's memory.
    pub memory_doubts: Vec<Vec<Doubts>>,
    /// The doubts on each word of the outcome's textures.
    pub texture_doubts: Vec<Vec<Doubts>>,
    /// The doubts on which instructions ran or where they stored, and so on every word.
    pub control_doubts: Doubts,
    /// The instructions that warps ran.
    pub steps: u64,
}

impl Run {
    /// Every doubt that the outcome depends on. If there is none, a translation must match it bit for bit.
    pub fn doubts(&self) -> Doubts {
        let words = self.memory_doubts.iter().chain(&self.texture_doubts).flatten();
        words.fold(self.control_doubts, |all, &doubts| all | doubts)
    }
}
