//! The project's own commands.

#![allow(clippy::print_stderr, reason = "this is a command")]

mod bench;
mod c_examples;
mod fuzz;
mod header;
mod install;
mod interface;
mod tools;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use walkdir::WalkDir;

use tools::Tools;

/// Tells the tests to leave out whatever needs Vulkan or SPIRV-Tools.
const WITHOUT_TOOLS: &str = "MAXREC_WITHOUT_TOOLS";
/// Nearly all of a random program's time goes to lavapipe's LLVM, and these halve it.
const QUICK_LAVAPIPE: [(&str, &str); 3] =
    [("GALLIVM_PERF", "nopt"), ("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")];

/// The project's own commands
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, on lavapipe and with spirv-val, which are installed under target/ if need be
    Test {
        /// Arguments for `cargo test`, in place of `--workspace`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Compare the interpreter with the translator on random programs
    #[command(disable_help_flag = true)]
    Differential {
        /// See `cargo xtask differential --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Measure speed, size and memory; it needs valgrind
    Bench {
        /// What to measure [default: all but `check` and `store`]
        #[arg(value_enum)]
        parts: Vec<bench::Part>,
    },
    /// Run a fuzz target, and validate the modules of its corpus; it needs cargo-fuzz
    Fuzz {
        /// The name of a file in tests/fuzz/targets
        target: String,
        /// How long it runs
        #[arg(long, default_value_t = 900)]
        seconds: u32,
    },
    /// Translate mutations of the cases' programs in 512 MB, and validate some of the modules
    Mutate {
        /// The number of the first mutation
        #[arg(long, default_value_t = 0)]
        first: u64,
        /// How many there are
        #[arg(long, default_value_t = 1_000_000)]
        count: u64,
    },
    /// Write the snapshots of IR and SPIR-V anew
    Snapshots,
    /// Write the table of docs/instructions.md anew
    Coverage,
    /// Write the C header anew
    Header {
        /// Only fail if it is out of date
        #[arg(long)]
        check: bool,
    },
    /// Build the documentation, and write the listings of the Rust interfaces anew
    Interface {
        /// Only fail if they are out of date
        #[arg(long)]
        check: bool,
    },
    /// Build the C libraries, and install them with the header and the files for pkg-config and CMake
    Install {
        /// The folder that gets `include` and `lib`
        #[arg(long)]
        prefix: PathBuf,
        /// Cargo's profile
        #[arg(long, default_value = "release")]
        profile: String,
    },
    /// Build the C and C++ examples against installed libraries, and run them under valgrind
    CExamples,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test { arguments } => test(&arguments),
        Task::Differential { arguments } => differential(&arguments),
        Task::Bench { parts } => bench::main(&parts),
        Task::Fuzz { target, seconds } => fuzz::fuzz(&target, seconds),
        Task::Mutate { first, count } => fuzz::mutate(first, count),
        Task::Coverage => {
            let generator = ["--package", "maxrec-tests", "--test", "translator", "coverage::"].map(OsString::from);
            run(cargo_test(&[], &generator).env("MAXREC_WRITE_COVERAGE", "1"))
        }
        Task::Header { check } => header::update(check),
        Task::Interface { check } => interface::update(check),
        Task::Install { prefix, profile } => install::install(&prefix, &profile),
        Task::CExamples => c_examples::build_and_run(),
        Task::Snapshots => run(cargo_test(&[], &[]).env("INSTA_UPDATE", "always").env(WITHOUT_TOOLS, "1")),
    };
    result.map_or_else(
        |error| {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

fn capi() -> PathBuf {
    root().join("crates/maxrec-capi")
}

fn target() -> Result<PathBuf> {
    Ok(env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(root().join("target")), std::path::absolute)?)
}

/// Cargo's setting that gives the tools to what it runs. The compiler and the linker must keep their own libraries.
fn runner_with_tools() -> Result<String> {
    let tools = Tools::find_or_install(&target()?)?;
    Ok(format!("target.'cfg(all())'.runner = {}", serde_json::to_string(&tools.wrapper())?))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
}

/// The full set of cases if it lies beside the checkout, or else the project's own.
fn cases() -> PathBuf {
    root().join("../shared/cases").canonicalize().unwrap_or_else(|_| root().join("tests/cases"))
}

/// A program of the tests' package, with the tools.
fn test_program(name: &str) -> Result<Command> {
    let mut command = cargo();
    command.args(["run", "--quiet", "--profile", "test", "--package", "maxrec-tests", "--bin", name]);
    command.args(["--config", &runner_with_tools()?, "--"]);
    Ok(command)
}

fn differential(arguments: &[OsString]) -> Result<()> {
    let unset = QUICK_LAVAPIPE.into_iter().filter(|(name, _)| env::var_os(name).is_none());
    run(test_program("differential")?.args(arguments).envs(unset))
}

fn test(arguments: &[OsString]) -> Result<()> {
    match runner_with_tools() {
        Ok(runner) => run(&mut cargo_test(&["--config", &runner], arguments)),
        Err(error) => {
            let rest = run(cargo_test(&[], arguments).env(WITHOUT_TOOLS, "1"));
            eprintln!("\nLeft out: every run of a shader on Vulkan, and every check by spirv-val.");
            eprintln!("Why: {error:#}.\n{}", tools::advice());
            rest?;
            ensure!(env::var_os("CI").is_none_or(|value| value.is_empty()), "nothing may be left out when CI is set");
            Ok(())
        }
    }
}

fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

fn cargo_test(options: &[&str], arguments: &[OsString]) -> Command {
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]).args(options);
    command.args(arguments.is_empty().then_some("--workspace")).args(arguments);
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_owned();
    let status = command.status().with_context(|| format!("cannot start {}", program.display()))?;
    ensure!(status.success(), "{} failed ({status})", program.display());
    Ok(())
}

/// As [`run`], and gives what the command prints.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {}", program.display()))?;
    ensure!(output.status.success(), "{} failed ({})", program.display(), output.status);
    Ok(String::from_utf8(output.stdout)?)
}
