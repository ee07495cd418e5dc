//! `maxrec bench`.

use std::hint::black_box;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use maxrec::Translator;

use crate::console::{self, Console};
use crate::inputs::{self, Source};
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// DKSH files, or folders to search for them
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// How many times each program is translated
    #[arg(long, value_name = "N", default_value = "10")]
    repeats: NonZero<u32>,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let mut translator = Translator::new();
    console::print(b"path\tmaxwell_instructions\tmin_ns\tspirv_words\n")?;
    for input in inputs::find(&arguments.inputs, inputs::PROGRAMS, console) {
        for source in console.ok(input.programs()).unwrap_or_default() {
            if let Some(row) = console.ok(arguments.row(&mut translator, &source)) {
                console::print(row.as_bytes())?;
            }
        }
    }
    Ok(())
}

impl Arguments {
    fn row(&self, translator: &mut Translator, source: &Source) -> Result<String> {
        let (request, profile) = (self.settings.request(&source.program), self.settings.profile());
        let (mut best, mut instructions, mut words) = (Duration::MAX, 0, 0);
        for _ in 0..self.repeats.get() {
            let start = Instant::now();
            let result = black_box(translator.translate(&request, &source.program.guest, &profile));
            best = best.min(start.elapsed());
            let translation = result.with_context(|| source.to_string())?;
            (instructions, words) = (translation.reflection.instructions, translation.words.len());
        }
        // Readers of TSV take a leading quotation mark as the start of a quoted field.
        let path = console::plain(source);
        let guard = if path.starts_with('"') { "./" } else { "" };
        Ok(format!("{guard}{path}\t{instructions}\t{}\t{words}\n", best.as_nanos()))
    }
}
