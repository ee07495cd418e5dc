//! The releases whose callers must keep working, and their sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::process::run;
use crate::workspace::{root, target};

/// Each release's version and commit.
const RELEASES: [(&str, &str); 1] = [("0.1.0", "399daba9245affc945278b8c0cc206df2697738f")];

pub(crate) struct Release {
    pub(crate) version: &'static str,
    /// Its files, as they were committed.
    pub(crate) source: PathBuf,
    /// For what is built from them.
    pub(crate) scratch: PathBuf,
}

/// The releases that git has or can fetch. A warning names each other one, and the `check` that is left out for it.
pub(crate) fn available(check: &str) -> Result<Vec<Release>> {
    let mut releases = Vec::new();
    for (version, commit) in RELEASES {
        let scratch = target()?.join("releases").join(commit);
        let source = scratch.join("source");
        if !source.exists() {
            if !has_or_fetches(commit) {
                eprintln!("\nWARNING: LEFT OUT: {check} of release {version}.");
                eprintln!("This checkout lacks commit {commit}, and cannot fetch it from `origin`.\n");
                continue;
            }
            extract(commit, &scratch, &source)?;
        }
        releases.push(Release { version, source, scratch });
    }
    Ok(releases)
}

fn git() -> Command {
    let mut command = Command::new("git");
    // An unpacked archive may lie within another project's repository.
    command.arg("--git-dir").arg(root().join(".git")).env("GIT_TERMINAL_PROMPT", "0");
    command
}

fn has_or_fetches(commit: &str) -> bool {
    run(git().args(["cat-file", "-e", commit]).stderr(Stdio::null())).is_ok()
        || run(git().args(["fetch", "--quiet", "--no-tags", "origin", commit])).is_ok()
}

/// `source` appears only when it is whole.
fn extract(commit: &str, scratch: &Path, source: &Path) -> Result<()> {
    let (archive, partial) = (scratch.join("source.tar"), scratch.join("partial"));
    fs::create_dir_all(&partial)?;
    run(git().args(["archive", commit, "--output"]).arg(&archive))?;
    run(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(&partial))?;
    fs::remove_file(archive)?;
    Ok(fs::rename(partial, source)?)
}
