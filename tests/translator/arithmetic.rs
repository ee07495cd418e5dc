//! The ways in which NVIDIA's compiler multiplies integers and uses condition codes.

use crate::support::{about, bits, compute, count, operations, passes};

const EDGES: [u32; 8] = [0, 1, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, 0x9e37_79b9, u32::MAX];

fn pairs() -> impl Iterator<Item = [u32; 2]> {
    EDGES.into_iter().flat_map(|a| EDGES.map(|b| [a, b]))
}

#[test]
fn three_xmads_are_one_multiply() {
    let body = "XMAD R3, R0, R1, R2; XMAD.MRG R4, R0, R1.H1, RZ; XMAD.PSL.CBCC R16, R0.H1, R4.H1, R3";
    let case = compute(body, pairs().map(|[a, b]| [a, b, a ^ 77]), |[a, b, c]| [a.wrapping_mul(b).wrapping_add(c)]);
    passes(&case);
    let plain = compute("IMAD R16, R0, R1, R2", pairs().map(|[a, b]| [a, b, 0]), |_| [0]);
    let [folded, general] = operations(&case);
    assert_eq!(folded, operations(&plain)[0]);
    assert!(general.len() > folded.len());
}

#[test]
fn two_xmads_are_one_multiply_by_a_short_factor() {
    let body = "XMAD R3, R0, 0xfedc, R1; XMAD.PSL R16, R0.H1, 0xfedc, R3";
    let case = compute(body, pairs(), |[a, c]| [a.wrapping_mul(0xfedc).wrapping_add(c)]);
    passes(&case);
    let plain = compute("IMAD R16, R0, 0xfedc, R1", pairs(), |_| [0]);
    assert_eq!(operations(&case)[0], operations(&plain)[0]);
}

#[test]
fn xmads_that_only_resemble_a_multiply_keep_their_meaning() {
    // Two XMADs never see the high half of the second factor.
    let body = "XMAD R3, R0, R1, RZ; XMAD.PSL R16, R0.H1, R1, R3";
    passes(&compute(body, pairs(), |[a, b]| [a.wrapping_mul(b & 0xffff)]));
    // The last of three takes its high half from another register.
    let body = "XMAD R3, R0, R1, RZ; XMAD.MRG R4, R0, R1.H1, RZ; XMAD.PSL.CBCC R16, R2.H1, R4.H1, R3";
    passes(&compute(body, pairs().map(|[a, b]| [a, b, !a]), |[a, b, c]| {
        [(c & 0xffff_0000).wrapping_mul(b).wrapping_add((a & 0xffff).wrapping_mul(b))]
    }));
}

#[test]
fn unused_flags_cost_nothing() {
    let body = "IADD R2.CC, R0, R1; LOP.XOR R3.CC, R2, R0; SHL R4.CC, R3, 3; FADD R16.CC, R4, R1";
    let [with, without] = [body, &body.replace(".CC", "")].map(|body| operations(&compute(body, pairs(), |_| [0])));
    assert_eq!(with, without);
    let read = compute(&format!("{body}; CSET.NE R17, CC"), pairs(), |_| [0; 2]);
    assert!(count(&read, "select") > count(&compute(body, pairs(), |_| [0; 2]), "select"));
}

#[test]
fn flow_tests_compare_the_operands_of_a_subtraction() {
    type Holds = fn(u32, u32) -> bool;
    let tests: [(&str, Holds); 6] = [
        ("EQ", |a, b| a == b),
        ("NEU", |a, b| a != b),
        ("LT", |a, b| a.cast_signed() < b.cast_signed()),
        ("GT", |a, b| a.cast_signed() > b.cast_signed()),
        ("LO", |a, b| a < b),
        ("HI", |a, b| a > b),
    ];
    for (test, holds) in tests {
        let body = format!(
            "IADD RZ.CC, R0, -R1; CSET.{test} R16, CC; CSETP.{test} P0, P1, CC
            MOV R17, 5; @P0 MOV R17, 6; @P1 MOV R17, 7
            MOV R18, 1; BRA CC.{test}, taken; MOV R18, 2
            taken:"
        );
        passes(&about(compute(&body, pairs(), |[a, b]| if holds(a, b) { [!0, 6, 1] } else { [0, 7, 2] }), test));
    }
}

#[test]
fn exit_obeys_a_flow_test() {
    let body = "FSET.BF.GT.AND RZ.CC, R0, R1, PT; EXIT CC.NEU; MOV R16, 1";
    let rows = [[1.0, 2.0], [2.0, 1.0], [2.0, 2.0], [-0.5, -3.0]].map(bits);
    passes(&compute(body, rows, |[a, b]| [if f32::from_bits(a) > f32::from_bits(b) { 0xdead_beef } else { 1 }]));
}

#[test]
fn the_condition_codes_of_an_addition_are_read_from_near_and_far() {
    let rows =
        [[1, u32::MAX, 0], [1, u32::MAX, 1], [0x7fff_ffff, 1, 0], [0x7fff_ffff, 1, 1], [0x8000_0000, 0x8000_0000, 1]];
    let codes = |a: u32, b: u32| {
        let ((sum, carries), overflows) = (a.overflowing_add(b), a.cast_signed().overflowing_add(b.cast_signed()).1);
        u32::from(sum == 0) | sum >> 31 << 1 | u32::from(carries) << 2 | u32::from(overflows) << 3
    };
    let (first, second) = ("IADD RZ.CC, R0, R1", "IADD RZ.CC, R0, R0");
    for (between, is_chosen) in [
        ("NOP".to_owned(), false),
        ("@P0 MOV R5, R0".to_owned(), false),
        ("@P0 BRA on; MOV R5, R0; on: NOP".to_owned(), false),
        (format!("@P0 {second}"), true),
        (format!("@!P0 BRA on; {second}; on: NOP"), true),
    ] {
        let body = format!("ISETP.NE P0, R2, RZ; {first}; {between}; P2R R16, CC, RZ, 0xf");
        passes(&compute(&body, rows, |[a, b, taken]| [codes(a, if is_chosen && taken != 0 { a } else { b })]));
    }
}
