//! How a test says that it left something out, or failed.

use std::env;
use std::fmt::Display;
use std::io::{self, Write};

pub(crate) fn available<T, E: Display>(what: &str, probe: impl FnOnce() -> Result<T, E>) -> Option<T> {
    // xtask sets this, and says itself what was left out.
    if env::var_os("MAXREC_WITHOUT_TOOLS").is_some() {
        return None;
    }
    let left_out = |reason| {
        let text = format!("left out {what} ({reason}); `cargo xtask test` provides the tools");
        assert!(env::var_os("CI").is_none_or(|value| value.is_empty()), "{text}");
        notice(text);
    };
    probe().map_err(left_out).ok()
}

/// Prints a line that the test harness does not hide.
pub fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}

#[track_caller]
pub(crate) fn passed<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
