//! A program, with the file that it comes from.

use std::fmt;

use maxrec_formats::Program;

use crate::input::Input;

/// One program of a file.
pub(crate) struct Source<'a> {
    pub(crate) input: &'a Input,
    pub(crate) program: Program,
    /// The inputs that have been read with this program, and the share of its own.
    pub(crate) progress: f64,
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)?;
        self.program.name.as_ref().map_or(Ok(()), |name| write!(f, "#{name}"))
    }
}
