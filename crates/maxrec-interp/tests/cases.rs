//! Runs and reassembles the project's cases, and those in `../shared/cases` where that folder exists.

#![cfg(test)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use maxrec_cases::Case;
use maxrec_interp::Interpreter;
use maxrec_isa::{Listing, assemble, disassemble};

fn cases() -> impl Iterator<Item = (PathBuf, Case)> {
    let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let roots =
        ["../../tests/cases", "../../../shared/cases"].map(|root| Path::new(env!("CARGO_MANIFEST_DIR")).join(root));
    let groups = roots.iter().flat_map(|root| list(root));
    let paths: BTreeSet<_> = groups.flat_map(|group| list(&group)).collect();
    let cases = paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    cases.map(|path| (path.clone(), Case::read(&path).unwrap()))
}

#[test]
fn every_case_that_needs_no_gpu_passes() {
    let mut failures = Vec::new();
    for (path, case) in cases() {
        let problem = match Interpreter::new().run(&case) {
            Ok(run) => case.check(&run.outcome).err().map(|mismatch| mismatch.to_string()),
            Err(error) if error.needs_gpu() && (case.draw.is_some() || !case.samplers.is_empty()) => None,
            Err(error) => Some(error.to_string()),
        };
        failures.extend(problem.map(|problem| format!("{}: {problem}", path.display())));
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn every_program_assembles_back_to_its_bytes() {
    let mut seen = BTreeSet::new();
    for (path, case) in cases() {
        for program in case.programs.iter().filter(|program| seen.insert(program.guest.code.clone())) {
            let mut listing = Listing::new(program.request.stage, program.guest.code.clone());
            listing.request = program.request.clone();
            listing.constants = program.guest.constants.iter().flat_map(|(_, words)| words.clone()).collect();
            assert!(assemble(&disassemble(&listing).unwrap()) == Ok(listing), "{}", path.display());
        }
    }
}
