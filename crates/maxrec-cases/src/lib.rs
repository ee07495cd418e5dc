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

mod case;
mod compare;
mod draw;
mod error;
mod expectation;
mod format;
mod hex;
mod json;
mod shader;
mod stored;
mod texture;
mod validate;

pub use case::{Case, Constants, Memory, Need};
pub use compare::{Mismatch, Outcome};
pub use draw::{Attribute, Depth, Draw, DrawRange, Indices, Target, Topology};
pub use error::Error;
pub use expectation::{Comparison, Expectation};
pub use format::Format;
pub use maxrec_formats::Program;
pub use shader::Shader;
pub use texture::{Compare, Filter, Sampler, Texture, Tile, Wrap};
