//! Why a case did not run.

use ash::vk;
use maxrec::{Approximation, ErrorKind, Stage};

/// Why a device did not open, or a case did not run or pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The loader, a suitable device or the validation layer is missing.
    #[error("{0}")]
    Unavailable(String),
    /// The case is not valid.
    #[error(transparent)]
    Case(#[from] maxrec_cases::Error),
    /// A program could not be translated.
    #[error("{stage} program: {error}")]
    #[non_exhaustive]
    Translation {
        /// The program's stage.
        stage: Stage,
        /// The translator's error.
        error: maxrec::Error,
    },
    /// The device lacks what is named here, and the case needs it.
    #[error("the host lacks {0}")]
    Lacks(String),
    /// What a reflection asks for cannot be made from the case's state.
    #[error("{0}")]
    Binding(String),
    /// The outcome is not what the case expects.
    #[error(transparent)]
    Mismatch(#[from] maxrec_cases::Mismatch),
    /// The outcome is not what the case expects, and a translation said that the host has no exact way.
    #[error("{0}; {1}")]
    Inexact(Approximation, maxrec_cases::Mismatch),
    /// The validation layers reported errors, of which this is the first.
    #[error("validation: {0}")]
    Validation(String),
    /// A Vulkan call failed, or the device did not finish.
    #[error("Vulkan: {0}")]
    Driver(String),
}

impl Error {
    /// Whether the cause is a feature that the host lacks, so that the case is skipped and has not failed.
    pub fn is_skip(&self) -> bool {
        match self {
            Self::Translation { error, .. } => {
                matches!(error.kind(), ErrorKind::MissingFeature(_) | ErrorKind::NotPortable(_))
            }
            other => matches!(other, Self::Lacks(_) | Self::Inexact(..)),
        }
    }
}

impl From<maxrec_pipeline::Error> for Error {
    fn from(error: maxrec_pipeline::Error) -> Self {
        match error {
            maxrec_pipeline::Error::Translation { stage, error, .. } => Self::Translation { stage, error },
            maxrec_pipeline::Error::Limit { what, needed, most, .. } => {
                Self::Lacks(format!("room for {needed} {what}: it has {most}"))
            }
            other => Self::Binding(other.to_string()),
        }
    }
}

/// A failed Vulkan call. It is not a `From`, which would put ash in the public interface.
pub(crate) fn driver(result: vk::Result) -> Error {
    Error::Driver(format!("a call returned {result:?}"))
}

/// Skips the case unless the host has something.
pub(crate) fn host_has(present: bool, what: impl ToString) -> Result<(), Error> {
    if present { Ok(()) } else { Err(Error::Lacks(what.to_string())) }
}
