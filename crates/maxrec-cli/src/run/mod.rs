//! `maxrec run`.

mod case;
mod glslang;
pub(crate) mod worker;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use case::{Host, Miss, Report, Setup, Task};
use worker::Worker;

use crate::console::{Console, wrong_call};
use crate::input::{Input, STANDARD};
use crate::output::Outputs;
use crate::search;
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
    /// Fail a case that takes longer, and go on
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = parse_seconds)]
    timeout: Duration,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    workers: Workers,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let time = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!time.is_zero(), "it must be above 0");
    Ok(time)
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    if arguments.validate && matches!(arguments.on, Host::Interpreter) {
        wrong_call("--validate needs Vulkan's layers, and cannot be used with --on interpreter");
    }
    let inputs = search::with_extension(&arguments.cases, "json", console);
    let mut outputs = Outputs::new(&inputs, arguments.settings.file());
    // An argument that does not exist has been named already, and counts as a failed case.
    let (mut passed, mut failed, mut skipped) =
        (0, arguments.cases.iter().filter(|&path| path != STANDARD && !path.exists()).count(), 0);
    let setup = arguments.setup();
    arguments.workers.for_each(
        inputs.iter(),
        || Worker::new(&setup),
        |worker, input| (input, run(worker, input)),
        |(input, report)| {
            let Some(Report { verdict, pictures }) = report else { return Ok(()) };
            for (target, (picture, folder)) in pictures.into_iter().zip(arguments.png.iter().cycle()).enumerate() {
                let extension = if target == 0 { "png".into() } else { format!("{target}.png") };
                let path = folder.join(&input.relative).with_extension(extension);
                console.ok(picture
                    .map_err(|reason| anyhow!(reason))
                    .and_then(|picture| outputs.write(input, &path, &picture)));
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
    fn setup(&self) -> Setup {
        let profile = match self.on {
            Host::Naga => Some(self.settings.portable_profile()),
            Host::Glsl => Some(maxrec::glsl::Target::Vulkan.profile(&self.settings.profile())),
            Host::Vulkan | Host::Interpreter => self.settings.given_profile(),
        };
        let mut options = self.settings.options(Default::default());
        (options.emulate_stages, options.spill_shared_memory) = (true, true);
        Setup {
            host: self.on,
            profile,
            options,
            validate: self.validate,
            pictures: self.png.is_some(),
            timeout: self.timeout,
        }
    }
}

fn run(worker: &mut Worker, input: &Input) -> Option<Report> {
    let task = if input.is_standard() {
        input.bytes().map(Task::Text)
    } else {
        Ok(Task::File(input.path.clone().into(), input.named))
    };
    task.and_then(|task| worker.run(&task)).unwrap_or_else(|error| Some(Report::failed(format!("{error:#}"))))
}
