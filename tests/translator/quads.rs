//! Derivatives, and gradients that are built across a quad.

use maxrec::{Features, Options, Profile, TextureKind};
use maxrec_cases::{Format, Sampler, Texture};

use crate::support::{about, bind, compute, count, fragment, operations, passes, passes_also_without, passes_on};

/// Leaves `x * x * y` of the pixel's centre in R4.
const CUBIC: &str = "IPA.PASS R5, a[0x70]; IPA.PASS R6, a[0x74]; FMUL R4, R5, R5; FMUL R4, R4, R6";

fn cubic(x: u32, y: u32) -> f32 {
    (x as f32 + 0.5).powi(2) * (y as f32 + 0.5)
}

#[test]
fn a_shuffle_with_fswzadd_is_one_derivative() {
    let text = format!(
        "{CUBIC}
        SHFL.BFLY PT, R0, R4, 1, 0x1c03; FSWZADD R0, R0, R4, 0x99
        SHFL.BFLY PT, R1, R4, 2, 0x1c03; FSWZADD R1, R1, R4, 0xa5
        S2R R7, SR_Y_DIRECTION; FMUL R1, R1, R7"
    );
    let case =
        fragment(&text, |x, y| [cubic(x | 1, y) - cubic(x & !1, y), cubic(x, y | 1) - cubic(x, y & !1), 0.0, 0.0]);
    assert_eq!(["ddx", "ddy", "quad_swap"].map(|name| count(&case, name)), [[1, 0], [1, 0], [0, 2]]);
    passes_also_without(Features::SUBGROUP_QUAD, std::slice::from_ref(&case));
    passes_also_without(Features::SUBGROUP_QUAD | Features::SUBGROUP_SHUFFLE, &[case]);
}

#[test]
fn other_operations_of_fswzadd_are_no_derivative() {
    // The mirror of the derivative's byte, then one with all four operations.
    let text = format!("{CUBIC}; SHFL.BFLY PT, R8, R4, 1, 0x1c03; FSWZADD R0, R8, R4, 0x66; FSWZADD R1, R8, R4, 0x1b");
    passes(&fragment(&text, |x, y| {
        let (a, b) = (cubic(x ^ 1, y), cubic(x, y));
        [cubic(x & !1, y) - cubic(x | 1, y), [a + b, b - a, a - b, b][(x % 2 + 2 * (y % 2)) as usize], 0.0, 0.0]
    }));
}

/// Each lane in turn spreads its coordinates (R8) and gradients (R12, R16) over the quad, and keeps the sample.
fn spread_gradients(dimension: &str) -> String {
    let mut text = String::new();
    for lane in 0..4 {
        for axis in 0..3 {
            let [at, own, along_x, along_y] = [20, 8, 12, 16].map(|first| first + axis);
            text += &format!(
                "SHFL.IDX PT, R{at}, R{own}, {lane}, 0x1c03
                SHFL.IDX PT, R24, R{along_x}, {lane}, 0x1c03; FSWZADD.NDV R{at}, R24, R{at}, 0xcc
                SHFL.IDX PT, R24, R{along_y}, {lane}, 0x1c03; FSWZADD.NDV R{at}, R24, R{at}, 0xf0\n"
            );
        }
        text += &format!(
            "TEX.NDV R24, R20, RZ, 8, {dimension}, 1; SHFL.IDX PT, R24, R24, RZ, 0x1c03; MOV R0, R24, {}\n",
            1 << lane
        );
    }
    text
}

#[test]
fn gradients_that_are_spread_over_the_quad_choose_each_lanes_level() {
    // A cube's coordinates span 2, so a texel is twice as wide there.
    for (kind, size, dimension, texel) in
        [(TextureKind::D3, [16; 3], "3D", 1.0_f32 / 16.0), (TextureKind::Cube, [16, 16, 6], "CUBE", 2.0 / 16.0)]
    {
        let mut texture = Texture::new(3, kind, Format::R32Float, size, []);
        let filled = |level| vec![(10.0 + level as f32).to_bits(); Format::R32Float.words(texture.level_size(level))];
        texture.levels = (0..5).map(filled).collect();
        // The pixel asks for level `(x + y) % 3`, along y in odd columns.
        let text = format!(
            "IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R4, R4; IPA.PASS R5, a[0x74]; F2I.U32.F32.TRUNC R5, R5
            .constants 0, 1, 2, 0, 1, 2, 0
            IADD R5, R5, R4; SHL R5, R5, 2; LDC R5, c[1][R5]; ISCADD32I R5, R5, {}, 23
            LOP.AND.NZ P0, RZ, R4, 1; SEL R12, RZ, R5, P0; SEL R17, R5, RZ, P0
            MOV32I R8, 0.125f; MOV32I R9, 0.25f; MOV32I R10, 1.0f
            SAM; {}; RAM",
            texel.to_bits(),
            spread_gradients(dimension)
        );
        let case = fragment(&text, |x, y| [10.0 + ((x + y) % 3) as f32, 0.0, 0.0, 0.0]);
        let case = about(bind(case, texture, Sampler::new(1)), dimension);
        passes(&case);
        passes_on(&Profile::minimal(), &case, Options::default());
        let counts = ["sample", "sample_level", "quad_broadcast"].map(|name| count(&case, name)[0]);
        assert_eq!(counts, [0, 1, 0], "{dimension}");
    }
}

#[test]
fn a_direction_that_comes_from_a_branch_is_sampled_with_gradients() {
    let text = format!(
        "IPA.PASS R8, a[0x70]; FSETP.GT P0, R8, 2.0; SSY met; @P0 SYNC; STL [RZ], R8; FADD R8, R8, R8; SYNC
        met: MOV32I R9, 0.25f; MOV32I R10, 1.0f; MOV R12, R9; MOV R17, R9
        SAM; {}; RAM",
        spread_gradients("CUBE")
    );
    assert_eq!(count(&fragment(&text, |_, _| [0.0; 4]), "sample_level")[0], 1);
}

#[test]
fn a_compute_program_samples_by_quads() {
    let mut texture = Texture::new(3, TextureKind::D2, Format::R32Float, [4, 4, 1], []);
    texture.levels = (0..3).map(|level| vec![(10.0 + level as f32).to_bits(); 16 >> (2 * level)]).collect();
    // The first quad's lanes are two texels apart, and the second's four.
    let rows = (0..8).map(|lane| [lane % 2, lane / 2 % 2].map(|step| (0.5 * (step << (lane / 4)) as f32).to_bits()));
    let mut levels = [11f32, 12.0].into_iter().flat_map(|level| [level.to_bits(); 4]);
    let case = compute("TEX.NDV R16, R0, RZ, 8, 2D, 1", rows, |_| [levels.next().unwrap()]);
    passes(&bind(case, texture, Sampler::new(1)));
}

#[test]
fn a_predicated_sample_runs_in_the_whole_quad_whatever_shares_its_guard() {
    let mut texture = Texture::new(3, TextureKind::D2, Format::R32Float, [4, 4, 1], []);
    texture.levels = (0..3).map(|level| vec![(10.0 + level as f32).to_bits(); 16 >> (2 * level)]).collect();
    let sample = "@P0 FMUL R4, R4, 0.5; @P0 FMUL R5, R5, 0.5; @P0 TEX R0, R4, RZ, 8, 2D, 1";
    let level_zero = "@P0 TEX.LZ R1, R8, RZ, 8, 2D, 1";
    for run in [format!("{sample}; {level_zero}"), format!("{level_zero}; {sample}")] {
        let text = format!(
            "IPA.PASS R4, a[0x70]; IPA.PASS R5, a[0x74]; F2I.U32.F32.TRUNC R6, R4; LOP.AND.NZ P0, RZ, R6, 1; {run}"
        );
        let case = fragment(&text, |x, _| if x % 2 == 1 { [11.0, 10.0, 0.0, 0.0] } else { [0.0; 4] });
        let case = about(bind(case, texture.clone(), Sampler::new(1)), &run);
        passes(&case);
        for names in operations(&case) {
            let order = names.iter().filter(|name| ["sample", "if", "sample_level"].contains(&name.as_str()));
            assert_eq!(Vec::from_iter(order), ["sample", "if", "sample_level"]);
        }
    }
}
