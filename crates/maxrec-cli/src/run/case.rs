//! Runs one case, in the process that has the driver.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use maxrec::{Options, Profile, Translation};
use maxrec_cases::{Case, Outcome};
use maxrec_interp::Interpreter;
use maxrec_vulkan::{Module, Runner};
use serde::{Deserialize, Serialize};

use crate::picture;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
pub(super) enum Host {
    /// The translated programs, on the first Vulkan 1.3 device
    Vulkan,
    /// As `vulkan`, after each module has gone through naga and back to SPIR-V
    Naga,
    /// As `vulkan`, after each program has been decompiled, and compiled by glslang
    Glsl,
    /// The Maxwell code itself, untranslated; a case that draws or samples a texture is skipped
    Interpreter,
}

/// How all cases are run.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) host: Host,
    pub(super) profile: Option<Profile>,
    pub(super) options: Options,
    pub(super) validate: bool,
    pub(super) pictures: bool,
    pub(super) timeout: Duration,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// The path of a case, and whether it was an argument. An `OsString` survives JSON whatever its bytes are.
    File(std::ffi::OsString, bool),
    Text(Vec<u8>),
}

/// Why a case did not pass.
#[derive(Serialize, Deserialize)]
pub(super) enum Miss {
    Failed(String),
    Skipped(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) verdict: Result<(), Miss>,
    pub(super) pictures: Vec<Result<Vec<u8>, String>>,
}

impl Report {
    pub(super) fn failed(reason: String) -> Self {
        Self { verdict: Err(Miss::Failed(reason)), pictures: Vec::new() }
    }
}

impl From<maxrec_vulkan::Error> for Miss {
    fn from(error: maxrec_vulkan::Error) -> Self {
        if error.is_skip() { Self::Skipped(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}

pub(super) struct Backend {
    setup: Setup,
    /// The interpreter needs none.
    runner: Option<Runner>,
}

impl Backend {
    pub(super) fn new(setup: Setup) -> Result<Self> {
        let mut settings = maxrec_vulkan::Settings::default();
        // The parent's clock ends a case. This one only keeps the driver's from running out first.
        (settings.profile, settings.validate, settings.timeout) =
            (setup.profile.clone(), setup.validate, Some(Duration::MAX));
        Ok(Self { runner: (setup.host != Host::Interpreter).then(|| Runner::new(settings)).transpose()?, setup })
    }

    /// Also gives the translations that it ran.
    fn outcome(&mut self, case: &Case) -> Result<(Outcome, Vec<Translation>), Miss> {
        let Some(runner) = &mut self.runner else {
            return match Interpreter::new().run(case) {
                Ok(run) => Ok((run.outcome, Vec::new())),
                Err(error) if error.needs_gpu() => Err(Miss::Skipped(error.to_string())),
                Err(error) => Err(Miss::Failed(error.to_string())),
            };
        };
        let mut translations = runner.translate(case, self.setup.options)?;
        for Translation { words, reflection, .. } in translations.iter_mut().filter(|_| self.setup.host == Host::Naga) {
            *words = maxrec::naga::round_trip(words, reflection).map_err(|error| Miss::Failed(error.to_string()))?;
        }
        for translation in translations.iter_mut().filter(|_| self.setup.host == Host::Glsl) {
            super::glslang::recompile(translation).map_err(|error| Miss::Failed(format!("{error:#}")))?;
        }
        let modules: Vec<_> = translations.iter().map(Module::from).collect();
        Ok((runner.execute(case, &modules)?, translations))
    }

    /// Gives `None` for JSON of another kind that a folder holds.
    pub(super) fn run(&mut self, task: Task) -> Option<Report> {
        let (case, is_named) = match task {
            Task::File(path, is_named) => (Case::read(&PathBuf::from(path)), is_named),
            Task::Text(text) => (Case::from_json(&text, ".".as_ref()), true),
        };
        let mut pictures = Vec::new();
        let verdict = match case {
            Err(maxrec_cases::Error::Foreign) if !is_named => return None,
            Err(error) => Err(Miss::Failed(error.to_string())),
            Ok(case) => self.outcome(&case).and_then(|(outcome, translations)| {
                if let Some(draw) = case.draw.as_ref().filter(|_| self.setup.pictures) {
                    let encoded = draw
                        .targets
                        .iter()
                        .zip(&outcome.targets)
                        .map(|(target, words)| picture::encode(draw, target.format, words));
                    pictures.extend(encoded.map(|picture| picture.map_err(|error| format!("{error:#}"))));
                }
                Ok(maxrec_vulkan::judge(&case, &translations, &outcome)?)
            }),
        };
        Some(Report { verdict, pictures })
    }
}
