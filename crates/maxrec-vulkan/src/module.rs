//! What a pipeline is made of.

use maxrec::{Reflection, Translation};

/// A SPIR-V module and how to bind it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Module<'a> {
    /// The module.
    pub words: &'a [u32],
    /// Its reflection.
    pub reflection: &'a Reflection,
}

impl<'a> Module<'a> {
    /// A module that need not come from a translation.
    pub const fn new(words: &'a [u32], reflection: &'a Reflection) -> Self {
        Self { words, reflection }
    }
}

impl<'a> From<&'a Translation> for Module<'a> {
    fn from(translation: &'a Translation) -> Self {
        Self { words: &translation.words, reflection: &translation.reflection }
    }
}
