//! Compares the files that two builds of the command write.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::workspace::{cases, files_in};

/// Between them they take the folds, the fallbacks, the stored formats and both writers of text.
const CALLS: [&str; 8] = [
    "translate",
    "translate --exact --profile mobile",
    "translate --relaxed --profile minimal",
    "translate --no-tracing",
    "translate --emit record",
    "translate --emit reflection",
    "translate --emit wgsl",
    "decompile",
];

pub(super) fn check(native: impl Fn() -> Command, emulated: impl Fn() -> Command, folder: &Path) -> Result<()> {
    // The shaders of NVIDIA's compiler and emulators' caches, where they lie beside the cases.
    let field = cases().with_file_name("field");
    let inputs = Vec::from_iter([cases(), field].into_iter().filter(|path| path.exists()));
    for call in CALLS {
        let outputs = |mut command: Command| -> Result<(_, BTreeMap<PathBuf, _>)> {
            let output = tempfile::tempdir_in(folder)?;
            // Some programs are refused, and must be by both.
            let status = command.args(call.split(' ')).args(&inputs).arg("-o").arg(output.path());
            let status = status.stderr(Stdio::null()).status()?;
            let read = |file: PathBuf| Ok((file.strip_prefix(output.path())?.into(), fs::read(&file)?));
            Ok((status.code(), files_in(output.path()).map(read).collect::<Result<_>>()?))
        };
        let ((status, here), (other_status, there)) = (outputs(native())?, outputs(emulated())?);
        let differing = here.keys().chain(there.keys()).find(|name| here.get(*name) != there.get(*name));
        ensure!(differing.is_none(), "{call}: {} differs", differing.cloned().unwrap_or_default().display());
        ensure!(status == other_status, "{call}: the exit status is {other_status:?}, and {status:?} on the host");
        ensure!(!here.is_empty(), "{call}: it wrote nothing");
        eprintln!("xtask: {call}: the same {} files", here.len());
    }
    Ok(())
}
