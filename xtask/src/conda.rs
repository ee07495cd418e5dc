//! Installs programs from conda-forge.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::run;

/// Makes `prefix`, which lies in the target folder, hold just some packages.
pub(crate) fn install(prefix: &Path, packages: &[&str]) -> Result<()> {
    if prefix.exists() {
        fs::remove_dir_all(prefix).with_context(|| format!("cannot clear {}", prefix.display()))?;
    }
    let mut command = Command::new("micromamba");
    command.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    run(command
        .arg("--root-prefix")
        .arg(prefix.with_file_name("micromamba"))
        .arg("--prefix")
        .arg(prefix)
        .args(packages))
}
