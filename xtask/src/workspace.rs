//! The workspace's folders and packages.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::process::{cargo_in, output};

pub(crate) const CAPI: &str = "crates/maxrec-capi";

pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

pub(crate) fn cargo() -> Command {
    cargo_in(root())
}

pub(crate) fn capi() -> PathBuf {
    root().join(CAPI)
}

pub(crate) fn target() -> Result<PathBuf> {
    Ok(env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(root().join("target")), std::path::absolute)?)
}

/// The full set of cases if it lies beside the checkout, or else the project's own.
pub(crate) fn cases() -> PathBuf {
    root().join("../shared/cases").canonicalize().unwrap_or_else(|_| root().join("tests/cases"))
}

pub(crate) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
}

/// What `cargo metadata` says of a package.
#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) license: Option<String>,
    pub(crate) manifest_path: PathBuf,
    /// The registries that may take it, unless all may.
    pub(crate) publish: Option<Vec<String>>,
    pub(crate) features: BTreeMap<String, Vec<String>>,
    pub(crate) targets: Vec<Target>,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) kind: Vec<String>,
    pub(crate) src_path: PathBuf,
}

/// The packages of the workspace in a folder.
pub(crate) fn packages(folder: &Path) -> Result<Vec<Package>> {
    metadata(cargo_in(folder).args(["metadata", "--no-deps"]))
}

/// This workspace's packages, and all that they depend on.
pub(crate) fn dependencies() -> Result<Vec<Package>> {
    metadata(cargo().args(["metadata", "--locked"]))
}

fn metadata(command: &mut Command) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let text = output(command.args(["--format-version", "1"]))?;
    Ok(serde_json::from_str::<Metadata>(&text)?.packages)
}
