//! The checks of a module. Its IR has been verified already.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result};
use maxrec::{Features, Profile, Translation};

use super::cause::Finding;

const SPIRV_VAL: &str = "spirv-val";

pub(super) fn expect_spirv_val() -> Result<()> {
    Command::new(SPIRV_VAL).arg("--version").output().map(drop).context("cannot start spirv-val")
}

pub(super) fn module(translation: &Translation, profile: &Profile, with_spirv_val: bool) -> Result<(), Finding> {
    let Translation { words, reflection, .. } = translation;
    let missing = maxrec::missing(words, profile);
    if missing.as_ref().is_none_or(|missing| !missing.is_empty()) {
        return Err(Finding::failure("the module does not keep to the profile", format!("it declares {missing:?}")));
    }
    if profile.portable {
        maxrec::naga::check(words, reflection)
            .map_err(|error| Finding::failure("naga does not take the module", error))?;
    }
    match with_spirv_val.then(|| spirv_val(translation, profile)) {
        Some(Err(error)) => Err(Finding::failure("spirv-val cannot be run", error)),
        Some(Ok(Output { status, stderr, .. })) if !status.success() => {
            Err(Finding::failure("spirv-val rejects the module", String::from_utf8_lossy(&stderr).trim_end()))
        }
        _ => Ok(()),
    }
}

fn spirv_val(translation: &Translation, profile: &Profile) -> io::Result<Output> {
    let is_scalar = translation.reflection.info.features.contains(Features::SCALAR_LAYOUT);
    let mut command = Command::new(SPIRV_VAL);
    command
        .args(["--target-env", profile.spirv.target_environment()])
        .args(is_scalar.then_some("--scalar-block-layout"));
    let mut child = command.arg("-").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let bytes: Vec<_> = translation.words.iter().flat_map(|word| word.to_le_bytes()).collect();
    // It reads all of its input before it prints anything.
    let written = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(&bytes));
    child.wait_with_output().and_then(|output| written.map(|()| output))
}
