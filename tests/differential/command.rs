//! What `cargo xtask differential` runs, once it has found the Vulkan tools.

#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a command")]

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use maxrec::Profile;
use maxrec_isa::Opcode;
use maxrec_tests::random::{Program, Tally, check, compare_emulation, geometry_pipeline, shrink};
use maxrec_vulkan::{Runner, Settings};

/// Compares the interpreter with the translator on random programs
#[derive(Parser)]
#[command(bin_name = "cargo xtask differential")]
struct Arguments {
    /// What draws the programs
    #[arg(long, value_enum, default_value_t = Generator::Table)]
    generator: Generator,
    /// How many programs to run
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    programs: u64,
    /// The seed that all programs derive from
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The number of the first program
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u64,
    /// Run only the programs that are built around this family, such as F2I
    #[arg(long, value_name = "FAMILY", value_parser = family, conflicts_with = "generator")]
    around: Option<Opcode>,
    /// Stop after this many failures
    #[arg(long, value_name = "N", default_value_t = 10)]
    failures: u64,
    /// Pass every module to spirv-val, and run under the validation layers
    #[arg(long)]
    validate: bool,
    /// The folder for the shrunk cases and their assembly
    #[arg(long, value_name = "DIR", default_value = "target/differential")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Generator {
    /// Every encoding of the instruction table, with random modifiers and edge values
    Table,
    /// Pointers, handles and jump tables in the style of NVIDIA's compiler, with and without tracing
    Nvidia,
    /// Pipelines with a geometry program, emulated and on the device's own stages
    Geometry,
}

fn family(name: &str) -> Result<Opcode, &'static str> {
    let mut subjects = (0..Program::round()).map(Program::subject);
    subjects.find(|opcode| opcode.name().eq_ignore_ascii_case(name)).ok_or("no program is built around it")
}

fn compare_pipelines(arguments: &Arguments, mut native: Runner, mut emulating: Runner) -> Result<ExitCode> {
    let (mut failures, mut same, mut empty) = (0, 0, 0);
    for number in (arguments.first..=u64::MAX).take(arguments.programs.try_into()?) {
        let case = geometry_pipeline(arguments.seed, number);
        match compare_emulation(&case, &mut native, &mut emulating, arguments.validate) {
            Ok(true) => same += 1,
            Ok(false) => empty += 1,
            Err(difference) => {
                let path = arguments.output.join(format!("geometry-seed{}-{number}.json", arguments.seed));
                fs::create_dir_all(&arguments.output)?;
                fs::write(&path, case.to_json()?).with_context(|| format!("cannot write {}", path.display()))?;
                println!("{}: {difference}", path.display());
                failures += 1;
            }
        }
        if failures >= arguments.failures {
            break;
        }
    }
    println!("{same} the same, {empty} empty on both, {failures} failed, on {}", native.device_name());
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut settings = Settings::default();
    settings.validate = arguments.validate;
    let mut runner = Runner::new(settings.clone())?;
    if arguments.generator == Generator::Geometry {
        settings.profile = Some(Profile::moltenvk());
        return compare_pipelines(&arguments, runner, Runner::new(settings)?);
    }
    let (start, mut tally, mut failures) = (Instant::now(), Tally::default(), 0);
    let is_wanted = |&number: &u64| arguments.around.is_none_or(|family| family == Program::subject(number));
    for (done, number) in (1..=arguments.programs).zip((arguments.first..=u64::MAX).filter(is_wanted)) {
        let (program, prefix) = match arguments.generator == Generator::Nvidia {
            true => (Program::generate_nvidia(arguments.seed, number), "nvidia-"),
            false => (Program::generate(arguments.seed, number), ""),
        };
        if let Err(first) = check(&program, &mut runner, arguments.validate, &mut tally) {
            let (cause, mut failure) = (first.cause, first);
            let small = shrink(program, |candidate| {
                let result = check(candidate, &mut runner, arguments.validate, &mut Tally::default());
                result.err().filter(|other| other.cause == cause).map(|other| failure = other).is_some()
            });
            let path = arguments.output.join(format!("{prefix}seed{}-{number}.sass", arguments.seed));
            let write = || -> Result<()> {
                fs::create_dir_all(&arguments.output)?;
                fs::write(&path, small.assembly())?;
                if let Some(case) = &failure.case {
                    fs::write(path.with_extension("json"), case.to_json()?)?;
                }
                Ok(())
            };
            write().with_context(|| format!("cannot write {}", path.display()))?;
            println!("{}{}: {failure}", path.display(), if small.exact { " (exact)" } else { "" });
            failures += 1;
            if failures >= arguments.failures {
                break;
            }
        }
        if done % 1000 == 0 {
            eprintln!("{done} programs, {failures} failed, {:.0} s", start.elapsed().as_secs_f64());
        }
    }
    print!("{tally}");
    if arguments.generator == Generator::Table {
        print!("{}", tally.coverage);
    }
    println!("{failures} failed, in {:.0} s on {}", start.elapsed().as_secs_f64(), runner.device_name());
    Ok(if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
