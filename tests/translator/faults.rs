//! Each switch for a driver's fault changes the module, and not what it computes.

use maxrec::{Features, Options, Profile, Stage, Translator, Workarounds};
use maxrec_cases::{Case, Constants};

use crate::attributes::vertex;
use crate::support::{address_words, bits, compute, fragment, passes_on, program, stored, text, without};

const SHOWS_ZERO: &str = "AST.128 a[0x80], R4";

fn affected(fault: Workarounds) -> (Case, &'static str) {
    let with_table = |mut case: Case| {
        case.constants.push(Constants::new(Stage::Compute, 3, 0, [10, 11, 12, 13, 14, 15]));
        case
    };
    match fault {
        Workarounds::DIVERGENT_BARRIER => (stored("control/barrier_branch"), ""),
        Workarounds::GATHER_ROUNDING => (stored("texture/gather_2d_array"), ""),
        Workarounds::CONSTANT_BOUNDS => {
            (with_table(compute("LDC R16, c[3][R0]", [[4], [0x1_0004]], |[at]| [if at == 4 { 11 } else { 0 }])), "")
        }
        Workarounds::VECTOR_INDEX => {
            (with_table(compute("LDC R16, c[3][R0]", (0..6).map(|at| [4 * at]), |[at]| [10 + at / 4])), "")
        }
        Workarounds::CLAMP => {
            let rows = [-1.0, 0.25, 3.0, f32::NAN].map(|float| bits([float]));
            (compute("FADD.SAT R16, R0, RZ", rows, |[x]| bits([0f32.max(f32::from_bits(x)).min(1.0)])), "NClamp")
        }
        Workarounds::FRONT_FACING => {
            (fragment("IPA.CONSTANT R0, a[0x3fc]; LOP32I.AND R0, R0, 0x3f800000", |_, _| [1.0, 0.0, 0.0, 0.0]), "")
        }
        Workarounds::DEMOTE => (stored("memory/ssbo_store_after_discard"), "Demote"),
        Workarounds::BIT_FIELDS => {
            let body = "BFE R16, R0, 0x808; BFE.U32 R17, R0, 0x404; BFI R18, R0, 0x810, R0";
            (compute(body, [[0x1234_86a7]], |_| [0xffff_ff86, 0xa, 0x12a7_86a7]), "OpBitField")
        }
        Workarounds::FAST_DIVISION => (compute("MUFU.RCP R16, R0", [bits([4.0])], |_| bits([0.25])), ""),
        Workarounds::DOUBLE_ROUNDING => {
            let rows =
                [2.5, -3.5, 0.5, -0.75, 4503599627370497.0, 1e-310_f64].map(|double| address_words(double.to_bits()));
            let even = |[low, high]: [u32; 2]| f64::from_bits(u64::from(high) << 32 | u64::from(low)).round_ties_even();
            (compute("F2F.F64.F64.ROUND R16, R0", rows, |row| address_words(even(row).to_bits())), "RoundEven")
        }
        Workarounds::POSITION_BLOCK => (vertex(SHOWS_ZERO, [0.0; 4]), ""),
        Workarounds::WGSL => (vertex(&format!(".outputs 0x6c; AST a[0x6c], R3; {SHOWS_ZERO}"), [0.0; 4]), "PointSize"),
        Workarounds::LOOP_EXIT_VALUES => {
            let body = "MOV R1, RZ; top: LDC R16, c[3][R1]; IADD R1, R1, 4; ISETP.LE P0, R1, R0; @P0 BRA top";
            (with_table(compute(body, (0..4).map(|at| [4 * at]), |[at]| [10 + at / 4])), "")
        }
        Workarounds::SIGNED_ATOMICS => {
            let body = ".shared_bytes 4; STS [RZ], RZ; ATOMS.MIN.S32 R1, [RZ], R0; LDS R16, [RZ]";
            (compute(body, [[u32::MAX]], |row| row), "OpAtomicSMin")
        }
        Workarounds::EXP_LOG_NANS => (compute("MUFU.EX2.SAT R16, R0", [bits([f32::NAN])], |_| [0]), ""),
        other => panic!("{other} has no test"),
    }
}

fn modules(case: &Case, profile: &Profile) -> Result<String, maxrec_vulkan::Error> {
    Ok(maxrec_vulkan::translate(&mut Translator::new(), case, profile, Options::default())?.iter().map(text).collect())
}

#[test]
fn a_tessellator_that_makes_only_triangles_counts_as_absent_for_lines() {
    let mut case = stored("scenes/terrain");
    assert!(modules(&case, &Profile::moltenvk()).is_ok());
    case.programs[2] = program(".stage tess_eval; .tessellation isolines, equal, lines; EXIT");
    assert!(modules(&case, &Profile::moltenvk()).unwrap_err().to_string().contains("TESSELLATION"));
}

#[test]
fn each_fault_is_worked_round() {
    for fault in Workarounds::all() - Workarounds::TESSELLATED_TRIANGLES {
        let ((case, avoided), mut profile) = (affected(fault), without(Features::empty()));
        profile.faults -= fault;
        let plain = modules(&case, &profile).unwrap();
        profile.faults |= fault;
        passes_on(&profile, &case, Options::default());
        let careful = modules(&case, &profile).unwrap();
        assert_ne!(plain, careful, "{fault}");
        assert!(avoided.is_empty() || plain.contains(avoided) && !careful.contains(avoided), "{fault}");
    }
}
