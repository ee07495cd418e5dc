//! `cargo xtask fuzz` and `cargo xtask mutate`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::process::run;
use crate::tools::Tools;
use crate::workspace::{cargo, cases, files_in, root, target};

/// The address space of the process that mutates.
const MEMORY_BYTES: u32 = 512_000_000;
/// glslang takes far longer to start than to compile.
const FILES_FOR_A_CALL: usize = 500;

/// Runs the helper with a folder for the modules that it makes, and validates those.
fn with_modules(name: &str, arguments: impl FnOnce(&mut Command) -> &mut Command) -> Result<()> {
    let folder = target()?.join("fuzz/modules").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    run(arguments(helper()?.arg("--modules").arg(&folder)))?;
    // Each folder within is named after the command that validates its files.
    let (wrapper, mut rejected) = (Tools::find_or_install(&target()?)?.wrapper(), 0);
    for entry in fs::read_dir(&folder)?.collect::<Result<Vec<_>, _>>()? {
        let (validator, files) =
            (entry.file_name().to_string_lossy().into_owned(), Vec::from_iter(files_in(&entry.path())));
        eprintln!("xtask: giving {} files to {validator}", files.len());
        // Only spirv-val takes a whole folder. For Vulkan, glslang would link the files of one call together.
        let paths = if validator.starts_with("spirv-val") { vec![entry.path()] } else { files };
        for paths in paths.chunks(if validator.contains("vulkan") { 1 } else { FILES_FOR_A_CALL }) {
            let mut command = Command::new(&wrapper[0]);
            command.args(&wrapper[1..]).args(validator.split(' ')).args(paths).current_dir(&folder);
            let output = command.stderr(Stdio::inherit()).output()?;
            if !output.status.success() {
                rejected += 1;
                eprint!("{}", String::from_utf8_lossy(&output.stdout));
            }
        }
    }
    ensure!(rejected == 0, "the validators have rejected some of the files in {}", folder.display());
    Ok(())
}

fn helper() -> Result<Command> {
    run(cargo().args(["build", "--quiet", "--profile", "checked", "--package", "maxrec-fuzz", "--bin", "helper"]))?;
    let mut command = Command::new("prlimit");
    command.arg(format!("--as={MEMORY_BYTES}")).arg(target()?.join("checked/helper"));
    Ok(command)
}

pub(crate) fn mutate(first: u64, count: u64) -> Result<()> {
    with_modules("mutations", |helper| helper.arg("mutate").arg(cases()).args([first, count].map(|it| it.to_string())))
}

pub(crate) fn fuzz(name: &str, seconds: u32) -> Result<()> {
    let corpus: PathBuf = target()?.join("fuzz/corpus").join(name);
    run(helper()?.args(["seed", name]).arg(root().join("tests/cases")).arg(&corpus))?;
    let mut command = cargo();
    // The libraries have no unsafe code for a sanitizer to watch, and without one stable Rust will do.
    command.args(["fuzz", "run", "--sanitizer", "none", "--debug-assertions", "--features", "libfuzzer"]);
    command.args(["--fuzz-dir", "tests/fuzz", "--codegen-units", "16", name]).arg::<&Path>(&corpus);
    command.args(["--", "-timeout=5", "-rss_limit_mb=512", "-max_len=8192", &format!("-max_total_time={seconds}")]);
    run(command.env("CARGO_PROFILE_RELEASE_LTO", "off"))?;
    with_modules(name, |helper| helper.args(["replay", name]).arg(&corpus))
}
