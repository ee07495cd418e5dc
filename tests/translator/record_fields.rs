//! A change of any field that alters a module makes its record stop holding. The fields come from the JSON forms, so a
//! new one is tested without being named here.

use std::collections::BTreeSet;

use maxrec::{Features, Profile, Request, Translator, Workarounds};
use maxrec_cases::Shader;
use maxrec_tests::{cases_in, own_cases, shared_cases};
use rayon::prelude::*;
use serde_json::{Value, json};

/// Values of every shape that some field has. Those that a field does not take are passed over.
fn candidates(old: &Value) -> Vec<Value> {
    let names = "vertex geometry fragment points lines_adjacency isolines fractional_odd less never baked pushed 1.3 FRAGMENT SIGNED";
    let lists = json!([
        [2, 2, 1], [112, 116, 128], ["unsigned_scaled", "disabled"], ["signed", "unsigned"], ["SPV_KHR_other"], [[4459, 32]],
        [[{"output": 0}, [18]]], [{"stride": 8, "words": [28, 33]}],
        [{"location": 1, "bits": [8, 8, 0, 0]}], {"set": 2, "binding": 40}
    ]);
    let flip = |bits: u128| Features::from_bits_retain(bits) ^ Profile::desktop().features;
    match old {
        Value::Bool(old) => vec![json!(!old)],
        Value::Number(number) if number.is_f64() => vec![json!(2.5)],
        Value::Number(_) => [3, 8, 16_384].map(Value::from).into(),
        _ if *old == json!(Profile::desktop().features) => {
            Features::all().iter().map(|it| json!(flip(it.bits()))).collect()
        }
        _ => {
            let workarounds = Workarounds::all().iter().map(|it| json!(it));
            names
                .split(' ')
                .map(Value::from)
                .chain(workarounds)
                .chain(lists.as_array().unwrap().clone())
                .chain([json!(8)])
                .collect()
        }
    }
}

fn leaves(value: &Value, path: String) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| leaves(field, format!("{path}/{key}"))).collect()
        }
        _ => vec![path],
    }
}

/// Each field of the default request and profile, with a value that it takes.
fn changes() -> Vec<(String, Value)> {
    let usual = json!({"request": Request::default(), "profile": Profile::desktop()});
    // Only linking sets that one.
    let pairs =
        leaves(&usual, String::new()).into_iter().filter(|path| path != "/request/emulation").flat_map(|path| {
            let taken = candidates(usual.pointer(&path).unwrap())
                .into_iter()
                .filter(|new| changed(&usual, &path, new).is_some());
            let pairs: Vec<_> = taken.map(|new| (path.clone(), new)).collect();
            assert!(!pairs.is_empty(), "no candidate suits {path}");
            pairs
        });
    pairs.collect()
}

fn changed(inputs: &Value, path: &str, new: &Value) -> Option<(Request, Profile)> {
    let mut inputs = inputs.clone();
    *inputs.pointer_mut(path)? = new.clone();
    serde_json::from_value(inputs["request"].take()).ok().zip(serde_json::from_value(inputs["profile"].take()).ok())
}

/// Returns the fields of which a change has made the record stale.
fn check(name: &str, shader: Shader, mut request: Request, changes: &[(String, Value)]) -> BTreeSet<String> {
    let (mut translator, profile, mut stale) =
        (Translator::new().verifying(false), Profile::desktop(), BTreeSet::new());
    // Some parameters are read only with it on, and a missed read of it shows only with it off.
    request.state.scales_resolution |= name.len().is_multiple_of(2);
    let before = translator.translate(&request, &shader, &profile).unwrap();
    let inputs = json!({"request": request, "profile": profile});
    for (path, new) in changes.iter().filter(|(path, _)| !path.starts_with("/request/limits")) {
        let Some((request, profile)) = changed(&inputs, path, new) else { continue };
        if !before.record.holds(&request, &shader, &profile) {
            stale.insert(path.clone());
            continue;
        }
        let after = translator.translate(&request, &shader, &profile);
        assert!(after.as_ref() == Ok(&before), "{name}: with {path} at {new}, the record holds for another result");
    }
    stale
}

#[test]
fn no_field_alters_a_module_unnoticed() {
    let (changes, mut programs) = (changes(), BTreeSet::new());
    let cases: Vec<_> = [own_cases()].into_iter().chain(shared_cases()).flat_map(|folder| cases_in(&folder)).collect();
    let shaders = cases.iter().flat_map(|(name, case)| case.shaders().map(move |shader| (name, shader)));
    let shaders: Vec<_> = shaders.filter(|(_, shader)| programs.insert(&shader.program().guest.code)).collect();
    let stale = shaders.par_iter().flat_map(|&(name, shader)| check(name, shader, shader.request(None), &changes));
    let stale: BTreeSet<_> = stale.collect();
    for field in [
        "state/scales_resolution",
        "state/alpha_test",
        "state/input_topology",
        "options/exact",
        "launch/workgroup_size",
    ] {
        assert!(stale.contains(&format!("/request/{field}")), "{field} never mattered");
    }
}
