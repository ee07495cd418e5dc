//! `maxrec asm`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use maxrec_formats::{Program, dksh};

use crate::console::Console;
use crate::input::Input;
use crate::output::{Destination, Outputs};
use crate::{search, words};

/// The extension of the files in a folder that hold assembly text.
const EXTENSION: &str = "sass";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Assembly text, or folders to search for .sass files (`-` is standard input)
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The DKSH file to write, or for several inputs a folder
    #[arg(short, long, value_name = "OUT", required_unless_present = "words")]
    output: Option<PathBuf>,
    /// Read an instruction from each line, and print a hexadecimal word for each
    #[arg(long, conflicts_with = "output")]
    words: bool,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let Some(output) = &arguments.output else {
        return words::assemble(&search::with_extension(&arguments.inputs, words::EXTENSION, console), console);
    };
    let inputs = search::with_extension(&arguments.inputs, EXTENSION, console);
    let mut outputs = Outputs::new(&inputs, []);
    let destination = Destination { output, arguments: &arguments.inputs };
    for input in &inputs {
        let path = destination.path(input, None, "dksh")?;
        console.ok(assemble(input).and_then(|file| outputs.write(input, &path, &file)));
    }
    Ok(())
}

fn assemble(input: &Input) -> Result<Vec<u8>> {
    let listing = maxrec_isa::assemble(&input.text()?).with_context(|| input.to_string())?;
    let mut program = Program::new(listing.request.stage, []);
    program.guest = listing.snapshot();
    program.request = listing.request;
    program.registers = listing.registers.unwrap_or(program.registers);
    program.barriers = listing.barriers.unwrap_or(program.barriers);

    dksh::write(&program).with_context(|| input.to_string())
}
