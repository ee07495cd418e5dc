//! Runs cases on a Vulkan 1.3 device as a renderer would: it translates each program, binds what the reflection
//! names, draws or dispatches, and reads the results back.
//!
//! The Vulkan loader is opened at run time, so a program that links this crate starts without it.
//!
//! ```no_run
//! use maxrec::Options;
//! use maxrec_cases::Case;
//! use maxrec_vulkan::{Runner, Settings};
//!
//! let case = Case::read("tests/cases/scenes/mandelbrot.json".as_ref())?;
//! let mut runner = Runner::new(Settings::default())?;
//! let outcome = runner.run(&case, Options::default())?;
//! case.check(&outcome)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod bind;
mod calls;
mod descriptors;
mod device;
mod draw;
mod error;
mod execute;

mod image;
mod job;
mod memory;
mod module;
mod multisample;
mod pipeline;
mod sampler;
mod settings;
mod sparse;
mod statistics;

mod view;

use std::time::Duration;

use device::Device;
pub use error::Error;
use execute::programs;
use maxrec::{Options, Profile, Stage, Translation, Translator};
use maxrec_cases::{Case, Need, Outcome};
use maxrec_pipeline::{Linking, Pipeline};
pub use module::Module;
pub use settings::Settings;
#[doc(hidden)]
pub use statistics::Statistic;

/// A device, kept from case to case. To run cases side by side, give each thread its own.
pub struct Runner {
    settings: Settings,
    device: Device,
    translator: Translator,
}

impl Runner {
    /// Opens the first Vulkan 1.3 device, with just the features that the profile and the cases' own state need.
    ///
    /// # Errors
    /// [`Error::Unavailable`] if there is no loader, no such device, or no validation layer when one is asked for.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Ok(Self { device: Device::open(&settings)?, settings, translator: Translator::new() })
    }

    /// The profile for which programs are translated.
    pub fn profile(&self) -> &Profile {
        self.device.host.profile()
    }

    /// The device's name.
    pub fn device_name(&self) -> &str {
        &self.device.name
    }

    /// What the driver took to create the pipeline of the last case, with its shader modules.
    pub fn pipeline_time(&self) -> Duration {
        self.device.pipeline_time.get()
    }

    /// Translates a case's programs and runs them. [`Case::check`] judges the outcome.
    ///
    /// # Errors
    /// If a translation fails, and as [`execute`](Self::execute).
    pub fn run(&mut self, case: &Case, options: Options) -> Result<Outcome, Error> {
        let translations = self.translate(case, options)?;
        self.execute(case, &translations.iter().map(Module::from).collect::<Vec<_>>())
    }

    /// As the function [`translate`], for this device.
    ///
    /// # Errors
    /// If the case is invalid, or a translation fails.
    pub fn translate(&mut self, case: &Case, options: Options) -> Result<Vec<Translation>, Error> {
        self.admit(case)?;
        translate(&mut self.translator, case, self.device.host.profile(), options)
    }

    /// Runs a case with modules that were made elsewhere: one for each of its programs, and perhaps one for the layer,
    /// or those of all steps of an emulated pipeline.
    ///
    /// The driver trusts them: without [`Settings::validate`], an invalid module may crash it.
    ///
    /// # Errors
    /// If the case is invalid, the host lacks something, a resource cannot be bound, or Vulkan reports an error.
    pub fn execute(&mut self, case: &Case, modules: &[Module]) -> Result<Outcome, Error> {
        self.admit(case)?;
        let stages = || case.programs.iter().map(|it| it.request.stage);
        let is_own = |stage: &Stage| *stage != Stage::Geometry || stages().any(|own| own == *stage);
        // Emulation adds modules, and may do without that of a geometry program.
        let is_emulated = modules.iter().any(|it| it.reflection.guest_stage.is_some());
        if !is_emulated && !modules.iter().map(|it| it.reflection.stage).filter(is_own).eq(stages()) {
            return Err(Error::Binding("the modules are not for the stages of the case's programs".into()));
        }
        if self.device.lost.get() {
            self.device = Device::open(&self.settings)?;
        }
        let outcome = execute::execute(&self.device, case, modules);
        self.device.take_validation_errors().and(outcome)
    }

    /// What the driver says of the code that it makes of some modules, for a case's state. Nothing is run.
    ///
    /// # Errors
    /// If the device was not opened with [`Settings::statistics`], and as [`execute`](Self::execute).
    #[doc(hidden)]
    pub fn statistics(&mut self, case: &Case, modules: &[Module]) -> Result<Vec<Statistic>, Error> {
        self.admit(case)?;
        error::host_has(!self.device.pipeline_flags.is_empty(), "pipeline statistics")?;
        statistics::compile(&self.device, case, modules)
    }

    fn admit(&self, case: &Case) -> Result<(), Error> {
        case.validate()?;
        let lanes = self.profile().subgroup_size;
        // Only compute programs get whole warps from a narrower subgroup.
        if case.needs.contains(&Need::Warp32) && lanes < 32 && case.draw.is_some() {
            return Err(Error::Lacks(format!("subgroups of 32 lanes: it has {lanes}")));
        }
        Ok(())
    }
}

/// Translates a case's programs as one pipeline: each is linked to its neighbour, and their bindings run on
/// through set 0. A geometry module is added if the layer needs one. This needs no device.
///
/// # Errors
/// [`Error::Translation`], for the first program that fails.
pub fn translate(
    translator: &mut Translator,
    case: &Case,
    profile: &Profile,
    options: Options,
) -> Result<Vec<Translation>, Error> {
    let programs = programs(case, options);
    let is_backward = case.draw.as_ref().is_some_and(|draw| draw.links_backwards);
    let pipeline = Pipeline::translate(
        translator,
        &programs,
        if is_backward { Linking::Backward } else { Linking::Forward },
        profile,
    )?;
    Ok(pipeline.steps().iter().flat_map(|step| &step.modules).map(|module| Translation::clone(module)).collect())
}

/// Compares an outcome with what a case expects.
///
/// # Errors
/// [`Error::Inexact`] if they differ and a translation reported a limit of the host, else [`Error::Mismatch`].
pub fn judge(case: &Case, translations: &[Translation], outcome: &Outcome) -> Result<(), Error> {
    let mut approximations = translations.iter().flat_map(|it| &it.reflection.approximations);
    case.check(outcome).map_err(|mismatch| match approximations.find(|it| it.is_hosts_limit()) {
        Some(&limit) => Error::Inexact(limit, mismatch),
        None => mismatch.into(),
    })
}
