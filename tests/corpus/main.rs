//! Translates, validates and runs whole folders of cases.

#![cfg(test)]

use std::collections::HashSet;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use maxrec::{Options, Profile, Translator};
use maxrec_cases::Case;
use maxrec_tests::{device_profile, notice, own_cases, shared_cases, spirv_val, with_runner};
use rayon::prelude::*;
use walkdir::WalkDir;

/// The failures that are spelt out.
const SHOWN: usize = 40;

/// The modules that `spirv-val` has been given. Many cases share a program.
static VALIDATED: LazyLock<Mutex<HashSet<Vec<u32>>>> = LazyLock::new(Mutex::default);

#[derive(PartialEq)]
enum Verdict {
    Passed,
    NotRun,
}

fn check(name: &str, path: &Path) -> Result<Verdict, String> {
    let case = Case::read(path).map_err(|error| error.to_string())?;
    let mut options = Options::default();
    options.exact = name.starts_with("isa-exact/");

    for (label, profile) in [("desktop", Some(&Profile::desktop())), ("the device", device_profile())] {
        let Some(profile) = profile else { continue };
        let translations = match maxrec_vulkan::translate(&mut Translator::new(), &case, profile, options) {
            Ok(translations) => translations,
            // Whether the device may lack a feature is judged when the case is run.
            Err(error) if error.is_skip() && Some(profile) == device_profile() => continue,
            Err(error) => return Err(format!("for {label}: {error}")),
        };
        for translation in translations {
            if VALIDATED.lock().unwrap().insert(translation.words.clone()) {
                let stage = translation.reflection.stage;
                spirv_val(&translation.words).map_err(|error| format!("{stage} module for {label}: {error}"))?;
            }
        }
    }

    let verdict = with_runner(|runner| match runner.run(&case, options) {
        Ok(outcome) => case.check(&outcome).map(|()| Verdict::Passed).map_err(|mismatch| mismatch.to_string()),
        // lavapipe has all that the other cases need, so there a skip is a fault.
        Err(error) if error.is_skip() && !runner.device_name().starts_with("llvmpipe") => {
            notice(format_args!("skipped {name}: {error}"));
            Ok(Verdict::NotRun)
        }
        Err(error) => Err(error.to_string()),
    });
    verdict.unwrap_or(Ok(Verdict::NotRun))
}

fn check_folder(folder: &Path) {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(!files.is_empty(), "{} holds no cases", folder.display());

    let results = files.par_iter().with_max_len(1).map(|path| {
        let name = path.strip_prefix(folder).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        let result = std::panic::catch_unwind(|| check(&name, path)).unwrap_or(Err("panicked".into()));
        result.map_err(|error| format!("{name}: {error}"))
    });
    let results: Vec<_> = results.collect();
    let failures: Vec<&str> = results.iter().filter_map(|result| Some(result.as_ref().err()?.as_str())).collect();
    let count = |verdict| results.iter().flatten().filter(|&found| *found == verdict).count();
    let [passed, not_run] = [Verdict::Passed, Verdict::NotRun].map(count);
    let failed = failures.len();
    notice(format_args!("{}: {passed} passed, {failed} failed, {not_run} not run", folder.display()));
    assert!(failures.is_empty(), "{failed} cases failed, first:\n{}", failures[..failed.min(SHOWN)].join("\n"));
}

#[test]
fn own_cases_pass() {
    check_folder(&own_cases());
}

#[test]
fn shared_cases_pass() {
    match shared_cases() {
        Some(folder) => check_folder(&folder),
        None => notice("../shared/cases is absent, so only the project's own cases are run"),
    }
}
