//! `maxrec disasm`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use maxrec_formats::Program;
use maxrec_isa::Listing;

use crate::console::{self, Console};
use crate::{inputs, words};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// DKSH files, or folders to search for them
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// Read text files with a hexadecimal word on each line, and print an instruction for each
    #[arg(long)]
    words: bool,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    if arguments.words {
        return words::disassemble(&inputs::find(&arguments.inputs, words::EXTENSION, console), console);
    }
    let inputs = inputs::find(&arguments.inputs, inputs::PROGRAMS, console);
    for input in &inputs {
        for source in console.ok(input.programs()).unwrap_or_default() {
            let text = maxrec_isa::disassemble(&listing(&source.program)).with_context(|| source.to_string());
            let Some(text) = console.ok(text) else { continue };
            if inputs.len() > 1 || source.number.is_some() {
                console.line(format_args!("// {source}"))?;
            }
            console::print(text.as_bytes())?;
        }
    }
    Ok(())
}

fn listing(program: &Program) -> Listing {
    let code = program.guest.code.get(program.request.address as usize..).unwrap_or_default();
    let mut listing = Listing::new(program.request.stage, code);
    listing.request = program.request.clone();
    let own =
        program.guest.constants.iter().find(|(first, _)| first.slot == Listing::CONSTANT_SLOT && first.offset == 0);
    listing.constants = own.map(|(_, words)| words.clone()).unwrap_or_default();
    (listing.registers, listing.barriers) = (Some(program.registers), Some(program.barriers));

    listing
}
