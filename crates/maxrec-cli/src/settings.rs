//! The flags that shape a translation.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use clap::builder::{OsStringValueParser, TypedValueParser};
use maxrec::{Options, Profile, Request, Stored};
use maxrec_formats::{Program, read_file};
use maxrec_vulkan::Runner;

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// What the host can do: `desktop`, `mobile`, `minimal`, `portable`, `device` or a JSON file [default: desktop, or
    /// as --emit and --on need]
    #[arg(long, value_name = "PROFILE", value_parser = OsStringValueParser::new().try_map(parse_profile))]
    pub(crate) profile: Option<Profile>,
    /// Emulate the denormals, the fused multiply-add and the doubles that the host lacks
    #[arg(long)]
    exact: bool,
    /// Leave compilers' idioms and algebraic identities as they are
    #[arg(long)]
    no_folds: bool,
}

impl Settings {
    pub(crate) fn profile(&self) -> Profile {
        self.profile.clone().unwrap_or_default()
    }

    /// The profile of modules that go to naga.
    pub(crate) fn portable_profile(&self) -> Profile {
        let mut profile = self.profile.clone().unwrap_or(Profile::portable());
        profile.portable = true;
        profile
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        (options.exact, options.folds) = (self.exact, !self.no_folds);
        options
    }

    pub(crate) fn request(&self, program: &Program) -> Request {
        let mut request = program.request.clone();
        request.options = self.options();
        request
    }
}

fn parse_profile(name: OsString) -> Result<Profile, String> {
    let preset = Profile::PRESETS.into_iter().find(|(preset, _)| name.eq_ignore_ascii_case(preset));
    match preset {
        Some((_, profile)) => Ok(profile),
        None if name.eq_ignore_ascii_case("device") => {
            Runner::new(Default::default()).map(|runner| runner.profile().clone()).map_err(|error| error.to_string())
        }
        None => read_profile(Path::new(&name)).map_err(|error| format!("{error:#}")),
    }
}

fn read_profile(path: &Path) -> Result<Profile> {
    let profile = Profile::from_json(&read_file(path).context("it is no preset, and cannot be read as a file")?)?;
    profile.validate()?;
    Ok(profile)
}
