//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Prints results and messages, and remembers whether anything failed.
#[derive(Default)]
pub(crate) struct Console {
    failed: bool,
}

impl Console {
    /// Prints one line of results.
    pub(crate) fn line(&self, text: impl Display) -> io::Result<()> {
        print(format!("{}\n", plain(text)).as_bytes())
    }

    /// Prints a message.
    pub(crate) fn note(&self, text: impl Display) {
        // There is nowhere left to report a failure to print a message.
        let _ = writeln!(io::stderr(), "maxrec: {}", plain(text));
    }

    /// Prints an error with its causes, and fails the command once it ends.
    pub(crate) fn error(&mut self, error: &anyhow::Error) {
        self.note(format_args!("{error:#}"));
        self.fail();
    }

    /// The value, or `None` after printing the error.
    pub(crate) fn ok<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|error| self.error(&error)).ok()
    }

    /// Fails the command once it ends.
    pub(crate) fn fail(&mut self) {
        self.failed = true;
    }

    pub(crate) fn status(&self) -> ExitCode {
        if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Prints results. A reader that has left is no failure, and the work goes on so that the exit status stays true.
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Text with its control characters escaped, so that a file's name cannot break a line or a table.
pub(crate) fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        if character.is_control() { plain.extend(character.escape_default()) } else { plain.push(character) }
    }
    plain
}
