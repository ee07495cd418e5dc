//! Builds the C and C++ examples as their users would, and runs them under valgrind.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{output, run};
use crate::workspace::{capi, root, target};

const C_FLAGS: [&str; 7] = ["-std=c99", "-g", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"];
const VALGRIND: [&str; 4] = ["--quiet", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=all"];
const SHADER: &str = "tests/cases/scenes/pbr_shadows.frag.dksh";

/// The C code of the manual, with what it takes for granted.
fn manuals_example() -> Result<String> {
    let manual = fs::read_to_string(root().join("docs/c-interface.md"))?;
    let (code, _) =
        manual.split_once("```c\n").and_then(|(_, rest)| rest.split_once("```")).context("the manual has no C")?;
    Ok(format!(
        "#include <maxrec.h>
        #define TRY(call) if (call) return
        size_t read_code(void *, uint32_t, uint8_t *, size_t);
        void create_shader_module(const uint32_t *, size_t);
        void example(void *gpu) {{\n{code}}}\n"
    ))
}

pub(crate) fn build_and_run() -> Result<()> {
    let (sources, folder) = (capi().join("examples"), target()?.join("c-examples"));
    let prefix = folder.join("prefix");
    crate::install::install(&prefix, "dev")?;

    let mut pkg_config = Command::new("pkg-config");
    pkg_config.args(["--cflags", "--libs", "maxrec"]).env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    let mut cc = Command::new("cc");
    cc.args(C_FLAGS).arg(sources.join("c/translate.c")).arg("-o").arg(folder.join("translate"));
    let flags = output(&mut pkg_config)?;
    run(cc.args(flags.split_whitespace()))?;
    fs::write(folder.join("manual.c"), manuals_example()?)?;
    run(Command::new("cc")
        .args(C_FLAGS)
        .arg("-fsyntax-only")
        .arg(folder.join("manual.c"))
        .args(flags.split_whitespace()))?;

    let build = folder.join("cmake");
    let mut cmake = Command::new("cmake");
    run(cmake.arg("-S").arg(sources.join("cpp")).arg("-B").arg(&build).env("CMAKE_PREFIX_PATH", &prefix))?;
    run(Command::new("cmake").arg("--build").arg(&build))?;

    let mut shared = Command::new("valgrind");
    shared.args(VALGRIND).arg(folder.join("translate")).arg(root().join(SHADER));
    run(shared.env("LD_LIBRARY_PATH", prefix.join("lib")))?;
    run(Command::new("valgrind").args(VALGRIND).arg(build.join("cache")))
}
