//! Why registers describe no draw.

/// Why registers describe no draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tessellator's mode, which is given, has a reserved field.
    #[error("the tessellation mode {0:#x} is reserved")]
    TessellationMode(u32),
}
