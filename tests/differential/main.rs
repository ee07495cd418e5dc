//! The interpreter against the translator: random programs, and the differences that they have shown.

#![cfg(test)]

mod found;

use maxrec::Profile;
use maxrec_tests::random::{Program, Tally, check, compare_emulation, geometry_pipeline, shrink};
use maxrec_tests::{runner_for, with_runner};

#[test]
fn random_programs_agree_and_use_every_encoding() {
    let mut tally = Tally::default();
    let ran = with_runner(|runner| {
        for number in 0..Program::round() {
            if let Err(failure) = check(&Program::generate(1, number), runner, true, &mut tally) {
                panic!("{failure}\nTo shrink it: cargo xtask differential --validate --first {number} --programs 1");
            }
        }
    });
    if ran.is_some() {
        assert_eq!(tally.coverage.unused_encodings(), [""; 0]);
        assert!(tally.open * 10 < tally.sure, "too little is compared: {tally}");
        assert!(tally.readings > 0 && tally.functions > 0, "{tally}");
    }
}

#[test]
fn programs_in_the_style_of_nvidia_agree_with_and_without_tracing() {
    let mut tally = Tally::default();
    let ran = with_runner(|runner| {
        for number in 0..60 {
            if let Err(failure) = check(&Program::generate_nvidia(1, number), runner, true, &mut tally) {
                let arguments = format!("--generator nvidia --validate --first {number} --programs 1");
                panic!("{failure}\nTo shrink it: cargo xtask differential {arguments}");
            }
        }
    });
    if ran.is_some() {
        assert!(tally.sure > 0 && tally.open + tally.open_programs == 0, "too little is compared: {tally}");
    }
}

#[test]
fn geometry_pipelines_give_the_same_emulated() {
    let Some(mut emulating) = runner_for(Profile::moltenvk()) else { return };
    let compare = |&number: &u64| {
        let compared =
            with_runner(|native| compare_emulation(&geometry_pipeline(1, number), native, &mut emulating, true));
        compared.unwrap().unwrap_or_else(|difference| panic!("pipeline {number}: {difference}"))
    };
    assert!((0..40).filter(compare).count() > 25, "too many draw nothing");
}

#[test]
fn a_program_depends_on_its_seed_and_number_alone() {
    let text = |seed, number| Program::generate(seed, number).assembly();
    assert_eq!(text(5, 300), text(5, 300));
    assert_ne!(text(5, 300), text(6, 300));
    assert_ne!(text(5, 300), text(5, 300 + Program::round()));
    let text = |seed, number| Program::generate_nvidia(seed, number).assembly();
    assert_eq!(text(5, 300), text(5, 300));
    assert_ne!(text(5, 300), text(6, 300));
    assert_ne!(text(5, 300), text(5, 301));
}

#[test]
fn shrinking_keeps_only_what_fails() {
    let fails = |program: &Program| program.assembly().contains("XMAD.PSL.CBCC");
    let mut programs = (0..).map(|number| Program::generate(1, number));
    let program = programs.find(|program| fails(program) && program.assembly().contains("PBK")).unwrap();
    let empty = shrink(program.clone(), |_| true).assembly();
    assert_eq!(shrink(program, fails).assembly().lines().count(), empty.lines().count() + 2);
}
