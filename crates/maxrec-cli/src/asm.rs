//! `maxrec asm`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use maxrec_formats::{Format, Hints, Program, dksh, read_file};

use crate::console::{Console, wrong_call};
use crate::input::{Input, STANDARD};
use crate::output::{Contents, Destination, Outputs, is_folder};
use crate::sass::{self, EXTENSION};
use crate::{search, words};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Assembly text, or folders to search for .sass files (`-` is standard input); with --into, also a compiled program
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The file to write, or for several inputs a folder
    #[arg(short, long, value_name = "OUT", required_unless_present = "words")]
    output: Option<PathBuf>,
    /// Write a copy of this DKSH, NVN, BNSH, BFSHA or mod file, with one program replaced
    #[arg(long, value_name = "ORIGINAL", conflicts_with = "words")]
    into: Option<PathBuf>,
    /// The program to replace, such as `3.fragment`, if the file has several of that stage
    #[arg(long, value_name = "NAME", requires = "into")]
    program: Option<String>,
    /// Read an instruction from each line, and print a hexadecimal word for each
    #[arg(long, conflicts_with = "output")]
    words: bool,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let Some(output) = &arguments.output else {
        return words::assemble(&search::with_extension(&arguments.inputs, words::EXTENSION, console), console);
    };
    let inputs = search::with_extension(&arguments.inputs, EXTENSION, console);
    let mut outputs = Outputs::new(&inputs, arguments.into.as_deref());
    if let Some(original) = &arguments.into {
        if inputs.len() > 1 {
            wrong_call("--into takes one program at a time");
        }
        return inputs.iter().try_for_each(|input| arguments.replace(input, original, output, &mut outputs));
    }
    outputs.allow(&[Contents::Shader(Some(Format::Dksh))]);
    let destination = Destination { output, arguments: &arguments.inputs, takes_one: true };
    for input in &inputs {
        let path = destination.path(input, None, "dksh")?;
        let program = input.text().and_then(|text| assemble(input, &text));
        let file = program.and_then(|program| dksh::write(&program).with_context(|| input.to_string()));
        console.ok(file.and_then(|file| outputs.write(input, &path, &file)));
    }
    Ok(())
}

fn assemble(input: &Input, text: &str) -> Result<Program> {
    maxrec_isa::assemble_for_gpu(text).map(sass::program).with_context(|| input.to_string())
}

/// The one program of a compiler's file, or else that of assembly text.
fn read_program(input: &Input) -> Result<Program> {
    if input.is_standard() || !maxrec_formats::recognise(&input.path) {
        return assemble(input, &input.text()?);
    }
    let mut programs = maxrec_formats::open(&input.path, Hints::default()).with_context(|| input.to_string())?;
    let (Some(program), None) = (programs.next(), programs.next()) else {
        bail!("{input}: it must hold exactly one program")
    };
    program.with_context(|| input.to_string())
}

impl Arguments {
    fn replace(&self, input: &Input, original: &Path, output: &Path, outputs: &mut Outputs) -> Result<()> {
        let program = read_program(input)?;
        let replace = |file: Vec<u8>| maxrec_formats::replace(&file, Some(original), self.program.as_deref(), &program);
        let replaced = read_file(original).and_then(replace).with_context(|| original.display().to_string())?;
        let output = if is_folder(output) { &output.join(original.file_name().unwrap_or_default()) } else { output };
        ensure!(
            replaced.control.is_none() || output != STANDARD,
            "the control blob is a second file, so -o must name one"
        );
        // A modder writes the same copy again after each edit.
        outputs.allow(Contents::of(original).as_slice());
        let Some(control) = &replaced.control else { return outputs.write(input, output, &replaced.file) };
        let beside = output.with_added_extension("control");
        // An earlier copy has both files.
        ensure!(
            output.exists() || !beside.exists(),
            "{input}: the output {} would replace another program's control blob",
            beside.display()
        );
        outputs.write_together(input, &[(output, &replaced.file), (&beside, control)])
    }
}
