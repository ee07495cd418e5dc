//! Finds or installs a Rust toolchain that builds for a target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::conda;
use crate::process::output;
use crate::workspace::{cargo, root, target};

/// The cross linkers that rustc does not choose by itself.
const LINKERS: [(&str, &str); 1] = [("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc")];

pub(crate) struct Toolchain {
    pub(crate) triple: String,
    is_host: bool,
    /// A compiler with the source of the standard library, if the usual one has no library for the target.
    from_source: Option<PathBuf>,
}

impl Toolchain {
    /// Without a triple, it is the host's.
    pub(crate) fn find_or_install(triple: Option<&str>) -> Result<Self> {
        let host = rustc(&["--print", "host-tuple"])?;
        let triple = triple.unwrap_or(&host).to_owned();
        let library =
            rustc(&["--print", "target-libdir", "--target", &triple]).context("rustc knows no such target")?;
        let from_source = (!Path::new(&library).exists()).then(|| with_source(&host)).transpose()?;
        Ok(Self { is_host: triple == host, triple, from_source })
    }

    /// One of Cargo's commands, for the target.
    pub(crate) fn cargo(&self, verb: &str) -> Command {
        let mut command = match &self.from_source {
            Some(prefix) => {
                let mut command = Command::new(prefix.join("bin/cargo"));
                command.current_dir(root()).env("RUSTC", prefix.join("bin/rustc")).env("RUSTC_BOOTSTRAP", "1");
                // rustc takes its sysroot from the driver that it loads, and `cargo run` has put rustup's on this path.
                command.env_remove("LD_LIBRARY_PATH");
                // What another compiler has built is built again, so this one has a folder of its own.
                command.env("CARGO_TARGET_DIR", prefix.with_file_name("build")).arg("-Zbuild-std");
                command
            }
            None => cargo(),
        };
        command.args([verb, "--locked"]);
        if !self.is_host {
            command.args(["--target", &self.triple]);
            if let Some((_, linker)) = LINKERS.iter().find(|(triple, _)| *triple == self.triple) {
                let variable = self.variable("LINKER");
                command.env(&variable, env::var_os(&variable).unwrap_or(linker.into()));
            }
        }
        command
    }

    /// The name of one of Cargo's settings for the target.
    pub(crate) fn variable(&self, setting: &str) -> String {
        format!("CARGO_TARGET_{}_{setting}", self.triple.replace('-', "_").to_uppercase())
    }
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Ok(output(Command::new("rustc").args(arguments).current_dir(root()))?.trim().into())
}

fn with_source(host: &str) -> Result<PathBuf> {
    let prefix = target()?.join("cross/rust");
    if !prefix.join("lib/rustlib/src").exists() {
        eprintln!("xtask: Rust has no standard library for the target; installing its source in {}", prefix.display());
        let packages = ["rust", "rust-src", &format!("rust-std-{host}")];
        let [rust, source, library] = packages.map(|name| format!("{name}={}", env!("CARGO_PKG_RUST_VERSION")));
        // Its dependencies are a C toolchain, and the system's is wanted.
        conda::install(&prefix, &["--no-deps", &rust, &source, &library]).context("try `rustup target add`")?;
    }
    Ok(prefix)
}
