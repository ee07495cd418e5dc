//! `maxrec disasm`.

use anyhow::{Context, Result};
use maxrec_formats::Program;
use maxrec_isa::Listing;

use crate::console::{self, Console};
use crate::programs::Programs;
use crate::{search, words};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    /// Read text files with a hexadecimal word on each line, and print an instruction for each
    #[arg(long)]
    words: bool,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    if arguments.words {
        return words::disassemble(
            &search::with_extension(&arguments.programs.inputs, words::EXTENSION, console),
            console,
        );
    }
    let inputs = arguments.programs.find(console);
    for source in arguments.programs.read(&inputs) {
        let Some(mut source) = console.ok(source) else { continue };
        if source.program.request.vertex_a.is_some() {
            source.program.notes.push("the text does not say where VertexA starts, so `asm` loses that half");
        }
        console.notes(&source);
        let Some(text) = console.ok(text(&source.program).with_context(|| source.to_string())) else { continue };
        if inputs.len() > 1 || source.program.name.is_some() {
            console.line(format_args!("// {source}"))?;
        }
        console::print(text.as_bytes())?;
    }
    Ok(())
}

pub(crate) fn text(program: &Program) -> Result<String> {
    let code = program.guest.code.get(program.request.address as usize..).unwrap_or_default();
    let mut listing = Listing::new(program.request.stage, code);
    listing.request = program.request.clone();
    let own =
        program.guest.constants.iter().find(|(first, _)| first.slot == Listing::CONSTANT_SLOT && first.offset == 0);
    listing.constants = own.map(|(_, words)| words.clone()).unwrap_or_default();
    (listing.registers, listing.barriers) = (Some(program.registers), Some(program.barriers));
    Ok(maxrec_isa::disassemble(&listing)?)
}
