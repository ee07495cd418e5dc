//! Builds with Cargo, and finds the files that it made.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// The parts of Cargo's messages that matter here.
#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    rendered: Option<String>,
}

/// What a build gave for its last target.
pub(crate) struct Artifacts {
    pub(crate) files: Vec<PathBuf>,
    executable: Option<PathBuf>,
    notes: Vec<Diagnostic>,
}

impl Artifacts {
    /// `for_rustc` are flags for `cargo rustc` to pass on.
    pub(crate) fn build(cargo: &mut Command, for_rustc: &[&str]) -> Result<Self> {
        cargo.args(["--message-format", "json", "--"]).args(for_rustc);
        let result = cargo.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
        let mut artifacts = Self { files: Vec::new(), executable: None, notes: Vec::new() };
        for message in serde_json::Deserializer::from_slice(&result.stdout).into_iter::<Message>() {
            let Message { filenames, executable, message } = message?;
            artifacts.notes.extend(message);
            if !filenames.is_empty() {
                (artifacts.files, artifacts.executable) = (filenames, executable);
            }
        }
        let errors = artifacts.notes.iter().filter_map(|note| note.rendered.as_deref());
        ensure!(result.status.success(), "cargo failed\n{}", String::from_iter(errors));
        Ok(artifacts)
    }

    pub(crate) fn executable(self) -> Result<PathBuf> {
        self.executable.context("cargo made no program")
    }

    /// The rest of the compiler's note that starts so.
    pub(crate) fn note(&self, start: &str) -> Result<&str> {
        let mut found = self.notes.iter().filter_map(|note| note.message.strip_prefix(start));
        found.next().with_context(|| format!("rustc did not print `{start}`"))
    }
}
