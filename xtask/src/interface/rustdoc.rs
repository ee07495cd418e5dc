//! rustdoc's JSON description of each library of a workspace.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::items::Items;
use crate::process::{cargo_in, run};
use crate::workspace::{Package, packages};

/// cargo-semver-checks tells an item that was hidden or made private from one that was removed.
pub(super) const FLAGS: &str =
    "-Z unstable-options --output-format json --document-private-items --document-hidden-items --cap-lints allow";

pub(super) struct Library {
    pub(super) package: Package,
    pub(super) json: PathBuf,
    pub(super) items: Items,
}

/// Describes the published Rust libraries, with all their features.
pub(super) fn libraries(workspace: &Path, target: &Path) -> Result<Vec<Library>> {
    let mut packages = packages(workspace)?;
    packages.retain(|package| package.publish.is_none() && package.targets.iter().any(|it| it.kind == ["lib"]));
    let mut cargo = cargo_in(workspace);
    cargo.args(["doc", "--quiet", "--locked", "--lib", "--no-deps", "--all-features", "--target-dir"]).arg(target);
    cargo.args(packages.iter().flat_map(|package| ["--package", &package.name]));
    // The format is unstable, but the toolchain is pinned.
    run(cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", FLAGS))?;
    let library = |package: Package| {
        let json = target.join(format!("doc/{}.json", package.name.replace('-', "_")));
        Ok(Library { package, items: Items::read(&json)?, json })
    };
    packages.into_iter().map(library).collect()
}
