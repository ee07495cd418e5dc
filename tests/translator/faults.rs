//! Each switch for a driver's fault changes the module, and not what it computes.

use maxrec::{Features, Options, Stage, Workarounds};
use maxrec_cases::{Case, Constants};

use crate::support::{address_words, bits, compute, fragment, passes_on, stored, text, translated, without};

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
        other => panic!("{other} has no test"),
    }
}

#[test]
fn each_fault_is_worked_round() {
    for fault in Workarounds::all() {
        let ((case, avoided), mut profile) = (affected(fault), without(Features::empty()));
        profile.faults -= fault;
        let plain = translated(&profile, &case, Options::default());
        profile.faults |= fault;
        let careful = passes_on(&profile, &case, Options::default());
        assert_ne!(plain.words, careful.words, "{fault}");
        assert!(avoided.is_empty() || text(&plain).contains(avoided) && !text(&careful).contains(avoided), "{fault}");
    }
}
