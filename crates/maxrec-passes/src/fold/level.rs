//! How much is folded.

use maxrec_interface::Options;

/// How much a pass simplifies the instructions that it visits or makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Folding {
    /// Not at all.
    Off,
    /// It computes operations on literals, and reuses equal earlier results.
    Constants,
    /// It also applies algebraic identities, and replaces compilers' idioms.
    All,
}

impl Folding {
    /// Whether it applies the rules of a level.
    #[inline(always)]
    pub(crate) fn includes(self, level: Self) -> bool {
        self as u8 >= level as u8
    }
}

impl From<Options> for Folding {
    fn from(options: Options) -> Self {
        if options.folds { Self::All } else { Self::Constants }
    }
}
