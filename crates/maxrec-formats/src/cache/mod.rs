//! The shader caches of emulators: sequences of records, each with the programs and the state of one pipeline.

mod draw;
mod fields;
mod handles;
pub(crate) mod ryujinx;

pub(crate) mod yuzu;

use crate::{Error, Program};

/// The most code of one program, with its header.
const MOST_CODE_BYTES: u64 = 8 << 20;
const TOO_MUCH_CODE: &str = "a program's code is past the limit of 8 MiB";
const OUTSIDE_CONSTANTS: &str = "it names an address outside constant memory";
const LONE_FIRST_HALF: &str = "it has the first half of a vertex program without the second";

/// A cache that is being read.
pub(crate) trait Cache: Send {
    /// Whether no further record can be read.
    fn is_finished(&mut self) -> bool;

    /// Reads the next record, which has this number.
    fn read_record(&mut self, record: u64) -> Result<Vec<Program>, Error>;

    /// How much has been read, of how much.
    fn progress(&self) -> (u64, u64);
}
