//! `maxrec check`.

mod cause;
mod report;
mod validate;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use maxrec::{Profile, Translator};

use self::cause::Finding;
use self::report::{JSON_VERSION, Summary};
use crate::console::{self, Console};
use crate::json::{self, Json};
use crate::output::Outputs;
use crate::programs::Programs;
use crate::settings::ProgramSettings;
use crate::source::Source;
use crate::workers::Workers;

const BAR_STEPS: f64 = 1000.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    json: Json,
    /// Also give each module to spirv-val, which must be on PATH and takes far longer than a translation
    #[arg(long)]
    spirv_val: bool,
    /// For a bug report, write the first shader of each failure into this folder, with all that it was translated with
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    settings: ProgramSettings,
    #[command(flatten)]
    workers: Workers,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let (inputs, profile) = (arguments.programs.find(console), arguments.settings.common.profile());
    if arguments.spirv_val {
        validate::expect_spirv_val()?;
    }
    // It shows only on a terminal.
    let bar = ProgressBar::new(BAR_STEPS as u64).with_finish(ProgressFinish::AndClear);
    bar.set_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    let mut summary = Summary::after_unread(console.failures());
    arguments.workers.for_each(
        arguments.programs.read(&inputs),
        || Ok(Translator::new().verifying(true)),
        |translator, source| {
            let source = arguments.settings.apply(source?)?;
            anyhow::Ok((arguments.examine(translator, &source, &profile), source))
        },
        |result| {
            match result {
                Ok((findings, source)) => {
                    bar.set_position((BAR_STEPS * source.progress / inputs.len() as f64) as u64);
                    summary.add_program(&source, findings);
                }
                Err(error) => summary.add_unread(&error),
            }
            Ok(())
        },
    )?;
    drop(bar);

    let report = summary.finish();
    if report.has_failures() {
        console.fail();
    }
    if arguments.json.is_wanted {
        json::print(JSON_VERSION, &report)?;
    } else {
        console::print(report.text().as_bytes())?;
    }
    let Some(folder) = &arguments.save else { return Ok(()) };
    report.save(folder, &profile, &mut Outputs::new(&inputs, arguments.settings.files()))
}

impl Arguments {
    fn examine(&self, translator: &mut Translator, source: &Source, profile: &Profile) -> Vec<Finding> {
        match translator.translate(&source.program.request, source.guest(), profile) {
            Err(error) => vec![Finding::refusal(&error)],
            Ok(translation) => match validate::module(&translation, profile, self.spirv_val) {
                Err(finding) => vec![finding],
                Ok(()) => {
                    // A program counts once for each cause.
                    let mut causes = HashSet::new();
                    let findings = translation.reflection.approximations.iter().map(Finding::approximation);
                    findings
                        .chain(Finding::fallbacks(&translation.reflection))
                        .filter(|finding| causes.insert(finding.cause.clone()))
                        .collect()
                }
            },
        }
    }
}
