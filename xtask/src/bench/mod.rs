//! `cargo xtask bench`.

#![allow(clippy::print_stdout, reason = "the figures are the result")]

mod baseline;
mod callgrind;
mod chart;
mod drivers;
mod files;
mod gpu;
mod shapes;
mod speed;
mod table;

use std::fs;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use files::{built, full_cases, programs_in, scratch};
use wait4::Wait4;

use crate::process::run;
use crate::suite::test_program;
use crate::workspace::{cargo, cases, files_in, target};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    /// Cost, time and words for each instruction, by stage, and the chart
    Speed,
    /// The cost of an instruction as programs of several shapes grow tenfold
    Growth,
    /// Peak memory, and a folder on one core and on all
    Command,
    /// What spirv-opt still gains, in instructions and in lavapipe's time
    Modules,
    /// The time and memory of programs that are built to blow up
    Bombs,
    /// A hit beside a translation, and opening and warming up, in caches of two sizes
    Cache,
    /// Machine instructions on three GPUs' compilers; fails if they are above their baseline
    Gpu,
    /// Write that baseline anew
    StoreGpu,
    /// Whether every case compiles under the profile that each of those drivers gives, and the cost of emulation there
    Devices,
    /// Fail if the repository's shaders cost more than the baseline says
    Check,
    /// Write the baseline anew
    Store,
}

pub(crate) fn main(parts: &[Part]) -> Result<()> {
    // The peak memory of a child includes this process's own, so it is measured while that is small.
    let usual = [Part::Command, Part::Speed, Part::Growth, Part::Modules, Part::Bombs, Part::Cache, Part::Gpu];
    let command = || built("maxrec-cli", "maxrec");
    for part in if parts.is_empty() { &usual } else { parts } {
        match part {
            Part::Speed => speed::report(&command()?)?,
            Part::Growth => growth(&command()?)?,
            Part::Command => whole_command(&command()?)?,
            Part::Modules => modules()?,
            Part::Bombs => bombs(&command()?)?,
            Part::Cache => cache()?,
            Part::Devices => gpu::try_profiles()?,
            Part::Gpu | Part::StoreGpu => gpu::compare(*part == Part::StoreGpu)?,
            Part::Check | Part::Store => baseline::compare(*part == Part::Store)?,
        }
    }
    Ok(())
}

fn assembled(command: &Path, text: &str) -> Result<PathBuf> {
    let (source, program) = (scratch()?.join("shape.sass"), scratch()?.join("shape.dksh"));
    fs::write(&source, text)?;
    run(Command::new(command).arg("asm").arg(source).arg("-o").arg(&program))?;
    Ok(program)
}

fn growth(command: &Path) -> Result<()> {
    let report = |name: &str, file: &dyn Fn(bool) -> Result<PathBuf>| -> Result<()> {
        let (small, large) = (callgrind::cost(command, &[file(false)?])?, callgrind::cost(command, &[file(true)?])?);
        let sizes = [small.maxwell_instructions, large.maxwell_instructions];
        let (from, to) = (small.cpu / sizes[0], large.cpu / sizes[1]);
        println!("{name}, {sizes:.0?} instructions: each costs {from:.0}, then {to:.0}: {:.2} times", to / from);
        Ok(())
    };
    if let Some(cases) = full_cases() {
        report("scaling", &|is_large| scaling(&cases, if is_large { 50_000 } else { 500 }))?;
    }
    shapes::GROWING.into_iter().try_for_each(|(name, size, text)| {
        report(name, &|is_large| assembled(command, &text(if is_large { 10 * size } else { size })))
    })
}

fn scaling(cases: &Path, size: u32) -> Result<PathBuf> {
    let is_it = |path: &PathBuf| path.to_string_lossy().contains(&format!("scaling_{size}."));
    programs_in(&cases.join("scenes")).into_iter().find(is_it).context("the full set has no such program")
}

/// One run of `maxrec translate`.
struct Run {
    time: Duration,
    cores: f64,
    megabytes: f64,
    message: String,
}

fn translate(command: &Path, input: &Path, output: &Path, flags: &[&str]) -> Result<Run> {
    let start = Instant::now();
    let mut child = Command::new(command)
        .arg("translate")
        .arg(input)
        .arg("-o")
        .arg(output)
        .args(flags)
        .stderr(Stdio::piped())
        .spawn()?;
    let message = read_to_string(child.stderr.take().context("standard error is not piped")?)?;
    let (ended, time) = (child.wait4()?, start.elapsed());
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "maxrec crashed ({}): {message}", ended.status);
    let cores = (ended.rusage.utime + ended.rusage.stime).div_duration_f64(time);
    Ok(Run { time, cores, megabytes: ended.rusage.maxrss as f64 / 1e6, message })
}

fn whole_command(command: &Path) -> Result<()> {
    if let Some(cases) = full_cases() {
        let run = translate(command, &scaling(&cases, 50_000)?, &scratch()?.join("scaling.spv"), &[])?;
        println!("scaling_50000 peaks at {:.1} MB", run.megabytes);
    }
    let mut contents = Vec::new();
    for (name, flags) in [("one core", &["--jobs", "1"][..]), ("all cores", &[])] {
        let folder = scratch()?.join(name);
        // A run that replaces files waits for the disk.
        let _ = fs::remove_dir_all(&folder);
        let Run { time, cores, .. } = translate(command, &cases(), &folder, flags)?;
        contents.push(files_in(&folder).map(fs::read).collect::<Result<Vec<_>, _>>()?);
        println!("{} programs on {name}: {time:.0?}, with {cores:.1} cores busy", files_in(&folder).count());
    }
    ensure!(contents[0] == contents[1], "the modules depend on the number of cores");
    println!("both give the same bytes");
    Ok(())
}

fn modules() -> Result<()> {
    let mut command = test_program("modules")?;
    run(command.arg(cases().join("scenes")).env("MESA_SHADER_CACHE_DISABLE", "true"))
}

fn cache() -> Result<()> {
    run(cargo().args(["build", "--quiet", "--release", "--package", "maxrec-cache", "--example", "measure"]))?;
    let (store, scenes) = (scratch()?.join("measure.maxrec"), programs_in(&cases().join("scenes")));
    let scenes = scenes.iter().filter(|path| !path.to_string_lossy().contains("scaling_"));
    for variants in ["5000", "50000"] {
        let _ = fs::remove_file(&store);
        for task in ["fill", "hit"] {
            let mut command = Command::new(target()?.join("release/examples/measure"));
            let ended = command.args([task, variants]).arg(&store).args(scenes.clone()).spawn()?.wait4()?;
            ensure!(ended.status.success(), "the measurement failed ({})", ended.status);
            println!("  peak memory: {:.0} MB", ended.rusage.maxrss as f64 / 1e6);
        }
    }
    Ok(())
}

fn bombs(command: &Path) -> Result<()> {
    for (name, size, text) in shapes::BOMBS {
        let program = assembled(command, &text(size))?;
        let Run { time, megabytes, message, .. } = translate(command, &program, "/dev/null".as_ref(), &[])?;
        let outcome = message.lines().next().and_then(|line| line.rsplit(": ").next()).unwrap_or("translated");
        println!("{name}: {} ms, {megabytes:.0} MB: {outcome}", time.as_millis());
    }
    Ok(())
}
