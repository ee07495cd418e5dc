//! A seeded share of the fuzzing, on a thread with a small stack.

use fastrand::Rng;
use maxrec_fuzz::{Made, Mutator, TARGETS, changed_seed, seeds};
use maxrec_tests::{check_translation, own_cases};

use crate::support::on_a_small_stack;

const INPUTS: u64 = 1500;
/// `spirv-val` takes far longer than a translation.
const VALIDATED_ONE_IN: u64 = 13;

fn run_all(name: &str, input: impl Fn(u64) -> Made + Sync) -> usize {
    let modules = on_a_small_stack(|| Vec::from_iter((0..INPUTS).filter_map(|number| Some((number, input(number)?)))));
    for (number, made) in modules.iter().filter(|(number, _)| number % VALIDATED_ONE_IN == 0) {
        for module in &made.modules {
            assert_eq!(check_translation(module, &made.profile), Ok(()), "{name} {number}");
        }
    }
    modules.len()
}

#[test]
fn mutations_give_valid_modules_or_an_error() {
    let mutator = Mutator::new(&own_cases());
    assert!(run_all("mutation", |number| mutator.run(number)) > 300);
}

#[test]
fn each_target_survives_its_seeds_with_changed_bytes() {
    for (name, target) in TARGETS {
        let seeds = seeds(name, &own_cases());
        let modules = run_all(name, |number| target(&changed_seed(&seeds, &mut Rng::with_seed(number))));
        assert!(modules > 30 || name == "assembly", "{name} gives only {modules} modules");
    }
}
