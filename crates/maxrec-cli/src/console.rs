//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};

use crate::excerpt::Refusal;
use crate::source::Source;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const NOTE: Style = AnsiColor::Yellow.on_default();

/// Prints results and messages, and remembers whether anything failed.
#[derive(Default)]
pub(crate) struct Console {
    failures: u64,
    /// The last file that had notes, and those notes.
    noted: (PathBuf, Vec<&'static str>),
}

impl Console {
    /// Prints one line of results.
    pub(crate) fn line(&self, text: impl Display) -> io::Result<()> {
        print(format!("{}\n", plain(text)).as_bytes())
    }

    /// Prints what was inferred or assumed of a program, once for each file.
    pub(crate) fn notes(&mut self, source: &Source) {
        if self.noted.0 != source.input.path {
            self.noted = (source.input.path.clone(), Vec::new());
        }
        for &note in &source.program.notes {
            if !self.noted.1.contains(&note) {
                self.noted.1.push(note);
                message(NOTE, format_args!("{source}: {note}"));
            }
        }
    }

    /// Prints an error with its causes, and fails the command once it ends.
    pub(crate) fn error(&mut self, error: &anyhow::Error) {
        message(ERROR, format_args!("{error:#}"));
        for line in error.downcast_ref::<Refusal>().into_iter().flat_map(|refusal| &refusal.excerpt) {
            let style = if line.starts_with('>') { ERROR } else { Style::new() };
            let _ = writeln!(anstream::stderr(), "  {style}{line}{style:#}");
        }
        self.fail();
    }

    /// The value, or `None` after printing the error.
    pub(crate) fn ok<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|error| self.error(&error)).ok()
    }

    /// Fails the command once it ends.
    pub(crate) fn fail(&mut self) {
        self.failures += 1;
    }

    pub(crate) fn failures(&self) -> u64 {
        self.failures
    }

    pub(crate) fn status(&self) -> ExitCode {
        if self.failures > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Ends the process as a flag that is not understood does.
pub(crate) fn wrong_call(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// Colour shows only on a terminal.
fn message(style: Style, text: impl Display) {
    // There is nowhere left to report a failure to print a message.
    let _ = writeln!(anstream::stderr(), "{style}maxrec:{style:#} {}", plain(text));
}

/// Prints results. A reader that has left is no failure, and the work goes on so that the exit status stays true.
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => {
            result.map_err(|error| io::Error::new(error.kind(), format!("cannot write standard output: {error}")))
        }
    }
}

/// [`print()`] as a stream.
pub(crate) struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
