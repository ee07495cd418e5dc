//! The `maxrec` command.

mod asm;
mod bench;
mod check;
mod console;
mod decompile;
mod disasm;
mod dot;
mod excerpt;
mod info;
mod input;
mod interrupts;
mod json;
mod output;
mod picture;
mod programs;
mod request_file;
mod run;
mod sass;
mod search;
mod settings;
mod source;
mod translate;
mod words;
mod workers;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use console::Console;

/// Recompiles NVIDIA Maxwell shader binaries to SPIR-V
#[derive(Parser)]
#[command(
    name = "maxrec",
    version,
    after_help = "Examples:
  maxrec translate shader.dksh -o shader.spv
  maxrec check vulkan.bin

Exit status: 0 on success, 1 when an input fails, 2 for a wrong call."
)]
enum Command {
    /// Translate one program into a file, or several into a folder
    #[command(after_help = "Examples:
  maxrec translate shader.dksh -o shader.spv
  maxrec translate dumps -o modules --profile mobile
  maxrec translate dump.bin --stage fragment --emit glsl -o -")]
    Translate(translate::Arguments),
    /// Translate and validate everything in files and caches, and sum up what goes wrong
    #[command(after_help = "Examples:
  maxrec check vulkan.bin
  maxrec check cache/shader --profile mobile --save report")]
    Check(check::Arguments),
    /// Run cases and compare their results
    #[command(after_help = "Examples:
  maxrec run tests/cases --validate
  maxrec run tests/cases --on interpreter")]
    Run(run::Arguments),
    #[command(name = run::worker::COMMAND, hide = true)]
    RunWorker,
    /// Write programs as GLSL that people can read
    #[command(after_help = "Examples:
  maxrec decompile shader.frag.dksh
  maxrec decompile shaders/ -o glsl/ --for opengl")]
    Decompile(decompile::Arguments),
    /// Print programs as assembly text
    #[command(after_help = "Examples:
  maxrec disasm shader.dksh
  echo e30000000007000f | maxrec disasm --words -")]
    Disasm(disasm::Arguments),
    /// Assemble text into a DKSH file, or into a copy of the file that it came from
    #[command(after_help = "Examples:
  maxrec asm shader.sass -o shader.dksh
  maxrec asm shader.sass --into game.bnsh --program 3.fragment -o mod.bnsh
  echo EXIT | maxrec asm --words -")]
    Asm(asm::Arguments),
    /// Print what a program's file, header and translation say of it
    #[command(after_help = "Example:
  maxrec info shader.dksh --json")]
    Info(info::Arguments),
    /// Time translations on one thread, and print a TSV
    #[command(after_help = "Example:
  maxrec bench tests/cases/scenes --repeats 50")]
    Bench(bench::Arguments),
    /// Print a shell's script for completing this command
    #[command(after_help = "Example:
  source <(maxrec completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "maxrec", &mut script);
    Ok(console::print(&script)?)
}

fn main() -> ExitCode {
    // naga's panics come back as errors.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(maxrec::naga::THREAD) {
            report(panic);
        }
    }));
    let mut console = Console::default();
    // The shells of Windows leave `*.dksh` to the program.
    let result = match Command::parse_from(wild::args_os()) {
        Command::Translate(arguments) => translate::main(&arguments, &mut console),
        Command::Check(arguments) => check::main(&arguments, &mut console),
        Command::Run(arguments) => run::main(&arguments, &mut console),
        Command::RunWorker => run::worker::serve(),
        Command::Decompile(arguments) => decompile::main(&arguments, &mut console),
        Command::Disasm(arguments) => disasm::main(&arguments, &mut console),
        Command::Asm(arguments) => asm::main(&arguments, &mut console),
        Command::Info(arguments) => info::main(&arguments, &mut console),
        Command::Bench(arguments) => bench::main(&arguments, &mut console),
        Command::Completions { shell } => completions(shell),
    };
    if let Err(error) = result {
        console.error(&error);
    }
    console.status()
}
