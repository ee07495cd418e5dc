//! Turns files into programs, one at a time, so that a cache of any size fits in memory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use maxrec::{Record, Setup, Stage, Stored};
use maxrec_formats::{Format, Hints, Opener, Program, full_dump, recognise, stage_words};

use crate::console::Console;
use crate::input::Input;
use crate::output::Destination;
use crate::source::Source;
use crate::{sass, search};

#[derive(clap::Args)]
pub(crate) struct Programs {
    /// Shader files, .sass files, emulators' caches, or folders to search for them (`-` is standard input)
    #[arg(required = true, value_name = "IN")]
    pub(crate) inputs: Vec<PathBuf>,
    /// The stage of dumps that do not say it
    #[arg(long, ignore_case = true, value_parser = one_of(Stage::ALL.into_iter().map(
        |stage| (PossibleValue::new(stage.name()).aliases(stage_words(stage).iter().copied()), stage),
    )))]
    stage: Option<Stage>,
    /// The kind of the files, if it cannot be told: a `dump` has a program header, and `code` has none
    #[arg(long, ignore_case = true, value_parser = one_of(Format::ALL.iter().map(
        |&format| (PossibleValue::new(format.name()), format),
    )))]
    format: Option<Format>,
    /// Take only the program of this name, such as `3.fragment`, from a file that has several
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl Iterator<Item = (PossibleValue, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0.clone())).try_map(move |name| {
        choices.iter().find(|choice| choice.0.matches(&name, true)).map(|choice| choice.1).ok_or("unknown name")
    })
}

type Stream<'a> = Box<dyn Iterator<Item = Result<(Program, f64)>> + Send + 'a>;

impl Programs {
    pub(crate) fn find(&self, console: &mut Console) -> Vec<Input> {
        let mut inputs = search::find(&self.inputs, "shader file or cache", recognise, console);
        let files: HashSet<_> = inputs.iter().filter_map(|input| input.path.canonicalize().ok()).collect();
        let is_found = |twin: PathBuf| twin.canonicalize().is_ok_and(|twin| files.contains(&twin));
        inputs.retain(|input| input.named || !full_dump(&input.path).is_some_and(is_found));
        inputs
    }

    pub(crate) fn destination<'a>(&'a self, output: &'a Path) -> Destination<'a> {
        Destination { output, arguments: &self.inputs, takes_one: self.program.is_some() }
    }

    /// Each program of the files, or what kept some from being read.
    pub(crate) fn read<'a>(&'a self, inputs: &'a [Input]) -> impl Iterator<Item = Result<Source<'a>>> + Send {
        let mut opener = Opener::new();
        (0..).zip(inputs).flat_map(move |(before, input)| {
            let programs = self
                .open(input, &mut opener)
                .and_then(|programs| self.chosen(input, programs))
                .unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
            programs.map(move |read| {
                read.map(|(program, share)| Source {
                    input,
                    program,
                    request_file: None,
                    progress: f64::from(before) + share,
                })
            })
        })
    }

    fn chosen<'a>(&self, input: &Input, mut programs: Stream<'a>) -> Result<Stream<'a>> {
        let Some(name) = &self.program else { return Ok(programs) };
        let found = programs.find(|read| read.as_ref().is_ok_and(|(program, _)| program.name.as_ref() == Some(name)));
        Ok(Box::new([found.with_context(|| format!("{input}: it has no program named {name}"))?].into_iter()))
    }

    fn open<'a>(&self, input: &'a Input, opener: &mut Opener) -> Result<Stream<'a>> {
        let named = || input.to_string();
        if self.format.is_none() && search::has_extension(&input.path, "json") {
            return Ok(Box::new([Ok((stored_program(input)?, 1.0))].into_iter()));
        }
        if self.format.is_none() && search::has_extension(&input.path, sass::EXTENSION) {
            let listing = maxrec_isa::assemble(&input.text()?).with_context(named)?;
            return Ok(Box::new([Ok((sass::program(listing), 1.0))].into_iter()));
        }
        let mut hints = Hints::default();
        (hints.stage, hints.format) = (self.stage, self.format);
        let programs = if input.is_standard() {
            maxrec_formats::read(input.bytes()?, hints)
        } else {
            opener.open(&input.path, hints)
        };
        let mut programs = programs.with_context(named)?;
        Ok(Box::new(std::iter::from_fn(move || {
            Some(programs.next()?.with_context(|| input.to_string()).map(|program| (program, programs.progress())))
        })))
    }
}

/// The program of a record, or of a request file that holds its code.
fn stored_program(input: &Input) -> Result<Program> {
    let bytes = input.bytes()?;
    let (request, guest) = match Record::from_json(&bytes) {
        Ok(record) => {
            let reason = "its code lies past 64 MiB, or its guest keeps buffers where neither NVN nor deko3d does";
            (record.request().clone(), record.snapshot().with_context(|| format!("{input}: {reason}"))?)
        }
        Err(error) if search::has_extension(&input.path.with_extension(""), "record") => bail!("{input}: {error}"),
        Err(_) => {
            let Setup { request, guest, .. } =
                Setup::from_json(&bytes).with_context(|| format!("{input}: as a request file"))?;
            (request, guest)
        }
    };
    ensure!(!guest.code.is_empty(), "{input}: it has no guest.code, so give it to --request beside a program");
    let mut program = Program::new(request.stage, []);
    (program.request, program.guest) = (request, guest);
    Ok(program)
}
