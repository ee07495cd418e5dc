//! The systems that an x86-64 Linux host can emulate.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::process::run;
use crate::workspace::{root, target};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum System {
    /// x86-64 Windows, under wine
    Windows,
    /// 64-bit ARM Linux, under qemu-user
    Arm,
}

pub(super) struct Emulator {
    pub(super) triple: &'static str,
    pub(super) c_compiler: &'static str,
    pub(super) program: &'static str,
    pub(super) variables: Vec<(&'static str, PathBuf)>,
    /// The variable that says where shared libraries are, and the folder of the archive that has ours.
    libraries: (&'static str, &'static str),
}

impl Emulator {
    pub(super) fn prepare(system: System) -> Result<Self> {
        let wine_prefix = target()?.join("cross/wine");
        let (emulator, packages) = match system {
            System::Windows => (
                Self {
                    triple: "x86_64-pc-windows-gnu",
                    c_compiler: "x86_64-w64-mingw32-gcc",
                    program: "wine",
                    variables: vec![("WINEPREFIX", wine_prefix.clone()), ("WINEDEBUG", "-all".into())],
                    libraries: ("WINEPATH", "bin"),
                },
                "wine wine64 gcc-mingw-w64-x86-64",
            ),
            System::Arm => (
                Self {
                    triple: "aarch64-unknown-linux-gnu",
                    c_compiler: "aarch64-linux-gnu-gcc",
                    program: "qemu-aarch64",
                    variables: vec![("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu".into())],
                    libraries: ("LD_LIBRARY_PATH", "lib"),
                },
                "qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
            ),
        };
        for tool in [emulator.program, emulator.c_compiler] {
            let found = run(Command::new(tool).arg("--version").stdout(Stdio::null()));
            found.with_context(|| format!("this needs Debian's packages {packages}"))?;
        }
        if system == System::Windows {
            emulator.complete_wine(&wine_prefix)?;
        }
        Ok(emulator)
    }

    fn complete_wine(&self, prefix: &Path) -> Result<()> {
        std::fs::create_dir_all(prefix)?;
        run(self.command("wineboot").arg("--init"))?;
        let library = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let source = root().join("xtask/src/cross/process_prng.c");
            run(Command::new(self.c_compiler).args(["-shared", "-Wall", "-Werror", "-o"]).arg(library).arg(source))?;
        }
        Ok(())
    }

    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        // A shell's background job ignores interrupts, and so would every program that it starts.
        let mut command = Command::new("env");
        command.envs(self.variables.clone()).args(["--default-signal=INT", self.program]).arg(program);
        command
    }

    /// For a program that loads the shared library of an unpacked archive.
    pub(super) fn command_with_library(&self, program: &Path, unpacked: &Path) -> Command {
        let (variable, folder) = self.libraries;
        let mut command = self.command(program);
        command.env(variable, unpacked.join(folder));
        command
    }
}
