//! Runs the tests that need other drivers and compilers: SwiftShader, spirv-cross, Tint and wgpu.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::process::run;
use crate::suite::tests_with_tools;
use crate::workspace::{root, target};
use crate::{conda, debian};

/// The oldest Debian that has both, so that they run on any system's C library.
const SUITE: &str = "bookworm";

pub(crate) fn test() -> Result<()> {
    let (packages, deno) = (target()?.join("portability"), target()?.join("deno"));
    debian::unpack(&packages, &[SUITE], &["download"], &["chromium-common", "spirv-cross"])?;
    if !deno.join("bin/deno").exists() {
        conda::install(&deno, &["deno=2.8"])?;
    }
    let (deno, cache) = (deno.join("bin/deno"), deno.join("cache"));
    for check in ["lint", "check"] {
        run(Command::new(&deno).arg(check).arg(root().join("tests/corpus/compile_wgsl.ts")).env("DENO_DIR", &cache))?;
    }
    let arguments = ["--workspace", "--test", "corpus", "--", "--ignored"].map(OsString::from);
    run(tests_with_tools(&arguments)?.envs([
        ("MAXREC_SWIFTSHADER", packages.join("usr/lib/chromium/libvk_swiftshader.so")),
        ("MAXREC_SPIRV_CROSS", packages.join("usr/bin/spirv-cross")),
        ("MAXREC_DENO", deno),
        ("DENO_DIR", cache),
    ]))
}
