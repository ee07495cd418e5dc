//! Text as people save it, for maxrec's own crates.

use std::borrow::Cow;

/// Decodes UTF-8, or the UTF-16 with a byte-order mark that PowerShell writes.
///
/// # Errors
///
/// It is neither.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, ..) => Err(NotText { line: text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1 }),
    }
}

/// The error of [`decode`].
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {}", Self::REASON)]
pub struct NotText {
    /// The first line that cannot be decoded.
    pub line: usize,
}

impl NotText {
    /// The message without its place.
    pub const REASON: &str = "not UTF-8 text, nor UTF-16 with a byte-order mark";
}

/// An error of parsing `json`, with a message that names a comment or a trailing comma if that is the cause.
pub fn name_json_mistake(json: &str, error: serde_json::Error) -> serde_json::Error {
    // A missing field may have been met before the mistake.
    let error = serde_json::from_str::<serde::de::IgnoredAny>(json).err().unwrap_or(error);
    let (line, column) = (error.line(), error.column());
    let start: usize = json.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let Some((before, rest)) = json.split_at_checked(start + column.saturating_sub(1)).filter(|_| error.is_syntax())
    else {
        return error;
    };
    let mistake = if ["//", "/*", "#"].iter().any(|start| rest.starts_with(start)) {
        "a comment"
    } else if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        "a trailing comma"
    } else {
        return error;
    };
    serde::de::Error::custom(format_args!("JSON does not allow {mistake} at line {line} column {column}"))
}
