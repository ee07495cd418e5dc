//! A package outside the workspace that uses today's libraries as a release's callers do.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::json;

use super::rustdoc::Library;
use crate::process::output;
use crate::releases::Release;
use crate::workspace::{cargo, root, target};

/// Runs the release's examples, and a program that imports every name that it exported from another crate.
/// cargo-semver-checks follows none of those, and the facade has little else.
pub(super) fn build_and_run(release: &Release, libraries: &[Library]) -> Result<()> {
    let folder = release.scratch.join("client");
    fs::create_dir_all(&folder)?;
    let (mut imports, mut programs) = (String::new(), vec![("reexports", folder.join("reexports.rs"))]);
    let mut manifest = String::from("[workspace]\n[package]\nname = 'client'\nedition = '2024'\n");
    // With the workspace's profile and lock file, most dependencies are built already.
    manifest += "[profile.dev]\ndebug = 'line-tables-only'\n";
    manifest += "[lints.rust]\ndeprecated = 'allow'\n[dependencies]\n";
    for Library { package, items, .. } in libraries {
        // JSON's strings and arrays are TOML's too. A feature that is gone fails here.
        let (path, features) = (root().join("crates").join(&package.name), Vec::from_iter(package.features.keys()));
        manifest += &format!("{} = {{ path = {}, features = {} }}\n", package.name, json!(path), json!(features));
        let foreign = items.exports().into_iter().filter(|export| export.item.is_null() && !export.is_hidden);
        imports.extend(foreign.map(|export| format!("use {} as _;\n", export.path)));
        let examples = package.targets.iter().filter(|target| target.kind == ["example"]);
        programs.extend(examples.map(|example| (&*example.name, example.src_path.clone())));
    }
    ensure!(!imports.is_empty() && programs.len() > 1, "found no exports or no examples in the release");
    for (name, path) in &programs {
        manifest += &format!("[[bin]]\nname = 'released_{name}'\npath = {}\n", json!(path));
    }
    fs::write(folder.join("reexports.rs"), format!("#![allow(unused)]\n{imports}fn main() {{}}\n"))?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

    eprintln!("xtask: importing {} names, and running {} examples", imports.lines().count(), programs.len() - 1);
    programs.iter().try_for_each(|(name, _)| {
        let mut cargo = cargo();
        cargo.args(["run", "--quiet", "--bin", &format!("released_{name}"), "--manifest-path"]);
        output(cargo.arg(folder.join("Cargo.toml")).arg("--target-dir").arg(target()?)).map(drop)
    })
}
