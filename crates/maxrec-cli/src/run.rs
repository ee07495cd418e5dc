//! `maxrec run`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use maxrec_cases::{Case, Outcome};
use maxrec_interp::Interpreter;
use maxrec_vulkan::Runner;

use crate::console::Console;
use crate::inputs::{self, Input};
use crate::output::Outputs;
use crate::picture;
use crate::settings::Settings;
use crate::workers::Workers;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// JSON cases, or folders to search for them
    #[arg(required = true, value_name = "CASE")]
    cases: Vec<PathBuf>,
    /// What runs the cases
    #[arg(long, value_enum, default_value_t = Host::Vulkan)]
    on: Host,
    /// Fail if the validation layers are absent or report an error
    #[arg(long)]
    validate: bool,
    /// Write each colour target as a picture under this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    /// The translated programs, on the first Vulkan 1.3 device
    Vulkan,
    /// The Maxwell code itself, untranslated; a case that draws or samples a texture is skipped
    Interpreter,
}

/// Why a case did not pass.
enum Miss {
    Failed(String),
    Skipped(String),
}

/// One thread's means of running cases.
type Backend = Box<dyn FnMut(&Case) -> Result<Outcome, Miss> + Send>;

struct Report {
    verdict: Result<(), Miss>,
    pictures: Vec<Result<Vec<u8>>>,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let inputs = inputs::find(&arguments.cases, "json", console);
    let mut outputs = Outputs::new(&inputs);
    // An argument that does not exist has been named already, and counts as a failed case.
    let (mut passed, mut failed, mut skipped) = (0, arguments.cases.iter().filter(|path| !path.exists()).count(), 0);
    arguments.workers.for_each(
        &inputs,
        || arguments.backend(),
        |backend, input| arguments.run(backend, input),
        |input, report| {
            let Some(Report { verdict, pictures }) = report else { return Ok(()) };
            for (target, (picture, folder)) in pictures.into_iter().zip(arguments.png.iter().cycle()).enumerate() {
                let extension = if target == 0 { "png".into() } else { format!("{target}.png") };
                let path = folder.join(&input.relative).with_extension(extension);
                console.ok(picture.and_then(|picture| outputs.write(input, &path, &picture)));
            }
            match verdict {
                Ok(()) => passed += 1,
                Err(Miss::Failed(reason)) => {
                    failed += 1;
                    console.fail();
                    console.line(format_args!("FAIL {input}: {reason}"))?;
                }
                Err(Miss::Skipped(reason)) => {
                    skipped += 1;
                    console.line(format_args!("SKIP {input}: {reason}"))?;
                }
            }
            Ok(())
        },
    )?;
    console.line(format_args!("{passed} passed, {failed} failed, {skipped} skipped"))?;
    ensure!(inputs.is_empty() || passed + failed + skipped > 0, "none of the JSON files is a case");
    Ok(())
}

impl Arguments {
    fn backend(&self) -> Result<Backend> {
        match self.on {
            Host::Vulkan => {
                let mut settings = maxrec_vulkan::Settings::default();
                (settings.profile, settings.validate) = (self.settings.profile.clone(), self.validate);
                let (mut runner, options) = (Runner::new(settings)?, self.settings.options());
                Ok(Box::new(move |case| {
                    let miss = |error: maxrec_vulkan::Error| match error.is_skip() {
                        true => Miss::Skipped(error.to_string()),
                        false => Miss::Failed(error.to_string()),
                    };
                    runner.run(case, options).map_err(miss)
                }))
            }
            Host::Interpreter => {
                ensure!(!self.validate, "--validate needs Vulkan, whose layers it uses");
                Ok(Box::new(|case| match Interpreter::new().run(case) {
                    Ok(run) => Ok(run.outcome),
                    Err(error) if error.needs_gpu() => Err(Miss::Skipped(error.to_string())),
                    Err(error) => Err(Miss::Failed(error.to_string())),
                }))
            }
        }
    }

    /// Runs one file, or gives `None` for JSON of another kind that a folder holds.
    fn run(&self, backend: &mut Backend, input: &Input) -> Option<Report> {
        let mut pictures = Vec::new();
        let verdict = match Case::read(&input.path) {
            Err(maxrec_cases::Error::Foreign) if !input.named => return None,
            Err(error) => Err(Miss::Failed(error.to_string())),
            Ok(case) => backend(&case).and_then(|outcome| {
                if let (Some(draw), Some(_)) = (&case.draw, &self.png) {
                    let targets = draw.targets.iter().zip(&outcome.targets);
                    pictures.extend(targets.map(|(target, words)| picture::encode(draw, target.format, words)));
                }
                case.check(&outcome).map_err(|mismatch| Miss::Failed(mismatch.to_string()))
            }),
        };
        Some(Report { verdict, pictures })
    }
}
