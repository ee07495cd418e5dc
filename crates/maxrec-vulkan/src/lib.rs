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
mod descriptors;
mod device;
mod draw;
mod error;
mod execute;
mod features;
mod image;
mod job;
mod memory;
mod module;
mod multisample;
mod pipeline;
mod sampler;
mod settings;
mod sparse;
mod stage;
mod view;

use std::time::Duration;

use maxrec::{Features, Options, Profile, Request, Stage, Translation, Translator};
use maxrec_cases::{Case, Need, Outcome};

use device::Device;
pub use error::Error;
pub use module::Module;
pub use settings::Settings;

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
        &self.device.profile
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
        translate(&mut self.translator, case, &self.device.profile, options)
    }

    /// Runs a case with modules that were made elsewhere: one for each of its programs, and perhaps one for the layer.
    ///
    /// The driver trusts them: without [`Settings::validate`], an invalid module may crash it.
    ///
    /// # Errors
    /// If the case is invalid, the host lacks something, a resource cannot be bound, or Vulkan reports an error.
    pub fn execute(&mut self, case: &Case, modules: &[Module]) -> Result<Outcome, Error> {
        self.admit(case)?;
        let stages = || case.programs.iter().map(|it| it.request.stage);
        let is_own = |stage: &Stage| *stage != Stage::Geometry || stages().any(|own| own == *stage);
        if !modules.iter().map(|it| it.reflection.stage).filter(is_own).eq(stages()) {
            return Err(Error::Binding("the modules are not for the stages of the case's programs".into()));
        }
        if self.device.lost.get() {
            self.device = Device::open(&self.settings)?;
        }
        let outcome = execute::execute(&self.device, case, modules);
        self.device.take_validation_errors().and(outcome)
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
    let failed = |stage| move |error| Error::Translation { stage, error };
    let (mut shaders, mut translations) = (Vec::from_iter(case.shaders()), Vec::<Translation>::new());
    if case.draw.as_ref().is_some_and(|draw| draw.links_backwards) {
        shaders.reverse();
    }
    for shader in &shaders {
        let mut request = shader.request(translations.last().map(|neighbour| &neighbour.reflection));
        (request.options, request.state.scales_elements) = (options, request.state.scales_resolution);
        request.bindings = Default::default();
        request.bindings.first = translations.iter().map(|it| it.reflection.bindings().count() as u32).sum();
        translations.push(translator.translate(&request, shader, profile).map_err(failed(request.stage))?);
    }
    translations.sort_by_key(|translation| translation.reflection.stage);
    let index = translations.partition_point(|translation| translation.reflection.stage < Stage::Fragment);
    let last = translations[..index].last().map(|last| &last.reflection.interface);
    if let Some((last, shader)) = last.filter(|last| last.layer_location().is_some()).zip(shaders.first()) {
        // Only the last stage before the rasterizer can have transform feedback.
        error::host_has(last.captures.is_empty(), Features::VERTEX_LAYER)?;
        let mut request = Request::new(Stage::Geometry);
        (request.sets_layer, request.options, request.state.previous_outputs) = (true, options, Some(last.outputs));
        request.state.input_topology = shader.request(None).state.input_topology;
        translations.insert(index, translator.translate(&request, shader, profile).map_err(failed(Stage::Geometry))?);
    }
    Ok(translations)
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
