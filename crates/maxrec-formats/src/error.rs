//! What can be wrong with a file.

use std::io;

use crate::MAX_FILE_BYTES;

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
    #[non_exhaustive]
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
    #[non_exhaustive]
    Field {
        /// Where the field is in the file.
        offset: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// It has no signature, and does not look like a dump.
    #[error("not a file of a known format: if it is Maxwell code, give --format dump or --format code")]
    Unknown,
    /// It is code without a header, and neither its name nor a hint gives the stage.
    #[error("the code has no header, and no stage is in its name: give --stage")]
    NeedsStage,
    /// It was said to be a header and code, but has no header.
    #[error("the dump does not start with a program header: for code alone, give --format code and --stage")]
    NoHeader,
    /// It is a cache of a version that is not known.
    #[error("the cache has version {found}, but the versions that can be read are {lowest} to {highest}")]
    #[non_exhaustive]
    Version {
        /// The file's version.
        found: u32,
        /// The first that can be read.
        lowest: u32,
        /// The last that can be read.
        highest: u32,
    },
    /// It is of a known kind that holds no programs, or none that can be read alone.
    #[error("{0}")]
    Unusable(&'static str),
    /// One of a cache's files could not be opened.
    #[error("the cache's {name}: {cause}")]
    #[non_exhaustive]
    Part {
        /// The file's name.
        name: &'static str,
        /// What the system said.
        cause: io::Error,
    },
    /// One record of a cache is damaged.
    #[error("record {record}, at byte {offset} of {file}: {reason}")]
    #[non_exhaustive]
    Record {
        /// Its number, from 0, with which its programs' names would start.
        record: u64,
        /// The damaged file.
        file: &'static str,
        /// Where the damaged part starts in that file.
        offset: u64,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The format has no place for something in the program.
    #[error("the format cannot hold {0}")]
    Unwritable(&'static str),
}

impl Error {
    /// The error of a part that starts at an offset of its file.
    pub(crate) fn within(self, start: usize) -> Self {
        match self {
            Self::Field { offset, reason } => Self::Field { offset: start + offset, reason },
            other => other,
        }
    }
}
