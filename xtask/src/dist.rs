//! `cargo xtask dist`: the archive that a C or C# project unpacks.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::artifacts::Artifacts;
use crate::install::{copy, install, place};
use crate::process::output;
use crate::toolchain::Toolchain;
use crate::workspace::{capi, cargo, dependencies, files_in, root, target};

/// Makes the archive, and gives its path. It holds one folder, of the same name.
pub(crate) fn dist(toolchain: &Toolchain) -> Result<PathBuf> {
    let name = format!("maxrec-{}-{}", env!("CARGO_PKG_VERSION"), toolchain.triple);
    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(&name);
    install(toolchain, &folder, "release")?;
    let command = command(toolchain)?;
    copy(&command, &folder.join("bin").join(command.file_name().unwrap_or_default()))?;
    for (parent, part) in [(capi(), "csharp"), (capi(), "examples"), (root().into(), "docs")] {
        for file in files_in(&parent.join(part)) {
            let path = file.strip_prefix(&parent)?;
            // dotnet leaves these two beside a project.
            if !path.iter().any(|name| name == "bin" || name == "obj") {
                copy(&file, &folder.join(path))?;
            }
        }
    }
    for name in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&root().join(name), &folder.join(name))?;
    }
    copy_licences(&toolchain.triple, &folder.join("licenses"))?;

    let archive = target()?.join("dist").join(name).with_added_extension("zip");
    place(&archive, |path| pack(staging.path(), File::create_new(path)?))?;
    Ok(archive)
}

/// Builds the command for release.
pub(crate) fn command(toolchain: &Toolchain) -> Result<PathBuf> {
    Artifacts::build(toolchain.cargo("build").args(["--release", "--package", "maxrec-cli"]), &[])?.executable()
}

/// The licences of the crates within the binaries ask that their texts go along.
fn copy_licences(triple: &str, folder: &Path) -> Result<()> {
    let mut tree = cargo();
    tree.args(["tree", "--package", "maxrec-cli", "--package", "maxrec-library", "--target", triple]);
    let tree = output(tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]))?;
    let linked = BTreeSet::from_iter(tree.lines());
    let mut list = String::new();
    for package in dependencies()? {
        let (name, version) = (&package.name, &package.version);
        // The workspace's own crates are listed with their paths, and so do not match.
        if linked.contains(format!("{name} v{version}").as_str()) {
            list += &format!("{name} {version}: {}\n", package.license.unwrap_or_default());
            for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
                let entry = entry?;
                let file = entry.file_name().to_string_lossy().to_uppercase();
                if entry.path().is_file() && ["LICENSE", "COPYING", "NOTICE"].iter().any(|it| file.contains(it)) {
                    copy(&entry.path(), &folder.join(format!("{name}-{version}")).join(entry.file_name()))?;
                }
            }
        }
    }
    Ok(fs::write(folder.join("crates.txt"), list)?)
}

fn pack(folder: &Path, archive: File) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(archive));
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let (path, options) = (entry.path(), SimpleFileOptions::default());
        let name = path.strip_prefix(folder).map_err(io::Error::other)?;
        if entry.path_is_symlink() {
            zip.add_symlink_from_path(name, path.read_link()?, options)?;
        } else if path.is_file() {
            let is_program = name.parent().is_some_and(|parent| parent.ends_with("bin"));
            zip.start_file_from_path(name, options.unix_permissions(if is_program { 0o755 } else { 0o644 }))?;
            io::copy(&mut File::open(path)?, &mut zip)?;
        }
    }
    zip.finish()?.into_inner()?.sync_all()
}
