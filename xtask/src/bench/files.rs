//! The programs that are measured, their inputs, and a folder for what they write.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::run;
use crate::workspace::{cargo, cases, files_in, root, target};

pub(super) fn built(package: &str, program: &str) -> Result<PathBuf> {
    run(cargo().args(["build", "--quiet", "--release", "--package", package]))?;
    Ok(target()?.join("release").join(program))
}

pub(super) fn scratch() -> Result<PathBuf> {
    let folder = target()?.join("bench");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub(super) fn full_cases() -> Option<PathBuf> {
    Some(cases()).filter(|cases| !cases.starts_with(root()))
}

pub(super) fn programs_in(folder: &Path) -> Vec<PathBuf> {
    files_in(folder).filter(|path| path.extension() == Some(OsStr::new("dksh"))).collect()
}
