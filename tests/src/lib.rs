//! What the tests share: a Vulkan runner, SPIRV-Tools and the folders of cases.
//!
//! When a tool is missing, what needs it is left out with one plain notice. When `CI` is set, that is a failure.
//! `cargo xtask test` provides the tools.

#![allow(clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

pub mod random;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, thread};

use maxrec::{Options, Profile, Translator};
use maxrec_cases::{Case, Outcome};
use maxrec_vulkan::{Error, Runner, Settings};

/// The runners that no test is using.
static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());

static DEVICE_PROFILE: LazyLock<Option<Profile>> = LazyLock::new(|| {
    available("every run on Vulkan", || match open(None) {
        Err(Error::Unavailable(reason)) => Err(reason),
        opened => Ok(opened.expect("the device opens").profile().clone()),
    })
});

static SPIRV_TOOLS: LazyLock<bool> = LazyLock::new(|| {
    let probe = || Command::new("spirv-val").arg("--version").output().map_err(|error| format!("spirv-val: {error}"));
    available("every use of SPIRV-Tools", probe).is_some()
});

fn available<T, E: Display>(what: &str, probe: impl FnOnce() -> Result<T, E>) -> Option<T> {
    // xtask sets this, and says itself what was left out.
    if env::var_os("MAXREC_WITHOUT_TOOLS").is_some() {
        return None;
    }
    let left_out = |reason| {
        let text = format!("left out {what} ({reason}); `cargo xtask test` provides the tools");
        assert!(env::var_os("CI").is_none_or(|value| value.is_empty()), "{text}");
        notice(text);
    };
    probe().map_err(left_out).ok()
}

/// Prints a line that the test harness does not hide.
pub fn notice(text: impl Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}

/// The project's own cases.
pub fn own_cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

/// The full set of cases, if it lies beside the checkout.
pub fn shared_cases() -> Option<PathBuf> {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/cases").canonicalize().ok()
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
    let profile = device_profile()?;
    let idle = || IDLE.lock().expect("nothing panics under this lock");
    let spare = idle().pop();
    let mut runner = spare.or_else(|| runner_for(profile.clone()))?;
    let result = work(&mut runner);
    idle().push(runner);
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
            passed(spirv_val(&translation.words));
        }
    }
    let outcome = passed(with_runner(|runner| runner.run(case, options))?);
    passed(case.check(&outcome));
    Some(outcome)
}

#[track_caller]
fn passed<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Checks a module with `spirv-val --target-env vulkan1.3`, if that is installed.
///
/// # Errors
/// The validator's message.
pub fn spirv_val(words: &[u32]) -> Result<(), String> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    spirv_tool("spirv-val", &["-"], &bytes).transpose().map(drop)
}

/// Assembles a module, or gives `None` without SPIRV-Tools.
///
/// # Panics
/// If the text is faulty.
#[track_caller]
pub fn spirv_as(text: &str) -> Option<Vec<u32>> {
    let bytes = passed(spirv_tool("spirv-as", &["-", "-o", "-"], text.as_bytes())?);
    Some(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

fn spirv_tool(name: &str, arguments: &[&str], input: &[u8]) -> Option<Result<Vec<u8>, String>> {
    SPIRV_TOOLS.then(|| {
        let mut command = Command::new(name);
        command.args(["--target-env", "vulkan1.3"]).args(arguments);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.expect("SPIRV-Tools start");
        let mut stdin = child.stdin.take().expect("standard input is piped");
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().expect("SPIRV-Tools end")
        });
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(format!("{name}: {}", String::from_utf8_lossy(&output.stderr).trim_end())),
        }
    })
}
