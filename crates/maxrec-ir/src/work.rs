//! The bound on a translation's work, and so on its time and memory.

use maxrec_interface::{Error, ErrorKind, Limit};

/// The steps that a translation may still take. Each value of its function counts as one too.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    limit: u32,
    left: usize,
}

impl Default for Work {
    fn default() -> Self {
        Self::new(u32::MAX)
    }
}

impl Work {
    /// Allows so many steps.
    pub fn new(limit: u32) -> Self {
        Self { limit, left: limit as usize }
    }

    /// Counts steps that make no value.
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps);
    }

    /// Checks that so many `more` steps are allowed.
    ///
    /// # Errors
    ///
    /// [`Limit::Work`], at `address`.
    #[inline]
    pub fn allows(&self, more: usize, address: u32) -> Result<(), Error> {
        if more <= self.left { Ok(()) } else { Err(self.exceeded(address)) }
    }

    #[cold]
    #[inline(never)]
    fn exceeded(&self, address: u32) -> Error {
        Error::at(address, ErrorKind::Limit(Limit::Work, self.limit))
    }
}
