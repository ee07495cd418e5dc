//! Builds the C and C++ examples as their users would, and runs them under valgrind.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::install::install;
use crate::process::{output, run};
use crate::toolchain::Toolchain;
use crate::workspace::{CAPI, root, target};
use crate::{csharp_example, releases};

pub(crate) const C_FLAGS: [&str; 7] = ["-std=c99", "-g", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"];
const VALGRIND: [&str; 4] = ["--quiet", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=all"];
pub(crate) const SHADER: &str = "tests/cases/scenes/pbr_shadows.frag.dksh";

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
    let folder = target()?.join("c-examples");
    let prefix = folder.join("prefix");
    let toolchain = Toolchain::find_or_install(None)?;
    install(&toolchain, &prefix, "dev")?;
    fs::write(folder.join("manual.c"), manuals_example()?)?;
    run(cc(&folder.join("manual.c"), &prefix)?.arg("-fsyntax-only"))?;
    examples(root(), &prefix, &folder)?;
    csharp_example::build_and_run(&prefix.join("lib"), SHADER)?;

    for release in releases::available("the C and C++ examples")? {
        eprintln!("xtask: the examples of release {}, with today's header", release.version);
        examples(&release.source, &prefix, &release.scratch.join("new-header"))?;
        // A program that is not compiled again has the old header's layouts and constants.
        eprintln!("xtask: the examples of release {}, with its own header", release.version);
        let (folder, header) = (release.scratch.join("old-header"), "include/maxrec.h");
        let prefix = folder.join("prefix");
        install(&toolchain, &prefix, "dev")?;
        fs::copy(release.source.join(CAPI).join(header), prefix.join(header))?;
        examples(&release.source, &prefix, &folder)?;
    }
    Ok(())
}

/// The compiler's flags for what is installed in `prefix`.
pub(crate) fn pkg_config(prefix: &Path, options: &[&str]) -> Result<Vec<String>> {
    let mut command = Command::new("pkg-config");
    command.args(["--cflags", "--libs", "maxrec"]).args(options).env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
    Ok(output(&mut command)?.split_whitespace().map(Into::into).collect())
}

fn cc(source: &Path, prefix: &Path) -> Result<Command> {
    let mut cc = Command::new("cc");
    cc.args(C_FLAGS).arg(source).args(pkg_config(prefix, &[])?);
    Ok(cc)
}

/// Builds a checkout's examples in `folder`, against what is installed in `prefix`, and runs them.
fn examples(checkout: &Path, prefix: &Path, folder: &Path) -> Result<()> {
    let (sources, build) = (checkout.join(CAPI).join("examples"), folder.join("cmake"));
    fs::create_dir_all(folder)?;
    run(cc(&sources.join("c/translate.c"), prefix)?.arg("-o").arg(folder.join("translate")))?;
    let mut cmake = Command::new("cmake");
    run(cmake.arg("-S").arg(sources.join("cpp")).arg("-B").arg(&build).env("CMAKE_PREFIX_PATH", prefix))?;
    run(Command::new("cmake").arg("--build").arg(&build))?;

    let mut shared = Command::new("valgrind");
    shared.args(VALGRIND).arg(folder.join("translate")).arg(checkout.join(SHADER));
    run(shared.env("LD_LIBRARY_PATH", prefix.join("lib")))?;
    run(Command::new("valgrind").args(VALGRIND).arg(build.join("cache")))
}
