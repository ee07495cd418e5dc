//! A fragment program's outputs, discarding, and what it knows of its pixel.

use maxrec::{ApproximationKind, Features};
use maxrec_cases::{Depth, Format, Target};

use crate::support::{about, fragment, passes, passes_also_without, picture, program, reports};

#[test]
fn a_partial_target_takes_four_registers_and_depth_comes_after_them() {
    // Target 0 has red and blue, target 1 nothing and target 2 green. R8 would be the sample mask.
    let values: String = (0..9).map(|register| format!("MOV32I R{register}, {}.0f\n", register + 1)).collect();
    let mut case = fragment("", |_, _| [1.0, 0.0, 3.0, 0.0]);
    case.programs[1] = program(&format!(
        ".stage fragment; .targets 0x205; .mrt_enable; .writes_depth; .inputs 0x70
        {values} IPA.PASS R9, a[0x70]; FMUL R9, R9, 0.125; EXIT"
    ));
    let draw = case.draw.as_mut().unwrap();
    for expected in [[0.0; 4], [0.0, 6.0, 0.0, 0.0]] {
        draw.targets.push(Target::new(Format::Rgba32Float, [picture(|_, _| expected)]));
    }
    draw.depth = Some(Depth::new([picture(|x, _| [(x as f32 + 0.5) / 8.0])]));
    passes(&case);
    assert!(reports(&case, ApproximationKind::UnconfirmedMeaning));
    assert!(!reports(&fragment(".writes_depth", |_, _| [0.0; 4]), ApproximationKind::UnconfirmedMeaning));
}

#[test]
fn without_mrt_every_target_takes_the_first_output() {
    let mut case = fragment("", |_, _| [1.0, 2.0, 0.0, 0.0]);
    case.programs[1] =
        program(".stage fragment; .targets 0xff; MOV32I R0, 1.0f; MOV32I R1, 2.0f; MOV32I R4, 5.0f; EXIT");
    let targets = &mut case.draw.as_mut().unwrap().targets;
    targets.push(targets[0].clone());
    passes(&case);
}

#[test]
fn kil_discards_with_demote_and_without() {
    let place = "IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R4, R4; IPA.PASS R5, a[0x74]; F2I.U32.F32.TRUNC R5, R5";
    let on_diagonal = [
        "ISETP.EQ.AND P0, PT, R4, R5, PT; @P0 KIL",
        "IADD RZ.CC, R4, -R5; KIL CC.EQ",
        "ISETP.NE.AND P0, PT, R4, R5, PT; SSY on; @P0 SYNC; KIL; SYNC; on:",
        "top: ISETP.EQ.AND P0, PT, R4, R5, PT; @P0 KIL; IADD R6, R6, 1; ISETP.LT.AND P1, PT, R6, 3, PT; @P1 BRA top",
    ];
    let mut cases = on_diagonal
        .map(|kill| {
            let text = format!(".kills; {place}; {kill}\nMOV32I R0, 2.0f");
            about(fragment(&text, |x, y| [if x == y { 0.0 } else { 2.0 }, 0.0, 0.0, 0.0]), kill)
        })
        .to_vec();
    cases.push(about(fragment(".kills; MOV32I R0, 2.0f; KIL", |_, _| [0.0; 4]), "always"));
    cases.push(about(fragment("MOV32I R0, 2.0f; KIL", |_, _| [2.0, 0.0, 0.0, 0.0]), "the header does not allow it"));
    passes_also_without(Features::DEMOTE, &cases);
}

#[test]
fn pixld_describes_a_pixel_of_one_sample() {
    use ApproximationKind::{FixedValue, UnconfirmedMeaning};
    for (read, value, reported) in [
        ("PIXLD.MSCOUNT R0", 1.0, Some(FixedValue)),
        ("PIXLD.COVMASK R0", 1.0, None),
        ("PIXLD.COVERED RZ, P0, [RZ]; SEL R0, RZ, 1, !P0", 1.0, Some(UnconfirmedMeaning)),
        ("PIXLD.COVERED RZ, P0, [RZ+1]; SEL R0, RZ, 1, !P0", 0.0, Some(UnconfirmedMeaning)),
        ("PIXLD.OFFSET R0", 0.0, Some(FixedValue)),
        ("PIXLD.CENTROID_OFFSET R0", 0.0, Some(FixedValue)),
        ("PIXLD.MY_INDEX R0", 0.0, None),
    ] {
        let text = format!("MOV R0, 9; {read}; I2F.F32.U32 R0, R0; MOV32I R1, 1.0f");
        let case = about(fragment(&text, |_, _| [value, 1.0, 0.0, 0.0]), read);
        for kind in [FixedValue, UnconfirmedMeaning] {
            assert_eq!(reports(&case, kind), reported == Some(kind), "{read}: {kind}");
        }
        passes(&case);
    }
}
