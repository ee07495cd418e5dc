//! `cargo xtask cross`: runs the archives of other systems under emulators.

mod interrupt;
mod same_bytes;
mod system;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use zip::ZipArchive;

use self::system::Emulator;
pub(crate) use self::system::System;
use crate::c_examples::{C_FLAGS, SHADER, pkg_config};
use crate::dist::{command, dist};
use crate::process::run;
use crate::suite::WITHOUT_TOOLS;
use crate::toolchain::Toolchain;
use crate::workspace::{root, target};

/// The packages that meet the system's files, locks and console.
const TESTED_ON_WINDOWS: [&str; 4] = ["maxrec-cache", "maxrec-capi", "maxrec-cli", "maxrec-formats"];

pub(crate) fn check(systems: &[System]) -> Result<()> {
    let native = command(&Toolchain::find_or_install(None)?)?;
    for &system in if systems.is_empty() { System::value_variants() } else { systems } {
        let emulator = Emulator::prepare(system)?;
        let toolchain = Toolchain::find_or_install(Some(emulator.triple))?;
        let (archive, folder) = (dist(&toolchain)?, target()?.join("cross").join(emulator.triple));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        ZipArchive::new(File::open(&archive)?)?.extract(&folder)?;
        let unpacked = folder.join(archive.file_stem().unwrap_or_default());

        c_example(&emulator, &unpacked, &folder)?;
        let name = if system == System::Windows { "bin/maxrec.exe" } else { "bin/maxrec" };
        let emulated = || emulator.command(unpacked.join(name));
        same_bytes::check(|| Command::new(&native), emulated, &folder)?;
        interrupt::check(emulated, &folder)?;
        if system == System::Windows {
            tests(&emulator, &toolchain)?;
        }
    }
    Ok(())
}

/// Builds the archive's example with the shared library and with the static one, and runs both.
fn c_example(emulator: &Emulator, unpacked: &Path, folder: &Path) -> Result<()> {
    let shared = pkg_config(unpacked, &[])?;
    let mut archive = pkg_config(unpacked, &["--static"])?;
    archive.iter_mut().filter(|flag| *flag == "-lmaxrec").for_each(|flag| *flag = "-l:libmaxrec.a".into());
    for (flags, is_shared) in [(shared, true), (archive, false)] {
        let (mut cc, program) = (Command::new(emulator.c_compiler), folder.join("translate.exe"));
        run(cc.args(C_FLAGS).arg(unpacked.join("examples/c/translate.c")).args(flags).arg("-o").arg(&program))?;
        let mut example =
            if is_shared { emulator.command_with_library(&program, unpacked) } else { emulator.command(&program) };
        run(example.arg(root().join(SHADER)))?;
    }
    Ok(())
}

fn tests(emulator: &Emulator, toolchain: &Toolchain) -> Result<()> {
    let mut cargo = toolchain.cargo("test");
    cargo.args(["--no-fail-fast", "--tests", "--profile", "dev"]);
    cargo.args(TESTED_ON_WINDOWS.map(|name| format!("--package={name}")));
    cargo.envs(emulator.variables.clone()).env(toolchain.variable("RUNNER"), emulator.program);
    run(cargo.env(WITHOUT_TOOLS, "1"))
}
