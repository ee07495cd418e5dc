//! SwiftShader as a second driver: it has 4 lanes, and no stage but vertex, fragment and compute.

use std::env;

use maxrec::Options;
use maxrec_cases::Case;
use maxrec_tests::random::{compare_emulation, geometry_pipeline};
use maxrec_tests::{cases_in, own_cases, with_runner};
use maxrec_vulkan::{Runner, Settings};

use crate::hosts::{exact, is_quick};
use crate::{Verdict, check_all};

fn swiftshader() -> Runner {
    let mut settings = Settings::default();
    settings.library = Some(env::var_os("MAXREC_SWIFTSHADER").unwrap().into());
    Runner::new(settings).unwrap()
}

/// It keeps 4 bits of a vertex's place within a pixel, where the cases were drawn with 8.
fn has_vertices_off_its_grid(case: &Case) -> bool {
    case.draw.as_ref().is_some_and(|draw| !draw.attributes.is_empty() || case.programs.len() > 2)
}

#[test]
#[ignore = "`cargo xtask portability` runs it"]
fn the_cases_pass_but_for_its_own_faults() {
    let mut cases = cases_in(&own_cases());
    cases.retain(|(_, case)| is_quick(case));
    let mut options = exact();
    (options.emulate_stages, options.spill_shared_memory) = (true, true);
    let left_out = check_all("SwiftShader", &cases, |_, case| {
        match case.check(&swiftshader().run(case, options).map_err(|error| error.to_string())?) {
            Err(_) if has_vertices_off_its_grid(case) => Ok(Verdict::NotRun),
            checked => checked.map(|()| Verdict::Passed).map_err(|mismatch| mismatch.to_string()),
        }
    });
    assert!(left_out * 8 < cases.len(), "{left_out} cases differ");
}

#[test]
#[ignore = "`cargo xtask portability` runs it"]
fn emulated_geometry_captures_what_lavapipes_own_stage_does() {
    let mut emulating = swiftshader();
    let mut cases: Vec<_> = (0..60).map(|number| (number, geometry_pipeline(2, number))).collect();
    // Which pixels a line or an edge covers is each rasterizer's own choice.
    cases.iter_mut().flat_map(|(_, case)| &mut case.draw).for_each(|draw| draw.targets.clear());
    for (number, case) in cases.iter_mut().filter(|(_, case)| !case.memory.is_empty()) {
        case.programs.pop();
        let compared = with_runner(|native| compare_emulation(case, native, &mut emulating, true));
        compared.unwrap().unwrap_or_else(|difference| panic!("pipeline {number}: {difference}"));
    }
}

#[test]
#[ignore = "`cargo xtask portability` runs it"]
fn each_of_its_listed_faults_shows_in_a_case_that_lavapipe_passes() {
    for (name, case) in cases_in(&own_cases().with_file_name("swiftshader")) {
        let checked = |runner: &mut Runner| case.check(&runner.run(&case, Options::default()).unwrap());
        assert_eq!(with_runner(checked), Some(Ok(())), "{name}");
        match checked(&mut swiftshader()) {
            Ok(()) => maxrec_tests::notice(format_args!("this SwiftShader passes {name}")),
            Err(mismatch) => println!("{name}: {mismatch}"),
        }
    }
}
