//! `Options::relaxed`.

use maxrec::{ApproximationKind, ErrorKind, Options, Profile, Translator};
use maxrec_tests::{assert_passes, cases_in, own_cases};

use crate::support::*;

fn relaxed() -> Options {
    options(|it| it.relaxed = true)
}

#[test]
fn scenes_pass_with_nothing_that_keeps_a_driver_from_fusing() {
    for (_, case) in cases_in(&own_cases().join("scenes")) {
        assert_passes(&case, relaxed());
        let module = text(&translated(&Profile::desktop(), &case, relaxed()));
        assert!(!module.contains("NoContraction") && !module.contains("SignedZeroInfNanPreserve"));
    }
}

#[test]
fn it_is_reported_once_and_only_of_floats() {
    let reports = |body| {
        let translation = translated(&Profile::desktop(), &compute(body, [[0, 0]], |_| [0]), relaxed());
        translation.reflection.approximations.iter().filter(|it| it.kind == ApproximationKind::RelaxedFloats).count()
    };
    assert_eq!(
        ["FMUL R2, R0, R1; FADD R16, R2, R1", "F2I.S32.F32.TRUNC R16, R0", "IADD R16, R0, R1"].map(reports),
        [1, 1, 0]
    );
}

#[test]
fn what_feeds_an_invariant_position_stays_precise() {
    let decorations = |body: &str, invariant_position| {
        let mut program = program(&format!(
            ".stage vertex; .inputs 0x80..0x8c; .outputs 0x70..0x80; ALD.128 R0, a[0x80]
FMUL R4, R0, R1; FADD R4, R4, R2; AST a[0x80], R4; {body}; AST.128 a[0x70], R0; EXIT"
        ));
        program.request.options = options(|it| (it.relaxed, it.invariant_position) = (true, invariant_position));
        text(&Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap())
            .matches("NoContraction")
            .count()
    };
    let through_memory = "FMUL R5, R0, R3; STL [R1], R5; LDL R0, [R2]";
    let through_a_branch = "FMUL R5, R0, R3; FSETP.GT P0, R5, 1.0; @P0 EXIT";
    for (body, precise) in [("FMUL R0, R0, R3; FADD R0, R0, R1", 2), (through_memory, 1), (through_a_branch, 1)] {
        assert_eq!([decorations(body, false), decorations(body, true)], [0, precise], "{body}");
    }
}

#[test]
fn it_cannot_be_exact_too() {
    let mut program = program("EXIT");
    program.request.options = options(|it| (it.relaxed, it.exact) = (true, true));
    let error = Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::BadRequest(_)));
}
