//! One file that a command reads.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use anyhow::{Context, Result};
use maxrec_formats::{read_file, read_stream};
use maxrec_interface::text;

/// The path that stands for standard input or output.
pub(crate) const STANDARD: &str = "-";

/// A file to work on.
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    /// The way to it from the deepest folder that holds all of the arguments. Outputs are named after this.
    pub(crate) relative: PathBuf,
    /// It was an argument, and not found in a folder.
    pub(crate) named: bool,
}

impl Input {
    pub(crate) fn is_standard(&self) -> bool {
        self.path == *STANDARD
    }

    /// A path that leads to its file, also if the shell has opened that as standard input.
    pub(crate) fn file(&self) -> &Path {
        if self.is_standard() { Path::new("/dev/stdin") } else { &self.path }
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        let bytes = if self.is_standard() { read_stream(io::stdin()) } else { read_file(&self.path) };
        bytes.with_context(|| self.to_string())
    }

    pub(crate) fn text(&self) -> Result<String> {
        Ok(text::decode(&self.bytes()?).with_context(|| self.to_string())?.into_owned())
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_standard() { f.write_str("standard input") } else { self.path.display().fmt(f) }
    }
}
