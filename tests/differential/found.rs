//! The right values where the interpreter and the translator have differed.

use maxrec::{ApproximationKind, Options, Profile, Stage, Translator};
use maxrec_cases::{Case, Constants, Expectation, Memory};
use maxrec_interp::Interpreter;
use maxrec_isa::assemble;
use maxrec_tests::assert_passes;

const ONE: u32 = 0x3f80_0000;
const SIGN: u32 = 1 << 31;

/// Runs `text` with `inputs` in R1 to R3 and a pointer in R8, and stores R0 there.
fn case(text: &str, inputs: [u32; 3]) -> Case {
    let listing = assemble(&format!(
        ".shared_bytes 16\n.local_bytes 32
         MOV R1, c[2][0]; MOV R2, c[2][4]; MOV R3, c[2][8]; MOV R8, c[0][0x310]; MOV R9, c[0][0x314]
         {text}
         STG.E [R8], R0; EXIT"
    ));
    let (listing, mut case) = (listing.unwrap(), Case::compute(&[], [1; 3]));
    (case.programs[0].guest, case.programs[0].request) = (listing.snapshot(), listing.request);
    case.constants =
        vec![Constants::new(Stage::Compute, 0, 0x310, [0x1000, 1]), Constants::new(Stage::Compute, 2, 0, inputs)];
    case.memory.push(Memory::new(0x1_0000_1000, [0]));
    case
}

/// Each row gives a program, R1 to R3, and the R0 that both sides must leave.
#[track_caller]
fn expect(exact: bool, rows: &[(&str, [u32; 3], u32)]) {
    for &(text, inputs, result) in rows {
        println!("{text}");
        let mut case = case(text, inputs);
        case.memory[0].expect.push(Expectation::exact(0, [result]));
        case.check(&Interpreter::new().run(&case).unwrap().outcome).unwrap();
        for folds in [true, false] {
            let mut options = Options::default();
            (options.exact, options.folds) = (exact, folds);
            assert_passes(&case, options);
        }
    }
}

#[test]
fn integers_and_memory() {
    let rows = [
        // With Z set and C clear, the difference that must be zero includes the borrow.
        ("IADD RZ.CC, RZ, RZ; ISET.EQ.X R0, R1, R2", [5, 5, 0], 0),
        ("IADD RZ.CC, RZ, RZ; ISET.EQ.X R0, R1, R2", [6, 5, 0], u32::MAX),
        ("IMNMX.XHI RZ.CC, R3, R3, PT; IMNMX.XLO R0, R1, R2, PT", [u32::MAX, 1, 0], u32::MAX),
        ("IMNMX.XHI RZ.CC, R3, R3, PT; IMNMX.U32.XLO RZ.CC, R1, R2, PT; P2R R0, CC, RZ, 3", [1, 2, 0], 2),
        ("I2I.U32.U16 R0, R1.B1", [0x1234_5678, 0, 0], 0x3456),
        ("I2F.F32.S16 R0, R1.B3", [0x8000_0000, 0, 0], 128_f32.to_bits()),
        ("STS.64 [RZ], RZ; ATOMS.CAST.U64.EXPECTED_RZ R0, [RZ], R2; IADD R0, R0, R1", [7, 1, 1], 8),
        // The global half of this access cannot run, and has no pointer.
        ("STS [RZ], R1; ISETP.NE P0, RZ, RZ; SEL R4, R8, RZ, P0; LD R0, [R4], P0", [7, 0, 0], 7),
        ("S2R R0, SR_LMEMLOSZ", [0; 3], 32),
    ];
    expect(false, &rows);
}

#[test]
fn floats() {
    let rows = [
        ("FCHK.DIVIDE P0, R1, R2; P2R R0, PR, RZ, 1", [(127 + 47) << 23, ONE, 0], 0),
        ("FCHK.DIVIDE P0, R1, R2; P2R R0, PR, RZ, 1", [(127 + 48) << 23, ONE, 0], 1),
        ("FMUL.M8 R0, R1, R2", [0x7f00_0000, 0x3c00_0000, 0], 0x7f80_0000),
        ("F2F.F16.F32.TRUNC R0, R1", [0x7131_1000, 0, 0], 0x7bff),
        ("F2F.F32.F64.FLOOR R0, R2", [0, 0xffe0_0000, 0x41ff_ffff], 0x4fff_ffff),
        ("ISET.NE R4, R1, RZ; I2F.F16.S32 R0, R4", [0; 3], 0),
        ("ISET.NE R4, R1, RZ; I2F.F32.S32 R0, R4", [0; 3], 0),
        ("ISET.NE R4, R1, RZ; I2F.F64.S32 R4, R4; MOV R0, R5", [0; 3], 0),
        ("STG.E [R8], R1; RED.E.ADD.F16x2 [R8], RZ; LDG.E R0, [R8]", [0x8000_b800, 0, 0], 0xb800),
        // The high words of 0.25 and of 1.
        ("MUFU.RCP64H.SAT R0, R1", [0x3fd0_0000, 0, 0], 0x3ff0_0000),
    ];
    expect(false, &rows);
}

#[test]
fn exact_floats() {
    let rows = [
        ("FMUL.FMZ.D8 R0, R1, R2", [0x0080_0000, 0x7f80_0000, 0], 0),
        ("FMUL.FTZ R0, R1, R2", [0x0080_0000, 0x3f7f_ffff, 0], 0x0080_0000),
        ("FMNMX R0, R1, -0.0, !PT", [ONE | SIGN, 0, 0], SIGN),
        ("STG.E [R8], R1; RED.E.MIN.F16x2 [R8], R2; LDG.E R0, [R8]", [0x8000, 0x8000_0000, 0], 0x8000_8000),
        // An operand in single precision may be beyond the range of a half, and is rounded only with the result.
        ("HFMA2 R0, R1, R2.F32, RZ", [0x0400_0400, 131_072_f32.to_bits(), 0], 0x4800_4800),
        ("HADD2 R0, R1, R2.F32", [0x3c00_3c00, 0x3a00_0001, 0], 0x3c01_3c01),
        ("HADD2.FTZ R0, R1, R2.F32", [0x0400_0400, 0x3800_0000, 0], 0x0400_0400),
        ("HSET2.GT R0, R1.F32, RZ", [1, 0, 0], u32::MAX),
    ];
    expect(true, &rows);
}

/// Its loops have several entries, and one way back leaves two scopes.
#[test]
fn a_continue_out_of_two_switches() {
    let text = "
        MOV R0, RZ; MOV R4, RZ; ISETP.NE P0, R2, RZ; ISETP.NE P1, R3, RZ
        @!P0 BRA d
        a: IADD R4, R4, 1
        b: IADD R1, R1, -1; ISETP.GT P6, R1, RZ; @P6 BRA a
        c: IADD R1, R1, -1; ISETP.GT.AND P6, R1, RZ, P1; @P6 BRA a
           IADD R1, R1, -1; ISETP.GT P6, R1, RZ; @P6 BRA b
        d: MOV R0, R4
           IADD R1, R1, -1; ISETP.GT P6, R1, RZ; @P6 BRA c";
    expect(false, &[(text, [8, 0, 0], 4)]);
}

#[test]
fn readings_are_reported_only_where_they_may_matter() {
    let rows = [
        ("LOP.AND RZ.CC, R1, R2; CSET.EQ R0, CC", false),
        ("LOP.AND RZ.CC, R1, R2; IADD R4.CC, R1, R2; IADD.X R0, R1, R3", false),
        ("LOP.AND RZ.CC, R1, R2; IADD.X R0, R1, R3", true),
        ("top: CSET.OFT R0, CC; LOP.AND RZ.CC, R1, R2; @P0 BRA top", true),
        ("IMNMX.XHI R4.CC, R1, R2, PT; IMNMX.U32.XLO R0, R2, R3, PT", false),
        ("IADD RZ.CC, R1, R2; IMNMX.U32.XLO R0, R2, R3, PT", true),
        ("I2I.S32.S32 R0, |R1|", false),
        ("I2I.S32.S16 R0, |R1|", true),
        ("LOP.AND RZ.CC, R1, R2; IADD3 R4.CC, R1, R2, R3; IADD3.X R0, R1, R2, R3", false),
        ("IADD3.RS R4.CC, R1, R2, R3; IADD3.X R0, R1, R2, R3", true),
    ];
    for (text, is_reported) in rows {
        let case = case(text, [0; 3]);
        let translations =
            maxrec_vulkan::translate(&mut Translator::new(), &case, &Profile::desktop(), Options::default());
        let approximations = &translations.unwrap()[0].reflection.approximations;
        assert_eq!(
            approximations.iter().any(|it| it.kind == ApproximationKind::UnconfirmedMeaning),
            is_reported,
            "{text}"
        );
    }
}
