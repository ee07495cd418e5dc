//! Reads and writes the files that hold Maxwell shader programs.
//!
//! A file yields [`Program`]s, each with the request and the guest that a translation takes. [`open`] and [`read`]
//! tell its [`Format`] from its contents, and go through a cache one record at a time.
//!
//! ```
//! use maxrec_formats::{Hints, Program, dksh};
//! use maxrec_interface::Stage;
//!
//! // A scheduling word, then EXIT.
//! let code = [0, 0xe300_0000_0007_000f_u64].map(u64::to_le_bytes).concat();
//! let mut program = Program::new(Stage::Compute, code);
//! program.request.launch.workgroup_size = [8, 8, 1];
//!
//! for found in maxrec_formats::read(dksh::write(&program)?, Hints::default())? {
//!     assert_eq!(found?.request, program.request);
//! }
//! # Ok::<(), maxrec_formats::Error>(())
//! ```

mod bytes;
mod cache;
mod code;
pub mod dksh;
mod dump;
mod error;
mod format;
mod infer;
mod limits;
mod mod_file;
mod names;
mod nn;
mod note;
mod nvn;
mod open;
mod program;
mod programs;
mod replace;

pub use bytes::{read_file, read_stream};
pub use dump::full_dump;
pub use error::Error;
pub use format::{Format, Hints};
pub use limits::MAX_FILE_BYTES;
pub use names::stage_words;
pub use open::{Opener, is_original, open, read, read_ryujinx, recognise};
pub use program::Program;
pub use programs::Programs;
pub use replace::{Replaced, replace};
