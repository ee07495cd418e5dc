//! Evaluates both sides of every rule, on instances of its own pattern.

mod evaluate;
pub(super) mod instance;

use fastrand::Rng;
use maxrec_ir::{Function, Value};

use self::evaluate::{Inputs, evaluate};
use self::instance::{Generator, edge_or_random};
use super::rules::{RULES, may_apply};

const INSTANCES: u64 = 2000;
/// The evaluations in which a rule must have applied, and had a defined result.
const LEAST_COMPARED: usize = 100;
/// These leave out a rounding or take w to be positive, so they get ordinary floats and a tolerance.
const INEXACT: [&str; 5] = [
    "select_of_interpolated_or_zero",
    "perspective",
    "swapped_perspective",
    "directed_perspective",
    "swapped_directed_perspective",
];

fn agree(before: &[u64], after: &[u64], is_float: bool, is_exact: bool) -> bool {
    let float = |words: &[u64]| f32::from_bits(words[0] as u32);
    before == after
        || is_float && float(before).is_nan() && float(after).is_nan()
        || !is_exact && (float(before) - float(after)).abs() < 1e-5 * float(before).abs().max(1.0)
}

/// Returns the number of lanes that were compared, or how the two values differ.
fn compare(f: &Function, before: Value, after: Value, is_exact: bool, random: &mut Rng) -> Result<usize, String> {
    let mut word = || if is_exact { edge_or_random(random) } else { (0.25 + 4.0 * random.f32()).to_bits() };
    let inputs: Inputs = [[0; 4]; 4].map(|lanes| lanes.map(|_| word()));
    let is_float = f[before].traits.contains(maxrec_ir::Traits::FLOAT)
        || ["dd", "f"].iter().any(|start| f[after].op.name().starts_with(start));
    let mut compared = 0;
    for lane in 0..4 {
        let Some(expected) = evaluate(f, before, &inputs, lane) else { continue };
        if !is_exact && !f32::from_bits(expected[0] as u32).is_normal() {
            continue;
        }
        let got = evaluate(f, after, &inputs, lane);
        if !got.as_ref().is_some_and(|got| agree(&expected, got, is_float, is_exact)) {
            return Err(format!("{got:x?} for {expected:x?} in lane {lane} of {inputs:x?}"));
        }
        compared += 1;
    }
    Ok(compared)
}

#[test]
fn both_sides_of_every_rule_agree() {
    for &(name, instance, apply) in RULES {
        let mut compared = 0;
        for seed in 0..INSTANCES {
            let mut generator = Generator::new(seed);
            let before = instance(&mut generator);
            let Generator { mut f, mut random } = generator;
            let root = f[before];
            assert!(may_apply(f.insts(), &root), "the filter misses {name}:\n{f}");
            let Some(after) = apply(&mut f, &root) else { continue };
            compared += compare(&f, before, after, !INEXACT.contains(&name), &mut random)
                .unwrap_or_else(|difference| panic!("{name}, seed {seed}: {difference}\n{f}"));
        }
        assert!(compared >= LEAST_COMPARED, "{name} was compared only {compared} times: give its pattern more detail");
    }
}
