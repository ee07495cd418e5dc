//! Which wrong results a translation's reports excuse: only those that the reported approximations can cause.

use maxrec::{Approximation, ApproximationKind, Features, Options, Profile};
use maxrec_cases::{Case, Outcome};
use maxrec_interp::{Doubts, Interpreter};
use maxrec_tests::{device_profile, own_cases, runner_for, with_runner};
use maxrec_vulkan::{Module, Runner};

/// Whether the only wrong words are those that the interpreter sees a reported trait of the host's floats decide.
fn floats_excuse(case: &Case, outcome: &Outcome, reports: &[Approximation]) -> bool {
    use ApproximationKind::{Denormals, FloatSpecials, UnfusedMultiplyAdd};
    let is_reported = reports.iter().any(|it| matches!(it.kind, Denormals | FloatSpecials | UnfusedMultiplyAdd));
    let Ok(reference) = Interpreter::new().doubt_host_floats(true).run(case) else { return false };
    let mut mended = outcome.clone();
    let words = mended.memory.iter_mut().flatten().zip(reference.outcome.memory.iter().flatten());
    for ((word, &right), &doubts) in words.zip(reference.memory_doubts.iter().flatten()) {
        if (doubts | reference.control_doubts).contains(Doubts::HOST_FLOAT) {
            *word = right;
        }
    }
    is_reported && case.check(&mended).is_ok()
}

/// The same host, with just what the reports blame it for lacking. Every other fallback stays.
fn without_causes(mut profile: Profile, device: &Profile, reports: &[Approximation]) -> Profile {
    for report in reports {
        profile.features |= report.lacking;
        match report.kind {
            ApproximationKind::SinglePrecision => profile.features |= Features::FLOAT64,
            ApproximationKind::UniformIndex => profile.features |= Features::NON_UNIFORM_INDEXING,
            ApproximationKind::DroppedOutput if report.lacking.contains(Features::CLIP_DISTANCE) => {
                profile.clip_distances = device.clip_distances
            }
            ApproximationKind::SharedMemory => profile.shared_bytes = device.shared_bytes,
            ApproximationKind::NarrowWarp => {
                (profile.subgroup_size, profile.subgroup_stages) = (device.subgroup_size, device.subgroup_stages)
            }
            _ => {}
        }
    }
    profile
}

/// A wrong result must lie in the words that floats excuse, or go away with the causes that were reported.
pub(crate) fn passes_or_is_excused(runner: &mut Runner, case: &Case, options: Options) -> Result<(), String> {
    let ran = runner.translate(case, options).and_then(|translations| {
        let outcome = runner.execute(case, &translations.iter().map(Module::from).collect::<Vec<_>>())?;
        Ok((translations.into_iter().flat_map(|it| it.reflection.approximations).collect::<Vec<_>>(), outcome))
    });
    let (reports, outcome) = match ran {
        Err(error) if error.is_skip() => return Ok(()),
        other => other.map_err(|error| error.to_string())?,
    };
    let Err(mismatch) = case.check(&outcome) else { return Ok(()) };
    if !options.exact && floats_excuse(case, &outcome, &reports) {
        return Ok(());
    }
    let better = without_causes(runner.profile().clone(), device_profile().unwrap(), &reports);
    let mut better = runner_for(better).unwrap();
    if better.profile() == runner.profile() {
        return Err(format!("{mismatch}, which none of {reports:?} can cause"));
    }
    passes_or_is_excused(&mut better, case, options)
}

#[test]
fn a_report_about_floats_does_not_excuse_another_wrong_word() {
    let mut case = Case::read(&own_cases().join("builtins/float_ceil.json")).unwrap();
    with_runner(|runner| {
        let translations = runner.translate(&case, Options::default()).unwrap();
        assert!(!translations[0].reflection.approximations.is_empty());
        passes_or_is_excused(runner, &case, Options::default()).unwrap();
        let expected = case.memory.iter_mut().flat_map(|range| &mut range.expect).flat_map(|it| &mut it.words);
        expected.flatten().for_each(|word| *word ^= 1 << 30);
        assert!(passes_or_is_excused(runner, &case, Options::default()).unwrap_err().contains("none of"));
    });
}
