//! A warm translator allocates nothing but its result. This is a program of its own, as it replaces the allocator.

#![cfg(test)]

use maxrec::{Profile, Translator};
use maxrec_tests::{cases_in, own_cases, shared_cases};

#[test]
fn a_warm_translation_frees_nothing_before_its_result_is_dropped() {
    let (mut translator, profile, mut faults) = (Translator::new().verifying(false), Profile::desktop(), Vec::new());
    for (name, case) in [own_cases()].into_iter().chain(shared_cases()).flat_map(|folder| cases_in(&folder)) {
        for (shader, exact) in case.shaders().flat_map(|shader| [(shader, false), (shader, true)]) {
            let (mut request, mut result) = (shader.request(None), None);
            request.options.exact = exact;
            // The stages pass four lists of instructions round, and each must have had its turn as the longest.
            (0..4).for_each(|_| drop(translator.translate(&request, &shader, &profile)));
            let counts =
                allocation_counter::measure(|| result = translator.translate(&request, &shader, &profile).ok());
            let freed = counts.count_total as i64 - counts.count_current;
            if result.is_none() || freed != 0 {
                faults.push(format!("{name}, exact {exact}: {freed} allocations are not in the result"));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(30)].join("\n"));
}
