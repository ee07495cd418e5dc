//! The project's own commands.

#![allow(clippy::print_stderr, reason = "this is a command")]

mod artifacts;
mod bench;
mod c_examples;
mod conda;
mod cross;
mod csharp_example;
mod debian;
mod dist;
mod fuzz;
mod header;
mod imports;
mod install;
mod interface;
mod portability;
mod process;
mod releases;
mod suite;
mod toolchain;
mod tools;
mod workspace;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::toolchain::Toolchain;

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
    /// Run the cases on SwiftShader, and give WGSL to Tint and wgpu and modules to spirv-cross; they are installed under
    /// target/
    Portability,
    /// Compare the interpreter with the translator on random programs
    #[command(disable_help_flag = true)]
    Differential {
        /// See `cargo xtask differential --help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Measure speed, size and memory; it needs valgrind
    Bench {
        /// What to measure [default: all but `devices`, `check`, `store` and `store-gpu`]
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
    /// Fail if files import each other, directly or through others
    Imports {
        /// The packages to check [default: all]
        packages: Vec<String>,
    },
    /// Write the C header and the C# bindings anew
    Header {
        /// Only fail if it is out of date
        #[arg(long)]
        check: bool,
    },
    /// Fail if a Rust program written against a release could break; cargo-semver-checks is installed under target/
    Interface {
        /// Has no effect: the task always checks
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
    /// Make the archive of the libraries, the header, the C# project and the command, under target/dist
    Dist {
        /// Rust's name for the system, such as x86_64-pc-windows-gnu [default: the host]
        #[arg(long, value_name = "TRIPLE")]
        target: Option<String>,
    },
    /// Make the archives for Windows and 64-bit ARM, run them under wine and qemu-user, and compare their outputs with
    /// the host's
    Cross {
        /// The systems to try [default: all]
        #[arg(value_enum)]
        systems: Vec<cross::System>,
    },
    /// Build today's and each release's C and C++ examples against installed libraries, and run them under
    /// valgrind; then the C# example, for which the .NET SDK is installed under target/
    CExamples,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test { arguments } => suite::test(&arguments),
        Task::Portability => portability::test(),
        Task::Differential { arguments } => suite::differential(&arguments),
        Task::Bench { parts } => bench::main(&parts),
        Task::Fuzz { target, seconds } => fuzz::fuzz(&target, seconds),
        Task::Mutate { first, count } => fuzz::mutate(first, count),
        Task::Coverage => suite::coverage(),
        Task::Imports { packages } => imports::check(&packages),
        Task::Header { check } => header::update(check),
        Task::Interface { check: _ } => interface::check(),
        Task::Install { prefix, profile } => {
            Toolchain::find_or_install(None).and_then(|host| install::install(&host, &prefix, &profile))
        }
        Task::Dist { target } => Toolchain::find_or_install(target.as_deref())
            .and_then(|toolchain| dist::dist(&toolchain))
            .map(|archive| eprintln!("xtask: wrote {}", archive.display())),
        Task::Cross { systems } => cross::check(&systems),
        Task::CExamples => c_examples::build_and_run(),
        Task::Snapshots => suite::snapshots(),
    };
    result.map_or_else(
        |error| {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
