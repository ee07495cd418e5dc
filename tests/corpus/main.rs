//! Translates, validates and runs whole folders of cases.

#![cfg(test)]

mod decompiled;
mod excuses;
mod hosts;
mod other_compilers;
mod swiftshader;
mod through_naga;

use std::collections::HashSet;
use std::panic::{RefUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use maxrec::{Options, Profile, Translation, Translator};
use maxrec_cases::Case;
use maxrec_tests::{cases_in, check_translation, device_profile, notice, own_cases, shared_cases, with_runner};
use rayon::prelude::*;

/// The failures that are spelt out.
const SHOWN: usize = 40;

/// The modules that have been checked. Many cases share a program.
static CHECKED: LazyLock<Mutex<HashSet<Vec<u32>>>> = LazyLock::new(Mutex::default);

#[derive(PartialEq)]
enum Verdict {
    Passed,
    NotRun,
}

/// Translates a case and validates its modules. If it needs what the profile lacks, there are none.
fn translate(case: &Case, profile: &Profile, options: Options) -> Result<Vec<Translation>, String> {
    let translations = match maxrec_vulkan::translate(&mut Translator::new(), case, profile, options) {
        Err(error) if error.is_skip() => return Ok(Vec::new()),
        other => other.map_err(|error| error.to_string())?,
    };
    for translation in translations.iter().filter(|it| CHECKED.lock().unwrap().insert(it.words.clone())) {
        check_translation(translation, profile)
            .map_err(|error| format!("{} module: {error}", translation.reflection.stage))?;
    }
    Ok(translations)
}

/// The project's own cases, and the full set if it is there.
fn folders() -> impl Iterator<Item = PathBuf> {
    [own_cases()].into_iter().chain(shared_cases())
}

/// Checks cases side by side, and gives the number that were not run.
fn check_all<T: Sync + RefUnwindSafe>(
    what: &str,
    cases: &[(String, T)],
    check: impl Fn(&str, &T) -> Result<Verdict, String> + Sync + RefUnwindSafe,
) -> usize {
    let results = cases.par_iter().with_max_len(1).map(|(name, case)| {
        catch_unwind(|| check(name, case)).unwrap_or(Err("panicked".into())).map_err(|error| format!("{name}: {error}"))
    });
    let results: Vec<_> = results.collect();
    let failures: Vec<&str> = results.iter().filter_map(|result| Some(result.as_ref().err()?.as_str())).collect();
    let count = |verdict| results.iter().flatten().filter(|&found| *found == verdict).count();
    let ([passed, not_run], failed) = ([Verdict::Passed, Verdict::NotRun].map(count), failures.len());
    notice(format_args!("{what}: {passed} passed, {failed} failed, {not_run} not run"));
    assert!(failures.is_empty(), "{failed} cases failed, first:\n{}", failures[..failed.min(SHOWN)].join("\n"));
    not_run
}

fn on_the_device(name: &str, case: &Case) -> Result<Verdict, String> {
    let mut options = Options::default();
    (options.exact, options.emulate_stages, options.spill_shared_memory) = (name.starts_with("isa-exact/"), true, true);
    for (preset, profile) in Profile::PRESETS.iter().filter(|(_, profile)| !profile.portable) {
        let translations = translate(case, profile, options).map_err(|error| format!("for {preset}: {error}"))?;
        assert!(!translations.is_empty(), "{preset} has no fallback for it");
    }
    if let Some(profile) = device_profile() {
        translate(case, profile, options)?;
    }
    let verdict = with_runner(|runner| match runner.run(case, options) {
        Ok(outcome) => case.check(&outcome).map(|()| Verdict::Passed).map_err(|mismatch| mismatch.to_string()),
        // lavapipe has all that the cases need, so there a skip is a fault.
        Err(error) if error.is_skip() && !runner.device_name().starts_with("llvmpipe") => {
            notice(format_args!("skipped {name}: {error}"));
            Ok(Verdict::NotRun)
        }
        Err(error) => Err(error.to_string()),
    });
    verdict.unwrap_or(Ok(Verdict::NotRun))
}

#[test]
fn cases_pass_on_the_device() {
    if shared_cases().is_none() {
        notice("../shared/cases is absent, so only the project's own cases are run");
    }
    for folder in folders() {
        check_all(&folder.display().to_string(), &cases_in(&folder), on_the_device);
    }
}
