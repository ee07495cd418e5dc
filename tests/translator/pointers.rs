//! A pointer is bound only if both its words come from one base, and the access cannot lie before that.

use maxrec::Stage;
use maxrec_cases::{Case, Constants, Memory};

use crate::support::{about, address_words, compute, passes, reflection};

/// Two buffers with the same low word, and four words each.
const BUFFERS: [u64; 2] = [0x2_0000_1000, 0x3_0000_1000];

/// Slot 0 has the buffers' starts from 0x320 on, and slot 3 a pointer to the third word of the first.
fn case(body: &str, words: [u32; 2]) -> Case {
    let mut case = compute(body, [[0], [1]], |[lane]| [words[lane as usize]]);
    for (index, address) in (0..).zip(BUFFERS) {
        case.constants.push(Constants::new(Stage::Compute, 0, 0x320 + 16 * index, address_words(address)));
        case.memory.push(Memory::new(address, [1, 2, 3, 4].map(|word| 10 * index + word)));
    }
    case.constants.push(Constants::new(Stage::Compute, 3, 0, address_words(BUFFERS[0] + 8)));
    about(case, body)
}

fn check(cases: &[(&str, [u32; 2])], is_traced: bool) {
    for &(body, words) in cases {
        let case = case(body, words);
        assert_eq!(reflection(&case).page_table.is_none(), is_traced, "{body}");
        passes(&case);
    }
}

#[test]
fn a_pointer_that_may_leave_its_buffer_is_looked_up() {
    let mixed =
        "ISETP.NE P0, R0, RZ; MOV R4, c[0][0x320]; MOV R5, c[0][0x324]; @P0 MOV R5, c[0][0x334]; LDG.E R16, [R4]";
    let signed = "IADD R2, -R0, RZ; SHL R2, R2, 2; SHR.S32 R3, R2, 31
        IADD R4.CC, R2, c[3][0]; IADD.X R5, R3, c[3][4]; LDG.E R16, [R4]";
    let uncarried = "IADD R2, -R0, RZ; ISCADD R4, R2, c[3][0], 2; MOV R5, c[3][4]; LDG.E R16, [R4]";
    let cases = [
        ("MOV R4, c[0][0x320]; MOV R5, c[0][0x334]; LDG.E R16, [R4]", [11; 2]),
        (mixed, [1, 11]),
        ("LDC.64 R4, c[3][0]; LDG.E R16, [R4-4]", [2; 2]),
        (signed, [3, 2]),
        (uncarried, [3, 2]),
    ];
    check(&cases, false);
}

#[test]
fn a_pointer_is_traced_through_conditions_lanes_and_shared_memory() {
    let stale = "I2F.F32.U32 R4, R0; FMUL R5, R4, 3.0; ISETP.NE P0, R0, RZ; MOV R16, R5";
    let set = "ISCADD R4.CC, R0, c[0][0x330], 2; IADD.X R5, RZ, c[0][0x334]";
    let guarded = format!("{stale}; @!P0 BRA a; {set}; a: ISETP.EQ P1, R0, RZ; @P1 BRA b; LDG.E R16, [R4]; b: NOP");
    let chosen = "ISETP.NE P0, R0, RZ; LDC.64 R4, c[0][0x320]; @P0 LDC.64 R4, c[0][0x330]";
    let shuffled =
        format!("{chosen}; SHFL.BFLY PT, R4, R4, 1, 0x1c03; SHFL.BFLY PT, R5, R5, 1, 0x1c03; LDG.E R16, [R4]");
    let shared = ".shared_bytes 32; SHL R6, R42, 2; STS [R6+16], R0; ISETP.EQ P0, R0, RZ; LDC.64 R2, c[0][0x330]
        @P0 STS.64 [RZ], R2; BAR.SYNC 0; LDS.64 R4, [RZ]; LDG.E R16, [R4+4]";
    let walked = format!(
        "{chosen}; MOV R6, RZ
        top: IADD R4.CC, R4, 4; IADD.X R5, R5, RZ; IADD R6, R6, 1; ISETP.LT P1, R6, 3; @P1 BRA top; LDG.E R16, [R4]"
    );
    let forward = "ISCADD R4.CC, R0, c[3][0], 2; IADD.X R5, RZ, c[3][4]; LDG.E R16, [R4]";
    check(&[(&guarded, [0, 12]), (&shuffled, [11, 1]), (shared, [12; 2]), (&walked, [4, 14]), (forward, [3, 4])], true);
}

#[test]
fn a_pointer_is_traced_however_often_it_moves_on() {
    let signed = "IADD R4.CC, R4, R0; IADD.X R5, R5, R1; LDG.E R16, [R4]; STG.E [R4], R16\n";
    for step in
        [signed, "IADD R4.CC, R4, R0; IADD.X R5, R5, RZ\n", "@P0 IADD R4.CC, R4, R0; NOP; @P0 IADD.X R5, R5, RZ\n"]
    {
        let start = "LDC.64 R4, c[0][0x320]; SHR.S32 R1, R0, 31; ISETP.NE P0, R0, RZ";
        let body = format!("{start}\n{} LDG.E R16, [R4]", step.repeat(400));
        assert!(reflection(&case(&body, [0; 2])).page_table.is_none(), "{step}");
    }
}
