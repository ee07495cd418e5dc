//! `maxrec run`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use maxrec::Translation;
use maxrec_cases::{Case, Outcome};
use maxrec_interp::Interpreter;
use maxrec_vulkan::{Module, Runner};

use crate::console::Console;
use crate::input::{Input, STANDARD};
use crate::output::Outputs;
use crate::settings::Settings;
use crate::workers::Workers;
use crate::{picture, search};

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
    /// As `vulkan`, after each module has gone through naga and back to SPIR-V
    Naga,
    /// The Maxwell code itself, untranslated; a case that draws or samples a texture is skipped
    Interpreter,
}

/// Why a case did not pass.
enum Miss {
    Failed(String),
    Skipped(String),
}

impl From<maxrec_vulkan::Error> for Miss {
    fn from(error: maxrec_vulkan::Error) -> Self {
        if error.is_skip() { Self::Skipped(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}

/// One thread's means of running cases. It also gives the translations that it ran.
type Backend = Box<dyn FnMut(&Case) -> Result<(Outcome, Vec<Translation>), Miss> + Send>;

struct Report {
    verdict: Result<(), Miss>,
    pictures: Vec<Result<Vec<u8>>>,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    if arguments.validate && matches!(arguments.on, Host::Interpreter) {
        let message = "--validate needs Vulkan's layers, and cannot be used with --on interpreter\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    let inputs = search::with_extension(&arguments.cases, "json", console);
    let mut outputs = Outputs::new(&inputs, arguments.settings.file());
    // An argument that does not exist has been named already, and counts as a failed case.
    let (mut passed, mut failed, mut skipped) =
        (0, arguments.cases.iter().filter(|&path| path != STANDARD && !path.exists()).count(), 0);
    arguments.workers.for_each(
        inputs.iter(),
        || arguments.backend(),
        |backend, input| (input, arguments.run(backend, input)),
        |(input, report)| {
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
            Host::Vulkan | Host::Naga => {
                let (mut settings, through_naga) = (maxrec_vulkan::Settings::default(), matches!(self.on, Host::Naga));
                settings.profile =
                    if through_naga { Some(self.settings.portable_profile()) } else { self.settings.given_profile() };
                settings.validate = self.validate;
                let (mut runner, options) = (Runner::new(settings)?, self.settings.options(Default::default()));
                Ok(Box::new(move |case| {
                    let mut translations = runner.translate(case, options)?;
                    for Translation { words, reflection, .. } in translations.iter_mut().filter(|_| through_naga) {
                        *words = maxrec::naga::round_trip(words, reflection)
                            .map_err(|error| Miss::Failed(error.to_string()))?;
                    }
                    let modules: Vec<_> = translations.iter().map(Module::from).collect();
                    Ok((runner.execute(case, &modules)?, translations))
                }))
            }
            Host::Interpreter => Ok(Box::new(|case| match Interpreter::new().run(case) {
                Ok(run) => Ok((run.outcome, Vec::new())),
                Err(error) if error.needs_gpu() => Err(Miss::Skipped(error.to_string())),
                Err(error) => Err(Miss::Failed(error.to_string())),
            })),
        }
    }

    /// Runs one file, or gives `None` for JSON of another kind that a folder holds.
    fn run(&self, backend: &mut Backend, input: &Input) -> Option<Report> {
        let mut pictures = Vec::new();
        let case = match input.is_standard().then(|| input.bytes()) {
            Some(Ok(text)) => Case::from_json(&text, ".".as_ref()),
            Some(Err(error)) => return Some(Report { verdict: Err(Miss::Failed(format!("{error:#}"))), pictures }),
            None => Case::read(&input.path),
        };
        let verdict = match case {
            Err(maxrec_cases::Error::Foreign) if !input.named => return None,
            Err(error) => Err(Miss::Failed(error.to_string())),
            Ok(case) => backend(&case).and_then(|(outcome, translations)| {
                if let (Some(draw), Some(_)) = (&case.draw, &self.png) {
                    let targets = draw.targets.iter().zip(&outcome.targets);
                    pictures.extend(targets.map(|(target, words)| picture::encode(draw, target.format, words)));
                }
                Ok(maxrec_vulkan::judge(&case, &translations, &outcome)?)
            }),
        };
        Some(Report { verdict, pictures })
    }
}
