//! Interrupts the command while it replaces a file. Wine turns SIGINT into Ctrl-C.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::c_examples::SHADER;
use crate::process::run;
use crate::workspace::{files_in, root};

const TRIALS: usize = 10;
/// A command line of Windows holds 32,767 characters.
const REPEATS: usize = 10_000;

pub(super) fn check(maxrec: impl Fn() -> Command, folder: &Path) -> Result<()> {
    fs::copy(root().join(SHADER), folder.join("a"))?;
    run(maxrec().current_dir(folder).args(["translate", "a", "-o", "whole.spv"]))?;
    for _ in 0..TRIALS {
        let output = tempfile::tempdir_in(folder)?;
        let (mut command, module) = (maxrec(), output.path().join("a.spv"));
        command
            .current_dir(folder)
            .arg("translate")
            .args(std::iter::repeat_n("a", REPEATS))
            .arg("-o")
            .arg(output.path());
        let mut child = command.spawn()?;
        while !module.exists() && child.try_wait()?.is_none() {
            std::thread::yield_now();
        }
        run(Command::new("kill").args(["-INT", &child.id().to_string()]))?;
        ensure!(!child.wait()?.success(), "the command took no notice of an interrupt");
        ensure!(files_in(output.path()).count() == 1, "an interrupt left a temporary file");
        ensure!(fs::read(module)? == fs::read(folder.join("whole.spv"))?, "an interrupt left half a file");
    }
    eprintln!("xtask: {TRIALS} interrupts left only whole files");
    Ok(())
}
