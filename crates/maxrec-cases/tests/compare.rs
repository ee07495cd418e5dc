//! Comparing outcomes with expectations.

#![cfg(test)]

use maxrec_cases::{Case, Comparison, Depth, Draw, Expectation, Format, Memory, Outcome, Target, Texture, Topology};
use maxrec_interface::TextureKind;

fn passes(got: &[u32], expectation: Expectation) -> bool {
    let mut case = Case::default();
    case.memory.push(Memory::new(0, got).expecting(expectation));
    case.check(&Outcome::initial(&case)).is_ok()
}

#[test]
fn floats_pass_within_the_tolerance() {
    let close = |got: f32, want: f32, abs, rel| {
        passes(&[got.to_bits()], Expectation::exact(0, [want.to_bits()]).within(Comparison::F32, abs, rel))
    };
    assert!(close(-11.0, -8.0, 1.0, 0.25) && !close(-11.5, -8.0, 1.0, 0.25) && !close(-8.0, -5.0, 1.0, 0.25));
    assert!(close(-0.0, 0.0, 0.0, 0.0) && close(f32::NAN, -f32::NAN, 0.0, 0.0));
    assert!(!close(f32::NAN, 1.0, 9.0, 9.0) && !close(1.0, f32::NAN, 9.0, 9.0));
    assert!(!close(f32::MAX, f32::INFINITY, 9.0, 9.0) && !close(f32::NEG_INFINITY, f32::INFINITY, 9.0, 9.0));
}

#[test]
fn each_comparison_splits_words_its_own_way() {
    let rows: [(_, _, &[u32], &[u32], &[u32]); 4] = [
        (Comparison::U32, 0.0, &[0], &[0], &[1 << 31]),
        (Comparison::F64, 1e-9, &[0, 0x3ff0_0000], &[9, 0x3ff0_0000], &[0, 0x3ff0_0001]),
        (Comparison::F16x2, 0.001, &[0x3c00_7e00], &[0x3c01_7fff], &[0x3c02_7e00]),
        (Comparison::Unorm8x4, 1.0, &[0x1000_00ff], &[0x1101_00fe], &[0x1200_00ff]),
    ];
    for (comparison, abs, want, near, far) in rows {
        let expectation = Expectation::exact(0, want.iter().copied()).within(comparison, abs, 0.0);
        assert!(passes(near, expectation.clone()) && !passes(far, expectation), "{comparison:?}");
    }
}

#[test]
fn open_words_hold_anything_but_missing_ones_fail() {
    let mut expectation = Expectation::exact(4, [0, 3]);
    expectation.words[0] = None;
    assert!(passes(&[1, 2, 3], expectation.clone()) && !passes(&[1, 2], expectation));
}

#[test]
fn the_message_counts_the_differences_and_places_the_first() {
    let mut draw = Draw::new(Topology::Points, 1, [2, 2]);
    let one = Expectation::exact(20, [0x3f80_0000]).within(Comparison::F32, 0.0, 0.0);
    draw.targets.push(Target::new(Format::Rg32Float, [one]));
    draw.depth = Some(Depth::new([Expectation::exact(0, [0, 1])]));
    let mut case = Case::graphics([], draw);
    case.memory.push(Memory::new(0, [0; 5]).expecting(Expectation::exact(16, [7])));
    let texture = Texture::new(0, TextureKind::D1, Format::R32Uint, [2, 1, 1], [0, 0]);
    case.textures.push(texture.expecting(Expectation::exact(4, [1])));

    let mut outcome = Outcome::initial(&case);
    (outcome.targets, outcome.depth) = (vec![vec![0; 8]], vec![0; 4]);
    assert_eq!(
        case.check(&outcome).unwrap_err().to_string(),
        "4 of 5 values differ: memory[0] at byte 0x10 is 00000000, not 00000007; \
         textures[0] at (1, 0, 0) word 0 is 00000000, not 00000001; \
         targets[0] at (0, 1, 0) word 1 is 00000000 (0.0), not 3f800000 (1.0)"
    );
}
