//! `maxrec bench`.

use std::hint::black_box;
use std::num::NonZero;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use maxrec::{Record, Translation, Translator};

use crate::console::{self, Console};
use crate::programs::Programs;
use crate::settings::ProgramSettings;
use crate::source::Source;

/// A check is too short for the clock, so this many are timed together.
const CHECKS: u32 = 100;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    /// How many times each program is translated
    #[arg(long, value_name = "N", default_value = "10")]
    repeats: NonZero<u32>,
    /// Also time the check of each record, with its code and without
    #[arg(long)]
    records: bool,
    #[command(flatten)]
    settings: ProgramSettings,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let mut translator = Translator::new();
    let checks = if arguments.records { "\tcheck_ns\tsame_code_ns" } else { "" };
    console::print(format!("path\tmaxwell_instructions\tmin_ns\tspirv_words{checks}\n").as_bytes())?;
    for source in arguments.programs.read(&arguments.programs.find(console)) {
        let Some(source) = console.ok(source.and_then(|source| arguments.settings.apply(source))) else { continue };
        console.notes(&source);
        if let Some(row) = console.ok(arguments.row(&mut translator, &source)) {
            console::print(row.as_bytes())?;
        }
    }
    Ok(())
}

impl Arguments {
    fn row(&self, translator: &mut Translator, source: &Source) -> Result<String> {
        let (request, guest, profile) = (&source.program.request, source.guest(), &self.settings.common.profile());
        let (translation, best) = self.best(|| translator.translate(request, guest, profile));
        let Translation { words, reflection, record, .. } = translation.map_err(|error| source.refusal(error))?;
        let mut figures = format!("{}\t{}\t{}", reflection.instructions, best.as_nanos(), words.len());
        for check in [Record::holds, Record::holds_for_same_code].into_iter().filter(|_| self.records) {
            let (holds, best) =
                self.best(|| (0..CHECKS).all(|_| check(black_box(&record), request, black_box(guest), profile)));
            ensure!(holds, "{source}: its record does not hold");
            figures += &format!("\t{}", (best / CHECKS).as_nanos());
        }
        // Readers of TSV take a leading quotation mark as the start of a quoted field.
        let path = console::plain(source);
        let guard = if path.starts_with('"') { "./" } else { "" };
        Ok(format!("{guard}{path}\t{figures}\n"))
    }

    /// The last result, and the shortest time.
    fn best<T>(&self, mut work: impl FnMut() -> T) -> (T, Duration) {
        let mut timed = || {
            let start = Instant::now();
            (black_box(work()), start.elapsed())
        };
        (1..self.repeats.get()).fold(timed(), |(earlier, best), _| {
            drop(earlier);
            let (result, time) = timed();
            (result, best.min(time))
        })
    }
}
