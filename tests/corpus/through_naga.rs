//! naga's opinion of every case, and the languages that it writes.

use std::collections::HashSet;
use std::sync::Mutex;

use maxrec::naga::{self, Language};
use maxrec::{Options, Profile, Translation};
use maxrec_tests::{cases_in, device_profile, glslang, own_cases, with_runner_for};
use maxrec_vulkan::Module;

use crate::hosts::{exact, is_quick};
use crate::{Verdict, check_all, folders, translate};

fn in_every_language(Translation { words, reflection, .. }: &Translation, compiles: bool) -> Result<(), String> {
    for language in [Language::Wgsl, Language::Msl, Language::Hlsl, Language::Glsl] {
        match (language, naga::write(words, reflection, language)) {
            (_, Err(naga::Error::Inexpressible(_, reason))) if is_known_gap(language, &reason) => {}
            (_, Err(error)) => return Err(error.to_string()),
            (Language::Wgsl, Ok(text)) => naga::check_wgsl(&text).map_err(|error| format!("its WGSL: {error}"))?,
            (Language::Glsl, Ok(text)) if compiles => glslang(&text, reflection.stage)?,
            _ => {}
        }
    }
    Ok(())
}

/// What a language itself lacks.
fn is_known_gap(language: Language, reason: &str) -> bool {
    let gaps: &[&str] = match language {
        Language::Wgsl => &["PointSize", "PointCoord", "depth textures of one dimension"],
        Language::Hlsl => &["PointSize", "PointCoord", "CLIP_DISTANCES"],
        _ => &["depth textures of one dimension"],
    };
    gaps.iter().any(|gap| reason.contains(gap))
}

#[test]
fn naga_agrees_with_each_reflection_and_writes_every_language() {
    let written = Mutex::new(HashSet::new());
    for folder in folders() {
        // glslang is slow to start.
        let compiles = folder == own_cases() || std::env::var_os("MAXREC_COMPILE_ALL_GLSL").is_some();
        let cases = cases_in(&folder);
        let left_out = check_all("naga's languages", &cases, |_, case| {
            let translations = translate(case, &Profile::portable(), Options::default())?;
            translations
                .iter()
                .filter(|it| written.lock().unwrap().insert(it.words.clone()))
                .try_for_each(|translation| in_every_language(translation, compiles))?;
            Ok(if translations.is_empty() { Verdict::NotRun } else { Verdict::Passed })
        });
        assert!(left_out * 8 < cases.len(), "naga cannot express {left_out} of {} cases", cases.len());
    }
}

#[test]
fn what_naga_makes_of_a_module_runs_rightly() {
    let mut cases = cases_in(&own_cases());
    cases.retain(|(_, case)| is_quick(case));
    let left_out = check_all("through naga", &cases, |_, case| {
        let ran = with_runner_for(&Profile::portable(), |runner| {
            let mut translations = runner.translate(case, exact())?;
            for Translation { words, reflection, .. } in &mut translations {
                *words = naga::round_trip(words, reflection).unwrap();
            }
            let outcome = runner.execute(case, &translations.iter().map(Module::from).collect::<Vec<_>>())?;
            maxrec_vulkan::judge(case, &translations, &outcome)
        });
        match ran {
            Some(Ok(())) => Ok(Verdict::Passed),
            Some(Err(error)) if !error.is_skip() => Err(error.to_string()),
            _ => Ok(Verdict::NotRun),
        }
    });
    assert!(device_profile().is_none() || left_out * 8 < cases.len());
}

#[test]
fn exact_modules_are_within_what_naga_is_given() {
    for folder in folders() {
        check_all("naga's limit", &cases_in(&folder), |_, case| {
            let longest = translate(case, &Profile::portable(), exact())?.iter().map(|it| it.words.len()).max();
            match longest {
                Some(words) if words > naga::MOST_WORDS => Err(format!("a module has {words} words")),
                _ => Ok(Verdict::Passed),
            }
        });
    }
}
