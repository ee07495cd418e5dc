//! rustdoc's JSON description of each library of a workspace.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{cargo_in, run};
use crate::workspace::{Package, packages};

/// cargo-semver-checks tells an item that was hidden or made private from one that was removed.
const FLAGS: &str =
    "-Z unstable-options --output-format json --document-private-items --document-hidden-items --cap-lints allow";

pub(super) struct Library {
    pub(super) package: Package,
    pub(super) json: PathBuf,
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
    let library =
        |package: Package| Library { json: target.join(format!("doc/{}.json", crate_name(&package))), package };
    Ok(packages.into_iter().map(library).collect())
}

fn crate_name(package: &Package) -> String {
    package.name.replace('-', "_")
}

impl Library {
    /// The path of each documented name that a `pub use` exports.
    pub(super) fn reexports(&self) -> Result<Vec<String>> {
        let json: Value = serde_json::from_slice(&fs::read(&self.json)?)?;
        let item = |id: &Value| &json["index"][id.to_string()];
        let (mut modules, mut paths) = (vec![(crate_name(&self.package), item(&json["root"]))], Vec::new());
        while let Some((path, module)) = modules.pop() {
            let members = module["inner"]["module"]["items"].as_array().context("rustdoc's format has changed")?;
            for member in members.iter().map(item) {
                if member["visibility"] != "public" || member["attrs"].to_string().contains("doc(hidden)") {
                    continue;
                }
                let (import, is_module) = (&member["inner"]["use"], member["inner"]["module"].is_object());
                if let Some(name) = import["name"].as_str().filter(|_| import["is_glob"] == false) {
                    paths.push(format!("{path}::{name}"));
                } else if let Some(name) = member["name"].as_str().filter(|_| is_module) {
                    modules.push((format!("{path}::{name}"), member));
                }
            }
        }
        Ok(paths)
    }
}
