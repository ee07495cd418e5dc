//! Unpacks Debian's packages under the target folder, which installs nothing on the system.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{output, run};
use crate::workspace::files_in;

/// Makes `root` hold what a `verb` of apt-get downloads for some packages, unless it exists.
pub(crate) fn unpack(root: &Path, suites: &[&str], verb: &[&str], packages: &[&str]) -> Result<()> {
    if root.exists() {
        return Ok(());
    }
    eprintln!("xtask: unpacking {} in {}", packages.join(", "), root.display());
    let work = root.with_extension("packages");
    download(&work, suites, verb, packages).context("this needs Debian's apt")?;
    for package in files_in(&work.join("archives")).filter(|path| path.extension().is_some_and(|it| it == "deb")) {
        run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(work.join("root")))?;
    }
    fs::rename(work.join("root"), root)?;
    Ok(fs::remove_dir_all(work)?)
}

/// Asks the system's own mirror, with lists of its own, as if nothing were installed.
fn download(work: &Path, suites: &[&str], verb: &[&str], packages: &[&str]) -> Result<()> {
    let mirrors =
        output(Command::new("apt-get").args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]))?;
    let mirror = mirrors.lines().find(|mirror| !mirror.contains("security")).context("apt has no mirror")?;
    let source =
        |suite| format!("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} {suite} main\n");
    ["lists/partial", "archives/partial"].iter().try_for_each(|folder| fs::create_dir_all(work.join(folder)))?;
    fs::write(work.join("sources"), suites.iter().map(source).collect::<String>())?;
    fs::write(work.join("status"), "")?;

    let apt = || {
        let mut command = Command::new("apt-get");
        let places = [
            ("Etc::SourceList", "sources"),
            ("Etc::SourceParts", "none"),
            ("State::Lists", "lists"),
            ("State::status", "status"),
            ("Cache", ""),
        ];
        command.args(places.map(|(name, path)| format!("-oDir::{name}={}", work.join(path).display())));
        command.args(["-qq", "--yes", "-oDebug::NoLocking=1", "-oAcquire::Languages=none"]);
        command
    };
    run(apt().arg("update"))?;
    run(apt().args(verb).args(packages).current_dir(work.join("archives")))
}
