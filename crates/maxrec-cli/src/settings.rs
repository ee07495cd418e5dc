//! The flags that shape a translation.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::builder::{OsStringValueParser, PathBufValueParser, TypedValueParser};
use maxrec::{Options, Profile, Stored, Workarounds};
use maxrec_formats::read_file;
use maxrec_vulkan::Runner;

use crate::console::plain;
use crate::request_file::RequestFile;
use crate::source::Source;

/// A flag's value, and the file that it was read from.
#[derive(Clone)]
struct Given<T> {
    value: T,
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// What the host can do: `desktop`, `mobile`, `moltenvk`, `minimal`, `portable`, `webgpu`, `device` or a JSON file
    /// [default: desktop, or as --emit and --on need]
    #[arg(long, value_name = "PROFILE", value_parser = OsStringValueParser::new().try_map(parse_profile))]
    profile: Option<Given<Profile>>,
    /// Emulate the denormals, the fused multiply-add and the doubles that the host lacks
    #[arg(long)]
    exact: bool,
    /// Let the driver fuse and simplify floats as it would the original GLSL's
    #[arg(long, conflicts_with = "exact")]
    relaxed: bool,
    /// Leave compilers' idioms and algebraic identities as they are
    #[arg(long)]
    no_folds: bool,
    /// Look every pointer and handle up as the program runs
    #[arg(long)]
    no_tracing: bool,
}

/// The flags of the commands that take programs, which come with less state than cases.
#[derive(clap::Args)]
pub(crate) struct ProgramSettings {
    #[command(flatten)]
    pub(crate) common: Settings,
    /// A JSON file with pipeline state, options and the guest's answers, which override what a program's file says
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(parse_request))]
    request: Option<Given<Arc<RequestFile>>>,
}

impl ProgramSettings {
    /// The files that the flags name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.request.iter().filter_map(|given| given.file.as_deref()).chain(self.common.file())
    }

    /// Gives a program the request file and the flags.
    pub(crate) fn apply<'a>(&'a self, mut source: Source<'a>) -> Result<Source<'a>> {
        source.request_file = self.request.as_ref().map(|given| &*given.value);
        source.request_file.map(|file| file.merge_into(&mut source.program)).transpose()?;
        source.program.request.options = self.common.options(source.program.request.options);
        Ok(source)
    }
}

impl Settings {
    /// The profile's file, if it is not a preset.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.profile.as_ref()?.file.as_deref()
    }

    pub(crate) fn given_profile(&self) -> Option<Profile> {
        self.profile.as_ref().map(|given| given.value.clone())
    }

    pub(crate) fn profile(&self) -> Profile {
        self.given_profile().unwrap_or_default()
    }

    /// The profile of modules that go to naga.
    pub(crate) fn portable_profile(&self) -> Profile {
        let mut profile = self.given_profile().unwrap_or(Profile::portable());
        profile.portable = true;
        profile
    }

    /// The profile of modules that become WGSL.
    pub(crate) fn wgsl_profile(&self) -> Profile {
        let mut profile = self.given_profile().unwrap_or(Profile::webgpu());
        (profile.portable, profile.faults) = (true, profile.faults | Workarounds::WGSL);
        profile
    }

    /// Options with the flags applied.
    pub(crate) fn options(&self, mut options: Options) -> Options {
        options.exact |= self.exact;
        options.relaxed |= self.relaxed;
        options.folds &= !self.no_folds;
        options.tracing &= !self.no_tracing;
        options
    }
}

/// A message may quote its file, and clap prints it as it is.
fn for_clap(error: anyhow::Error) -> String {
    plain(format_args!("{error:#}"))
}

fn parse_request(path: PathBuf) -> Result<Given<Arc<RequestFile>>, String> {
    let read = || Ok(Arc::new(RequestFile::parse(&read_file(&path)?)?));
    Ok(Given { value: read().map_err(for_clap)?, file: Some(path) })
}

fn parse_profile(name: OsString) -> Result<Given<Profile>, String> {
    let preset = Profile::PRESETS.iter().find(|(preset, _)| name.eq_ignore_ascii_case(preset));
    match preset {
        Some((_, profile)) => Ok(Given { value: profile.clone(), file: None }),
        None if name.eq_ignore_ascii_case("device") => {
            let runner = Runner::new(Default::default()).map_err(|error| error.to_string())?;
            Ok(Given { value: runner.profile().clone(), file: None })
        }
        None => Ok(Given { value: read_profile(Path::new(&name)).map_err(for_clap)?, file: Some(name.into()) }),
    }
}

fn read_profile(path: &Path) -> Result<Profile> {
    let presets = Vec::from_iter(Profile::PRESETS.iter().map(|(name, _)| *name)).join(", ");
    let text =
        read_file(path).with_context(|| format!("it is not a preset ({presets}), and cannot be read as a file"))?;
    let profile = Profile::from_json(&text)?;
    profile.validate()?;
    Ok(profile)
}
