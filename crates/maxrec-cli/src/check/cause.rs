//! What `check` finds, by cause. A cause holds nothing of a program's own, so there are few of them.

use maxrec::{Approximation, ApproximationKind, Error, ErrorKind, Reflection};
use serde::Serialize;

/// How much something matters, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Severity {
    /// There is no usable module.
    Failure,
    /// The picture may be visibly wrong.
    Harmful,
    /// The result is right, but costs frames.
    Slow,
    /// Results may differ in their last bits, or for unusual values.
    Slight,
    /// The file did not say something, or no public source does.
    Assumed,
}

pub(super) struct Finding {
    pub(super) severity: Severity,
    pub(super) cause: String,
    /// The whole message.
    pub(super) detail: String,
}

impl Finding {
    pub(super) fn failure(cause: impl ToString, detail: impl ToString) -> Self {
        Self { severity: Severity::Failure, cause: cause.to_string(), detail: detail.to_string() }
    }

    pub(super) fn refusal(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::UnknownWord(_) => Self::failure("unknown instruction", error),
            ErrorKind::LeavesProgram(_) => Self::failure("control leaves the program", error),
            kind => Self::failure(kind, error),
        }
    }

    pub(super) fn approximation(approximation: &Approximation) -> Self {
        let severity = match approximation.kind {
            kind if kind.is_slight() => Severity::Slight,
            ApproximationKind::UnconfirmedMeaning => Severity::Assumed,
            _ => Severity::Harmful,
        };
        let Approximation { kind, lacking, .. } = approximation;
        let cause = if lacking.is_empty() { kind.to_string() } else { format!("{kind}, for lack of {lacking}") };
        Self { severity, cause, detail: approximation.to_string() }
    }

    /// The fallbacks for what could not be traced.
    pub(super) fn fallbacks(reflection: &Reflection) -> impl Iterator<Item = Self> {
        let paths = [
            (reflection.page_table, "a pointer is not traced, and is looked up in the page table"),
            (reflection.directory, "a handle is not traced, and indexes the bindless heap"),
        ];
        let taken = paths.into_iter().filter(|(binding, _)| binding.is_some());
        taken.map(|(_, cause)| Self { severity: Severity::Slow, cause: cause.into(), detail: cause.into() })
    }

    pub(super) fn note(note: &str) -> Self {
        Self { severity: Severity::Assumed, cause: note.into(), detail: note.into() }
    }
}
