//! Installs and runs cargo-semver-checks.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::rustdoc::Library;
use crate::process::{output, run};
use crate::workspace::{cargo, target};

const VERSION: &str = "0.51.0";
/// Optimizing the tool would take longer than all its runs.
const QUICK_BUILD: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "16"),
];
/// The changes that docs/compatibility.md allows: a lint, and the start of its finding.
const ALLOWED: [(&str, &str); 2] = [
    ("enum_no_repr_variant_discriminant_changed", "variant Op::"),
    ("enum_repr_variant_discriminant_changed", "variant Opcode::"),
];

pub(super) struct Tool(PathBuf);

impl Tool {
    pub(super) fn find_or_install() -> Result<Self> {
        let prefix = target()?.join("tools");
        let path = prefix.join("bin/cargo-semver-checks");
        let banner = output(Command::new(&path).args(["semver-checks", "--version"])).unwrap_or_default();
        if banner.split_whitespace().last() != Some(VERSION) {
            eprintln!("xtask: installing cargo-semver-checks {VERSION} in {}", prefix.display());
            let mut cargo = cargo();
            cargo.args(["install", "--quiet", "--locked", "--force", "cargo-semver-checks", "--version", VERSION]);
            run(cargo.arg("--root").arg(&prefix).envs(QUICK_BUILD))?;
        }
        Ok(Self(path))
    }

    /// The changes to a library that a minor release may not make, one to a line.
    pub(super) fn breaks(&self, old: &Library, new: &Library) -> Result<Vec<String>> {
        let name = &old.package.name;
        eprintln!("xtask: comparing {name}");
        let mut command = Command::new(&self.0);
        command.args(["semver-checks", "--color", "never", "--release-type", "minor"]);
        command.arg("--baseline-rustdoc").arg(&old.json).arg("--current-rustdoc").arg(&new.json);
        let ended = command.output().context("cannot start cargo-semver-checks")?;
        // Given rustdoc's files, the tool reads no settings for lints, so its findings are filtered here.
        let report = String::from_utf8(ended.stdout)?;
        let found = findings(&report);
        let messages = String::from_utf8_lossy(&ended.stderr);
        ensure!(ended.status.success() || !found.is_empty(), "cargo-semver-checks failed:\n{report}{messages}");
        let breaks = found.into_iter().filter(|&(lint, finding)| !is_allowed(lint, finding));
        Ok(breaks.map(|(lint, finding)| format!("{name}: {lint}: {finding}")).collect())
    }
}

/// Each failed lint of a report, with each of its findings.
fn findings(report: &str) -> Vec<(&str, &str)> {
    let sections = report.split("--- failure ").skip(1).filter_map(|section| section.split_once(':'));
    let lines = sections.flat_map(|(lint, rest)| {
        let list = rest.split_once("Failed in:\n").map_or(rest, |(_, list)| list);
        list.lines().take_while(|line| !line.is_empty()).map(move |line| (lint, line.trim()))
    });
    lines.collect()
}

fn is_allowed(lint: &str, finding: &str) -> bool {
    ALLOWED.iter().any(|&(allowed, start)| lint == allowed && finding.starts_with(start))
}
