//! Makes a module of a program's GLSL.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use maxrec::glsl::{Settings, Target, extension};
use maxrec::{Translation, Translator};

/// Replaces a translation's module by what glslang makes of the same program, decompiled.
pub(super) fn recompile(translation: &mut Translation) -> Result<()> {
    let record = &translation.record;
    let shader = Translator::new().decompile(
        record.request(),
        &record.guest(),
        record.profile(),
        &Settings::new(Target::Vulkan),
    )?;
    let folder = tempfile::tempdir()?;
    let source = format!("shader.{}", extension(shader.reflection.stage));
    fs::write(folder.path().join(&source), shader.text)?;

    let mut command = Command::new("glslangValidator");
    command.args(["--quiet", "--target-env", "vulkan1.1", "-o", "shader.spv", &source]).current_dir(&folder);
    let output = command.output().context("cannot start glslangValidator")?;
    ensure!(output.status.success(), "glslang refuses the text: {}", String::from_utf8_lossy(&output.stdout).trim());
    translation.words =
        fs::read(folder.path().join("shader.spv"))?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    translation.reflection = shader.reflection;
    Ok(())
}
