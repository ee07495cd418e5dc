//! Each version of each stored format still opens whole.

use std::fs;
use std::path::Path;

use maxrec::{OUTPUT_VERSION, Profile, Record, Reflection, Setup, Stored, Translator};
use maxrec_cases::Case;
use maxrec_pipeline::{Pipeline, PipelineRecord};
use serde_json::Value;

/// Whether all that `old` holds is in `new`, which may have gained fields.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().all(|(key, old)| key == "version" || new.get(key).is_some_and(|new| is_kept(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => old == new,
    }
}

fn sample(name: &str, version: u32) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("stored/{name}.{version}.json"))).unwrap()
}

#[track_caller]
fn assert_kept(sample: &[u8], written: &str) {
    assert!(is_kept(&serde_json::from_slice(sample).unwrap(), &serde_json::from_str(written).unwrap()), "{written}");
}

fn each_version<T: Stored>(name: &str) -> Vec<T> {
    let open = |sample: Vec<u8>| {
        let value = T::from_json(&sample).unwrap();
        assert_kept(&sample, &value.to_json());
        value
    };
    (1..=T::VERSION).map(|version| open(sample(name, version))).collect()
}

#[test]
fn stored_samples_open_whole() {
    each_version::<Profile>("profile");
    for record in each_version::<PipelineRecord>("pipeline") {
        assert_eq!(Pipeline::replay(&mut Translator::new(), &record, &Profile::moltenvk()).unwrap().steps().len(), 3);
    }
    let (setup, reflection) =
        (each_version::<Setup>("request").remove(0), each_version::<Reflection>("reflection").remove(0));
    let made = Translator::new().translate(&setup.request, &setup.guest, &Profile::desktop()).unwrap();
    for record in each_version::<Record>("record") {
        assert_eq!(Translator::new().replay(&record).unwrap().words, made.words);
        assert!(record.output_version() != OUTPUT_VERSION || made.reflection == reflection);
    }
    let case = sample("case", 1);
    assert_kept(&case, &Case::from_json(&case, Path::new(".")).unwrap().to_json().unwrap());
}

#[test]
fn a_name_in_another_letter_case_is_explained() {
    for text in [r#"{"version": 1, "Spirv": "1.3"}"#, r#"{"version": 1, "features": "int64"}"#] {
        assert!(Profile::from_json(text.as_bytes()).unwrap_err().to_string().contains("letter case matters"), "{text}");
    }
    let error = Setup::from_json(br#"{"version": 1, "request": {"stage": "Fragment"}}"#).unwrap_err().to_string();
    assert!(error.contains("`Fragment`") && error.contains("letter case matters"), "{error}");
}
