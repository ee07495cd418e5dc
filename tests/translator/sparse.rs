//! The residency predicate, and clamps on the level of detail.

use maxrec::{ApproximationKind, Features, Profile, TextureKind, Translator};
use maxrec_cases::{Case, Compare, Format, Need, Sampler, Texture, Tile};
use maxrec_tests::with_runner;

use crate::support::{about, bind, fragment, passes, passes_also_without, reports};

/// Leaves the pixel's centre in R4 and R5, as a fraction of the target.
const COORDINATES: &str = "IPA.PASS R4, a[0x70]; FMUL R4, R4, 0.25; IPA.PASS R5, a[0x74]; FMUL R5, R5, 0.25";

/// Reads a texture of four tiles, of which the upper right one is a hole and the others hold 0.25, 0.5 and 0.75.
/// `read` must set P1 in the hole, and elsewhere leave in R0 what `meaning` makes of the texel.
fn round_a_hole(read: &str, format: Format, compare: Option<Compare>, meaning: fn(f32) -> f32) -> Case {
    let tile = |right: bool, lower: bool| [[0.25_f32, 1.0], [0.5, 0.75]][usize::from(lower)][usize::from(right)];
    let texels = (0..256 * 256).map(|at| tile(at % 256 >= 128, at / 256 >= 128).to_bits());
    let mut texture = Texture::new(3, TextureKind::D2, format, [256, 256, 1], texels.collect::<Vec<_>>());
    texture.holes.push(Tile::new(0, [1, 0, 0]));
    let mut sampler = Sampler::new(1);
    sampler.compare = compare;
    let text = format!("{COORDINATES}; {read}; @P1 MOV32I R0, -1.0f; MOV R1, RZ; MOV R2, RZ; MOV R3, RZ");
    let expected = |x, y| [if x >= 2 && y < 2 { -1.0 } else { meaning(tile(x >= 2, y >= 2)) }, 0.0, 0.0, 0.0];
    let mut case = about(bind(fragment(&text, expected), texture, sampler), read);
    case.needs.push(Need::Sparse);
    case
}

#[test]
fn a_sample_says_whether_its_texels_are_resident() {
    for read in [
        "TEX P1, R0, R4, RZ, 8, 2D, 1",
        "TEX.LB P1, R0, R4, R8, 8, 2D, 1",
        "TEX.LZ P1, R0, R4, RZ, 8, 2D, 1",
        "TEX.LL P1, R0, R4, R8, 8, 2D, 1",
        "MOV R8, c[2][0x20]; TEX.B.LZ P1, R0, R4, R8, 2D, 1",
        "MOV32I R8, 0.001f; MOV32I R11, 0.001f; TXD P1, R0, R4, R8, 8, 2D, 1",
    ] {
        passes(&round_a_hole(read, Format::R32Float, None, |texel| texel));
    }
}

#[test]
fn a_fetch_says_whether_its_texel_is_resident() {
    let read = "FMUL R4, R4, 256.0; F2I.U32.F32 R4, R4; FMUL R5, R5, 256.0; F2I.U32.F32 R5, R5
        TLD.LZ P1, R0, R4, RZ, 8, 2D, 1";
    passes(&round_a_hole(read, Format::R32Float, None, |texel| texel));
}

#[test]
fn a_gather_says_whether_its_texels_are_resident() {
    for read in [
        "TLD4.R P1, R0, R4, RZ, 8, 2D, 0xf",
        "MOV32I R8, 0x3f020100; MOV32I R9, 0x01010202; TLD4.R.PTP P1, R0, R4, R8, 8, 2D, 0xf",
    ] {
        let read = format!("{read}; FADD R0, R0, R1; FADD R0, R0, R2; FADD R0, R0, R3");
        passes(&round_a_hole(&read, Format::R32Float, None, |texel| 4.0 * texel));
    }
}

#[test]
fn a_depth_gather_says_whether_its_texels_are_resident() {
    let read = "MOV32I R9, 0.625f; TLD4.R.DC P1, R0, R4, R9, 8, 2D, 0xf; FMUL R0, R0, R3";
    passes(&round_a_hole(read, Format::D32Float, Some(Compare::Less), |depth| (0.625 < depth).into()));
}

#[test]
fn a_depth_comparison_says_whether_its_texels_are_resident() {
    for (read, opcode) in [
        ("TEX.DC P1, R0, R4, R9, 8, 2D, 1", "OpImageSparseSampleDrefImplicitLod"),
        ("TEX.LL.DC P1, R0, R4, R8, 8, 2D, 1", "OpImageSparseSampleDrefExplicitLod"),
    ] {
        let compare = |then: &str| {
            let read = format!("MOV32I R9, 0.625f; {read}; {then}");
            round_a_hole(&read, Format::D32Float, Some(Compare::Less), |depth| (0.625 < depth).into())
        };
        let case = compare("");
        let shader = case.shaders().last().unwrap();
        let words = Translator::new().translate(&shader.request(None), &shader, &Profile::desktop()).unwrap().words;
        let text = maxrec::disassemble(&words).unwrap();
        assert!(text.contains(opcode) && text.contains("OpImageSparseTexelsResident"), "{text}");

        // lavapipe calls every texel of such a sample not resident. There, only the hole's predicate can be checked.
        let is_lavapipe = with_runner(|runner| runner.device_name().starts_with("llvmpipe")) == Some(true);
        let only_in_hole = "FSETP.GT.AND P1, PT, R4, 0.5, P1; FSETP.LT.AND P1, PT, R5, 0.5, P1";
        passes(&if is_lavapipe { compare(only_in_hole) } else { case });
    }
}

#[test]
fn the_level_of_detail_has_a_lower_bound() {
    // Each read would take level 1. The clamp is the number of the pixel's quad, as a host may take one level for a quad.
    let tex = "SHL R7, R6, 24; MOV R8, R4; MOV R9, R5";
    let txd = "SHL R6, R6, 28; MOV32I R8, 0.25f; MOV32I R11, 0.25f";
    for (kind, layer, read) in [
        (TextureKind::D2, 0, format!("{tex}; TEX.LC R0, R7, RZ, 8, 2D, 1")),
        (TextureKind::D2, 0, format!("{tex}; MOV32I R12, 1.0f; TEX.LL.LC R0, R7, R12, 8, 2D, 1")),
        (TextureKind::D2Array, 1, format!("{tex}; IADD R7, R7, 1; TEX.LC R0, R7, RZ, 8, ARRAY_2D, 1")),
        (TextureKind::D2, 0, format!("{txd}; TXD.LC R0, R4, R8, 8, 2D, 1")),
        (TextureKind::D2Array, 1, format!("{txd}; IADD R6, R6, 1; TXD.LC R0, R4, R8, 8, ARRAY_2D, 1")),
    ] {
        let mut texture = Texture::new(3, kind, Format::R32Float, [8, 8, layer + 1], []);
        let level = |level: u32| {
            (0..=layer).flat_map(move |layer| vec![((10 * layer + level) as f32).to_bits(); 64 >> (2 * level)])
        };
        texture.levels = (0..4).map(|number: u32| level(number).collect()).collect();
        let text = format!(
            "{COORDINATES}; FSET.GT R6, R4, 0.5, PT; FSET.GT R7, R5, 0.5, PT
            LOP.AND R7, R7, 2; IADD R6, R7, -R6; {read}"
        );
        let case = fragment(&text, |x, y| [(10 * layer + (x / 2 + y / 2 * 2).max(1)) as f32, 0.0, 0.0, 0.0]);
        let mut case = about(bind(case, texture, Sampler::new(1)), &read);
        case.needs.push(Need::MinLod);
        assert!(reports(&case, ApproximationKind::UnconfirmedMeaning));
        passes_also_without(Features::MIN_LOD, &[case]);
    }
}
