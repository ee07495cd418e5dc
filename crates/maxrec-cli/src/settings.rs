//! The flags that shape a translation.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::builder::{OsStringValueParser, TypedValueParser};
use maxrec::{Features, Options, Profile, Request, SpirvVersion, Stages};
use maxrec_formats::{Program, read_file};
use serde::Deserialize;

const PROFILE_VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// What the host can do: `desktop`, or a JSON file [default: desktop; for `run`, what the device has]
    #[arg(long, value_name = "PROFILE", value_parser = OsStringValueParser::new().try_map(parse_profile))]
    pub(crate) profile: Option<Profile>,
    /// Emulate the denormals and the fused multiply-add that the host lacks
    #[arg(long)]
    exact: bool,
    /// Leave compilers' idioms and algebraic identities as they are
    #[arg(long)]
    no_folds: bool,
}

/// A profile's stored form. What it leaves out is as in `desktop`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a profile")]
struct StoredProfile {
    #[serde(rename = "version")]
    _version: u32,
    spirv: Option<SpirvVersion>,
    features: Option<Features>,
    subgroup_size: Option<u32>,
    subgroup_stages: Option<Stages>,
}

#[derive(Deserialize)]
#[serde(expecting = "a profile")]
struct Versioned {
    version: u32,
}

impl Settings {
    pub(crate) fn profile(&self) -> Profile {
        self.profile.clone().unwrap_or_default()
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
    if name.eq_ignore_ascii_case("desktop") {
        return Ok(Profile::desktop());
    }
    read_profile(Path::new(&name)).map_err(|error| format!("{error:#}"))
}

fn read_profile(path: &Path) -> Result<Profile> {
    let text = read_file(path).context("it is not `desktop`, and cannot be read as a file")?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    let Versioned { version } = serde_json::from_slice(text)?;
    ensure!(version == PROFILE_VERSION, "version {version} is not known; {PROFILE_VERSION} is");
    let stored: StoredProfile = serde_json::from_slice(text)?;

    let mut profile = Profile::desktop();
    profile.spirv = stored.spirv.unwrap_or(profile.spirv);
    profile.features = stored.features.unwrap_or(profile.features);
    profile.subgroup_stages = stored.subgroup_stages.unwrap_or(profile.subgroup_stages);
    profile.subgroup_size = stored.subgroup_size.unwrap_or(profile.subgroup_size);
    let lanes = profile.subgroup_size;
    ensure!(lanes.is_power_of_two() && (4..=128).contains(&lanes), "subgroup_size is not a power of two from 4 to 128");
    Ok(profile)
}
