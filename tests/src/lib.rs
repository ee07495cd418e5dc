//! What the tests share: a Vulkan runner, outside tools and the folders of cases.
//!
//! When a tool is missing, what needs it is left out with one plain notice. When `CI` is set, that is a failure.
//! `cargo xtask test` provides the tools.

#![allow(clippy::expect_used, clippy::missing_panics_doc, clippy::panic, reason = "a test fails by panicking")]

pub mod random;
mod report;
mod tools;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/cache.md")]
#[doc = include_str!("../../docs/emulation.md")]
#[doc = include_str!("../../docs/engine.md")]
#[doc = include_str!("../../docs/extending.md")]
#[doc = include_str!("../../docs/hosts.md")]
#[doc = include_str!("../../docs/limits.md")]
#[doc = include_str!("../../docs/pipelines.md")]
#[doc = include_str!("../../docs/renderers.md")]
#[doc = include_str!("../../docs/tutorial.md")]
#[doc = include_str!("../../docs/wrong-picture.md")]
struct Manual;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use maxrec::{Options, Profile, Translator};
use maxrec_cases::{Case, Outcome, Program};
use maxrec_vulkan::{Error, Runner, Settings};
use walkdir::WalkDir;

pub use crate::report::notice;
use crate::report::{available, passed};
pub use crate::tools::{check_translation, glslang, glslang_module, spirv_as, spirv_cross, spirv_opt, spirv_val};

/// The runners that no test is using, each with the profile that it was opened for.
static IDLE: Mutex<Vec<(Profile, Runner)>> = Mutex::new(Vec::new());

static DEVICE_PROFILE: LazyLock<Option<Profile>> = LazyLock::new(|| {
    available("every run on Vulkan", || match open(None) {
        Err(Error::Unavailable(reason)) => Err(reason),
        opened => Ok(opened.expect("the device opens").profile().clone()),
    })
});

/// The project's own cases.
pub fn own_cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

/// The full set of cases, if it lies beside the checkout.
pub fn shared_cases() -> Option<PathBuf> {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cases").canonicalize().ok()
}

/// Each case under a folder, by its path from there without the extension.
///
/// # Panics
/// If the folder holds none, or one cannot be read.
pub fn cases_in(folder: &Path) -> Vec<(String, Case)> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| passed(entry).into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let name = |path: &Path| passed(path.strip_prefix(folder)).with_extension("").to_string_lossy().replace('\\', "/");
    let cases: Vec<_> = files.map(|path| (name(&path), passed(Case::read(&path)))).collect();
    assert!(!cases.is_empty(), "{} holds no cases", folder.display());
    cases
}

/// A case's program, from assembly text.
///
/// # Panics
/// If the text is malformed.
#[track_caller]
pub fn assembled(text: &str) -> Program {
    let listing = passed(maxrec_isa::assemble(text).map_err(|error| format!("{error} of\n{text}")));
    let mut program = Program::new(listing.request.stage, []);
    (program.guest, program.request) = (listing.snapshot(), listing.request);
    program
}

/// All that the device can do, or `None` without Vulkan and its validation layers.
pub fn device_profile() -> Option<&'static Profile> {
    DEVICE_PROFILE.as_ref()
}

fn open(profile: Option<Profile>) -> Result<Runner, Error> {
    let mut settings = Settings::default();
    (settings.profile, settings.validate) = (profile, true);
    Runner::new(settings)
}

/// A validating runner of its own for a narrower profile, or `None` without Vulkan.
pub fn runner_for(profile: Profile) -> Option<Runner> {
    device_profile().map(|_| open(Some(profile)).expect("the device opens"))
}

/// Lends `work` a validating runner with the device's profile, or gives `None` without Vulkan.
pub fn with_runner<T>(work: impl FnOnce(&mut Runner) -> T) -> Option<T> {
    with_runner_for(device_profile()?, work)
}

/// As [`with_runner`], for a narrower profile that many tests use.
pub fn with_runner_for<T>(profile: &Profile, work: impl FnOnce(&mut Runner) -> T) -> Option<T> {
    let idle = || IDLE.lock().expect("nothing panics under this lock");
    let spare = idle().extract_if(.., |(own, _)| own == profile).next();
    let mut runner = spare.map(|(_, runner)| runner).or_else(|| runner_for(profile.clone()))?;
    let result = work(&mut runner);
    idle().push((profile.clone(), runner));
    Some(result)
}

/// Translates and runs a case, and gives its outcome, or `None` without Vulkan.
///
/// # Panics
/// If `spirv-val` rejects a module, or the case does not run, or the outcome is not what the case expects.
#[track_caller]
pub fn assert_passes(case: &Case, options: Options) -> Option<Outcome> {
    for profile in [Some(&Profile::desktop()), device_profile()].into_iter().flatten() {
        for translation in passed(maxrec_vulkan::translate(&mut Translator::new(), case, profile, options)) {
            passed(check_translation(&translation, profile));
        }
    }
    let outcome = passed(with_runner(|runner| runner.run(case, options))?);
    passed(case.check(&outcome));
    Some(outcome)
}
