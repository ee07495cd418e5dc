//! Records on other hosts, and in other formats than JSON.

use std::collections::HashSet;
use std::fmt::Debug;

use maxrec::{Features, Profile, Stored, Translator, Workarounds};
use maxrec_pipeline::{Linking, Pipeline, PipelineRecord};
use maxrec_tests::{cases_in, own_cases};

use crate::pipelines::programs;
use crate::support::stored;

#[test]
fn a_record_holds_for_hosts_that_differ_in_nothing_that_it_has_read() {
    let case = stored("scenes/mandelbrot");
    let (request, guest) = &programs(&case)[1];
    let record = |profile: &Profile| Translator::new().translate(request, guest, profile).unwrap().record;
    let without = |features| {
        let mut profile = Profile::desktop();
        profile.features -= features;
        profile
    };
    let mut other = without(
        Features::FLOAT64 | Features::INT64 | Features::TESSELLATION | Features::DEVICE_ADDRESSES | Features::DEMOTE,
    );
    (other.subgroup_size, other.shared_bytes, other.storage_alignment) = (64, 1 << 16, 4);
    other.faults = Workarounds::GATHER_ROUNDING | Workarounds::DIVERGENT_BARRIER | Workarounds::DOUBLE_ROUNDING;

    let usual = record(&Profile::desktop());
    assert!(usual.holds(request, guest, &other));
    assert_eq!(HashSet::from([usual.clone(), record(&other)]).len(), 1);
    assert!(!usual.holds(request, guest, &without(Features::FLOAT32_SPECIALS)));
    other.subgroup_size = 3;
    assert!(!usual.holds(request, guest, &other));
}

#[test]
fn a_records_snapshot_gives_the_same_module() {
    let mut translator = Translator::new().verifying(false);
    for (name, case) in cases_in(&own_cases()) {
        for ((request, guest), profile) in
            programs(&case).iter().zip([Profile::mobile(), Profile::desktop()].iter().cycle())
        {
            let Ok(first) = translator.translate(request, guest, profile) else { continue };
            let snapshot = first.record.snapshot().expect(&name);
            assert!(
                translator.translate(first.record.request(), &snapshot, profile).unwrap().words == first.words,
                "{name}"
            );
        }
    }
}

#[test]
fn a_pipeline_replays_for_any_host() {
    let (mut translator, mut held) = (Translator::new().verifying(false), [0; 2]);
    for (name, case) in cases_in(&own_cases()) {
        for (linking, (_, host)) in [Linking::Forward, Linking::Backward].into_iter().cycle().zip(Profile::PRESETS) {
            let all = programs(&case);
            let record = Pipeline::translate(&mut translator, &all, linking, &Profile::desktop()).unwrap().record();
            let Ok(direct) = Pipeline::translate(&mut translator, &all, linking, host) else { continue };
            let Ok(replayed) = Pipeline::replay(&mut translator, &record, host) else { continue };
            // Only this host may ask the guest some things, which the record lacks.
            let holds = replayed.holds(&all, host);
            assert!(holds || *host != Profile::desktop(), "{name}");
            assert!(!holds || (replayed.record(), replayed.digest()) == (direct.record(), direct.digest()), "{name}");
            held[usize::from(holds)] += 1;
        }
    }
    assert!(held[1] > 9 * held[0], "{held:?}");
}

fn survives<T: Stored + PartialEq + Debug>(value: &T) {
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_stdvec(value).unwrap()).unwrap(), *value);
    assert_eq!(bincode::deserialize::<T>(&bincode::serialize(value).unwrap()).unwrap(), *value);
    assert_eq!(T::from_json(value.to_json().as_bytes()).unwrap(), *value);
}

#[test]
fn all_that_is_stored_works_in_binary_formats() {
    for (_, case) in cases_in(&own_cases().join("scenes")).into_iter().chain(cases_in(&own_cases().join("texture"))) {
        let mut all = programs(&case);
        for (request, _) in &mut all {
            (request.state.alpha_test, request.parameters.alpha_reference.value) =
                (maxrec::Comparison::Less, f32::NAN.into());
        }
        let pipeline =
            Pipeline::translate(&mut Translator::new(), &all, Linking::Forward, &Profile::desktop()).unwrap();
        survives::<PipelineRecord>(&pipeline.record());
        for module in &pipeline.steps()[0].modules {
            survives(&module.record);
            survives(&module.reflection);
            survives(module.record.profile());
        }
        let mut setup = maxrec::Setup::default();
        (setup.request, setup.guest) = (all[0].0.clone(), case.programs[0].guest.clone());
        survives(&setup);
    }
}
