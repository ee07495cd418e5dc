//! The `maxrec` command.

mod asm;
mod bench;
mod console;
mod disasm;
mod info;
mod inputs;
mod interrupts;
mod output;
mod picture;
mod run;
mod settings;
mod translate;
mod words;
mod workers;

use std::process::ExitCode;

use clap::Parser;

use console::Console;

/// Recompiles NVIDIA Maxwell shader binaries to SPIR-V
#[derive(Parser)]
#[command(
    name = "maxrec",
    version,
    after_help = "Exit status: 0 on success, 1 when an input fails, 2 for a wrong call."
)]
enum Command {
    /// Translate one program into a file, or several into a folder
    Translate(translate::Arguments),
    /// Run cases and compare their results
    Run(run::Arguments),
    /// Print programs as assembly text
    Disasm(disasm::Arguments),
    /// Assemble text into a DKSH file
    Asm(asm::Arguments),
    /// Print what a program's file, header and translation say of it
    Info(info::Arguments),
    /// Time translations on one thread, and print a TSV
    Bench(bench::Arguments),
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
    let result = match Command::parse() {
        Command::Translate(arguments) => translate::main(&arguments, &mut console),
        Command::Run(arguments) => run::main(&arguments, &mut console),
        Command::Disasm(arguments) => disasm::main(&arguments, &mut console),
        Command::Asm(arguments) => asm::main(&arguments, &mut console),
        Command::Info(arguments) => info::main(&arguments, &mut console),
        Command::Bench(arguments) => bench::main(&arguments, &mut console),
    };
    if let Err(error) = result {
        console.error(&error);
    }
    console.status()
}
