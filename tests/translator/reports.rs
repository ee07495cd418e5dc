//! Each report names its own instruction and its own cause.

use maxrec::{ApproximationKind, Features, Profile, Translator};

use crate::support::program;

fn reports(text: &str, profile: &Profile) -> Vec<(u32, ApproximationKind, Features)> {
    let program = program(text);
    let reflection = Translator::new().translate(&program.request, &program.guest, profile).unwrap().reflection;
    reflection.approximations.iter().map(|it| (it.address, it.kind, it.lacking)).collect()
}

#[test]
fn no_report_hides_another_of_its_kind() {
    let text = ".stage fragment; .targets 0xf
        TEX.LZ P1, R2, R6, RZ, 4, 2D, 1; CS2R R0, SR_CLOCKLO; CS2R R3, SR_CLOCKHI; SEL R1, R2, RZ, P1; EXIT";
    let fixed = |address, lacking| (address, ApproximationKind::FixedValue, lacking);
    let clocks = [fixed(0x10, Features::empty()), fixed(0x18, Features::empty())];
    assert_eq!(reports(text, &Profile::desktop()), clocks);
    assert_eq!(reports(text, &Profile::minimal()), [fixed(8, Features::SPARSE_RESIDENCY), clocks[0], clocks[1]]);
}

#[test]
fn a_fixed_value_that_nothing_uses_is_not_reported() {
    let text = ".stage vertex; .outputs 0x70; S2R R1, SR_WSCALEFACTOR_XY; FSETP.GT.AND P0, PT, R1, R2, PT; AST a[0x70], R0; EXIT";
    assert_eq!(reports(text, &Profile::desktop()), []);
}

#[test]
fn an_inlined_instruction_is_reported_once() {
    let text = ".stage fragment; .targets 0xf; CAL clock; MOV R1, R0; CAL clock; EXIT; clock: CS2R R0, SR_CLOCKLO; RET";
    assert_eq!(reports(text, &Profile::desktop()), [(0x30, ApproximationKind::FixedValue, Features::empty())]);
}
