//! What can be wrong with a case.

/// Why a case could not be read, or is not valid.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its file could not be read.
    #[error(transparent)]
    File(#[from] maxrec_formats::Error),
    /// The text is not JSON of the format's shape. The message gives the line and the column.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// The text is JSON, but of something else.
    #[error("not a case: it has no programs, dispatch or draw")]
    Foreign,
    /// A value is impossible, contradicts another or is past a limit.
    #[error("{place}: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// The JSON path of the value, such as `textures[1].levels[0]`.
        #[doc(alias = "path")]
        place: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn invalid(place: impl ToString, reason: impl ToString) -> Self {
        Self::Invalid { place: place.to_string(), reason: reason.to_string() }
    }
}
