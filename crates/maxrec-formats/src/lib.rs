//! Reads and writes the files that hold Maxwell shader programs.
//!
//! A file yields [`Program`]s, each with the request and the guest that a translation takes.
//!
//! ```
//! use maxrec_formats::{Program, dksh};
//! use maxrec_interface::Stage;
//!
//! // A scheduling word, then EXIT.
//! let code = [0, 0xe300_0000_0007_000f_u64].map(u64::to_le_bytes).concat();
//! let mut program = Program::new(Stage::Compute, code);
//! program.request.launch.workgroup_size = [8, 8, 1];
//!
//! let programs = dksh::read(&dksh::write(&program)?)?;
//! assert_eq!(programs[0].request, program.request);
//! # Ok::<(), maxrec_formats::Error>(())
//! ```

pub mod dksh;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use maxrec_interface::{Request, Snapshot, Stage};

/// The size of the largest file that is read, and of all the programs in one.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// One program, with what its file says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Its stage, its launch and the pipeline state that the file gives.
    pub request: Request,
    /// Its code, from the header on, and its own constants.
    pub guest: Snapshot,
    /// The registers that each invocation is given.
    pub registers: u32,
    /// The barriers that each workgroup is given.
    pub barriers: u32,
}

impl Program {
    /// A program that may use every register and barrier. Unless it is for compute, `code` starts with the header.
    pub fn new(stage: Stage, code: impl Into<Vec<u8>>) -> Self {
        Self {
            request: Request::new(stage),
            guest: Snapshot::new(code),
            registers: 255,
            barriers: if stage == Stage::Compute { 16 } else { 0 },
        }
    }
}

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is past [`MAX_FILE_BYTES`].
    #[error("past the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// It is not of the format named here.
    #[error("not a {0} file: it does not start with that format's signature")]
    Foreign(&'static str),
    /// It ends too soon.
    #[error("the file is cut short: its {part} ends at byte {end}, but it has {length} bytes")]
    Short {
        /// The part that does not fit.
        part: &'static str,
        /// Where that part ends.
        end: u64,
        /// The file's length.
        length: usize,
    },
    /// One of its fields is impossible, or asks for something that is not supported.
    #[error("at byte {offset}: {reason}")]
    Field {
        /// Where the field is in the file.
        offset: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The format has no place for something in the program.
    #[error("the format cannot hold {0}")]
    Unwritable(&'static str),
}

/// Reads a whole file.
///
/// # Errors
/// If it cannot be read, or is past [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}
