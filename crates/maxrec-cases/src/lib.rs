//! Executable cases: Maxwell programs, the GPU state they run in, and the result they must give.
//!
//! A [`Case`] is read from JSON or built in code. Whatever runs it asks each [`Shader`] about the guest, fills an
//! [`Outcome`], and gives that to [`Case::check`]. The project's `docs/testing.md` describes the format.
//!
//! ```
//! use maxrec_cases::{Case, Constants, Expectation, Memory, Outcome};
//! use maxrec_interface::{ConstantWord, Stage};
//!
//! let mut case = Case::compute(&[0, 0xe300_0000_0007_000f], [32, 1, 1]);
//! case.constants.push(Constants::new(Stage::Compute, 0, 0x310, [0x1000, 0x7]));
//! case.memory.push(Memory::new(0x7_0000_1000, [1, 2]).expecting(Expectation::exact(4, [3])));
//! case.validate()?;
//!
//! let shader = case.shaders().next().unwrap();
//! assert_eq!(case.locate(shader.pointer(ConstantWord { slot: 0, offset: 0x310 })), Some((0, 0)));
//!
//! let mut outcome = Outcome::initial(&case);
//! assert!(case.check(&outcome).is_err());
//! outcome.memory[0][1] = 3;
//! assert!(case.check(&outcome).is_ok());
//! # Ok::<(), maxrec_cases::Error>(())
//! ```

/// Declares a part of the stored format.
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        #[non_exhaustive]
        $item
    )*};
}

mod case;
mod compare;
mod draw;
mod format;
mod hex;
mod json;
mod shader;
mod texture;
mod validate;

pub use case::{Case, Constants, Memory, Need};
pub use compare::{Comparison, Expectation, Mismatch, Outcome};
pub use draw::{Attribute, Depth, Draw, Target, Topology};
pub use format::Format;
pub use maxrec_formats::Program;
pub use shader::Shader;
pub use texture::{Compare, Filter, Sampler, Texture, Tile, Wrap};

/// Why a case could not be read, or is not valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its file could not be read.
    #[error(transparent)]
    File(#[from] maxrec_formats::Error),
    /// The text is not JSON of the format's shape. The message gives the line and the column.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// The text is JSON, but of something else.
    #[error("not a case: it has no programs, dispatch or draw")]
    Foreign,
    /// A value is impossible, contradicts another or is past a limit.
    #[error("{place}: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// The way to the value, such as `textures[1].levels[0]`.
        place: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    fn invalid(place: impl ToString, reason: impl ToString) -> Self {
        Self::Invalid { place: place.to_string(), reason: reason.to_string() }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> u32 {
    1
}

fn is_one(value: &u32) -> bool {
    *value == 1
}
