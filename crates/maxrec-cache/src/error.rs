//! Why a store could not be used.

use std::path::PathBuf;

/// Why a store or an emulator's cache could not be used. Each message names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system has refused to read or write the file, as on a full disk.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, #[source] std::io::Error),
    /// Another cache has the file open.
    #[error("{}: the store is open in another place", .0.display())]
    InUse(PathBuf),
    /// The file is no store, or is damaged beyond its entries.
    #[error("{}: it is no store, or is damaged: {}", .0.display(), .1)]
    Damaged(PathBuf, String),
    /// An emulator's cache could not be opened.
    #[error("{}: {}", .0.display(), .1)]
    Import(PathBuf, #[source] maxrec_formats::Error),
}
