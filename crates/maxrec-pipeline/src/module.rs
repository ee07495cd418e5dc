//! One translated stage, and the digest by which equal ones are known.

use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

use maxrec::Translation;

/// A BLAKE3 hash. A guest cannot make two things have the same, so it can stand for what it was made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(f)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One translated stage. It dereferences to its [`Translation`].
#[derive(Clone, Debug)]
pub struct Module {
    translation: Translation,
    digest: OnceLock<Digest>,
}

impl Module {
    /// The digest of its words. Different records often give the same module, which a driver need compile only once.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // The alpha test changes the fragment module alone.
    /// programs[1].0.state.alpha_test = maxrec::Comparison::Less;
    /// let other = Pipeline::translate(&mut translator, &programs, Linking::Forward, &profile)?;
    /// assert_eq!(other.steps()[0].modules[0].digest(), pipeline.steps()[0].modules[0].digest());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest(blake3::hash(bytemuck::cast_slice(&self.translation.words)).into()))
    }
}

impl From<Translation> for Module {
    fn from(translation: Translation) -> Self {
        Self { translation, digest: OnceLock::new() }
    }
}

impl Deref for Module {
    type Target = Translation;

    fn deref(&self) -> &Translation {
        &self.translation
    }
}
