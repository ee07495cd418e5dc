//! Multisample fetches, half-precision results, queries and the legacy coordinates.

use half::f16;
use maxrec::{ApproximationKind, TextureKind};
use maxrec_cases::{Case, Format, Need, Sampler, Texture};

use crate::support::{about, bind, bits, compute, fragment, passes, program, reports, smooth};

/// Three columns and two rows of four samples. A texel's digits are its sample, layer, row and column.
fn multisampled(case: Case, kind: TextureKind) -> Case {
    let layers = if kind.is_array() { 2 } else { 1 };
    let words = places(layers).map(|[layer, x, y, sample]| 1000 * sample + 100 * layer + 10 * y + x);
    let mut texture = Texture::new(3, kind, Format::R32Uint, [3, 2, layers], words.collect::<Vec<_>>());
    texture.samples = 4;
    let mut case = bind(case, texture, Sampler::new(0));
    case.needs.push(Need::Multisample);
    case
}

fn places(layers: u32) -> impl Iterator<Item = [u32; 4]> {
    (0..24 * layers).map(move |at| [at / 6 % layers, at % 3, at / 3 % 2, at / 6 / layers])
}

#[test]
fn a_fetch_reads_one_sample() {
    for (kind, body) in [
        (TextureKind::D2, "TLD.LZ.MS R16, R1, R3, 8, 2D, 1"),
        (TextureKind::D2, "MOV R4, R1; MOV R5, R2; TLDS.LZ.MS RZ, R16, R4, R3, 8, 2D, R"),
        (TextureKind::D2, "MOV R4, c[2][0x20]; MOV R5, R3; TLD.B.LZ.MS R16, R1, R4, 2D, 1"),
        (TextureKind::D2, "IADD R1, R1, 2; IADD R2, R2, -1; MOV R4, 0x1e; TLD.LZ.AOFFI.MS R16, R1, R3, 8, 2D, 1"),
        (TextureKind::D2Array, "TLD.LZ.MS R16, R0, R3, 8, ARRAY_2D, 1"),
    ] {
        let rows = places(if kind.is_array() { 2 } else { 1 });
        let case = compute(body, rows, |[layer, x, y, sample]| [1000 * sample + 100 * layer + 10 * y + x]);
        passes(&about(multisampled(case, kind), body));
    }
}

#[test]
fn txq_counts_samples() {
    let body = "TXQ R16, R0, TEX_HEADER_TEXTURE_TYPE, 8, 4; TXQ R17, R0, TEX_HEADER_DIMENSION, 8, 0xf";
    passes(&multisampled(compute(body, [[0]], |_| [4, 3, 2, 2, 1]), TextureKind::D2Array));
    let plain = Texture::new(3, TextureKind::D2, Format::R32Uint, [1; 3], [0]);
    passes(&bind(compute(body, [[0]], |_| [1]), plain, Sampler::new(0)));
}

#[test]
fn txq_measures_each_level() {
    let body = "TXQ R16, R0, TEX_HEADER_DIMENSION, 8, 0xf
        MOV R4, c[2][0x20]; MOV R5, R0; TXQ.B R20, R4, TEX_HEADER_DIMENSION, 0, 0xa";
    for (kind, size) in [(TextureKind::D3, [16, 4, 8]), (TextureKind::D2Array, [16, 4, 5])] {
        let mut texture = Texture::new(3, kind, Format::R32Float, size, []);
        texture.levels = (0..4).map(|level| vec![0; Format::R32Float.words(texture.level_size(level))]).collect();
        let case = compute(body, (0..4).map(|level| [level]), |[level]| {
            let [width, height, depth] = texture.level_size(level);
            [width, height, depth, 4, height, 4]
        });
        passes(&bind(case, texture, Sampler::new(0)));
    }
}

#[test]
fn queries_that_the_host_cannot_answer_are_reported() {
    let queries = ["HEADER_SAMPLER_POS", "SAMPLER_FILTER", "SAMPLER_LOD", "SAMPLER_WRAP", "SAMPLER_BORDER_COLOR"];
    for query in queries {
        let case = compute(&format!("MOV R16, 9; TXQ R16, R0, TEX_{query}, 8, 1"), [[0]], |_| [0]);
        let case = about(multisampled(case, TextureKind::D2), query);
        assert!(reports(&case, ApproximationKind::FixedValue), "{query}");
        passes(&case);
    }
}

/// A component of a texel of a texture of 2 by 2. A half holds it exactly.
fn component(x: u32, y: u32, component: u32) -> f32 {
    (8 * y + 4 * x + component) as f32 * 0.75 - 3.0
}

fn pack(low: f32, high: f32) -> u32 {
    u32::from(f16::from_f32(low).to_bits()) | u32::from(f16::from_f32(high).to_bits()) << 16
}

fn with_texels(case: Case) -> Case {
    let texels = (0..16).map(|at| component(at / 4 % 2, at / 8, at % 4).to_bits()).collect::<Vec<_>>();
    bind(case, Texture::new(3, TextureKind::D2, Format::Rgba32Float, [2, 2, 1], texels), Sampler::new(0))
}

#[test]
fn short_forms_pack_two_halves_into_each_destination() {
    let rows = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]: [u32; 2]| {
        let [u, v] = bits([x, y].map(|place| 0.25 + 0.5 * place as f32));
        [x, y, u, v]
    });
    for (opcode, operands) in [("TEXS", "R2, R3"), ("TLDS", "R0, R1")] {
        // R17 and R19 lie after the destinations, and must stay as they are.
        let body = format!(
            "MOV R17, 7; MOV R19, 9; {opcode}.F16.LZ R18, R16, {operands}, 8, 2D, RGBA
            {opcode}.F16.LZ RZ, R20, {operands}, 8, 2D, GA
            {opcode}.F16.LZ R22, R21, {operands}, 8, 2D, RBA; LOP32I.AND R22, R22, 0xffff"
        );
        let case = compute(&body, rows, |[x, y, ..]| {
            let [r, g, b, a] = [0, 1, 2, 3].map(|index| component(x, y, index));
            [pack(r, g), 7, pack(b, a), 9, pack(g, a), pack(r, b), pack(a, 0.0)]
        });
        passes(&about(with_texels(case), opcode));
    }
}

#[test]
fn a_short_gather_packs_its_four_texels() {
    let case = compute("TLD4S.F16.B R17, R16, R0, R1, 8", [bits([0.5, 0.5])], |_| {
        let blue = |x, y| component(x, y, 2);
        [pack(blue(0, 1), blue(1, 1)), pack(blue(1, 0), blue(0, 0))]
    });
    passes(&with_texels(case));
}

#[test]
fn a_negative_level_of_detail_reads_alike_as_a_half_and_as_a_word() {
    // A texel covers four pixels each way, so the level of detail is -2.
    let text = "IPA.PASS R4, a[0x70]; FMUL R4, R4, 0.125; IPA.PASS R5, a[0x74]; FMUL R5, R5, 0.125
        TMML.LOD R6, R4, RZ, 8, 2D, 1; I2F.F32.S16 R0, R6; I2F.F32.S32 R1, R6
        FMUL R0, R0, 0.00390625; F2F.F32.F32.ROUND R0, R0; FMUL R1, R1, 0.00390625; F2F.F32.F32.ROUND R1, R1";
    passes(&with_texels(fragment(text, |_, _| [-2.0, -2.0, 0.0, 0.0])));
}

#[test]
fn operand_orders_on_which_sources_differ_are_reported() {
    for (read, is_reported) in [
        ("TLD.LL.MS R16, R0, R2, 8, 2D, 1", true),
        ("TLD.LZ.AOFFI.MS R16, R0, R2, 8, 2D, 1", true),
        ("TEXS.LL.DC RZ, R16, R0, R2, 8, 2D, R", true),
        ("TLD.LZ.MS R16, R0, R2, 8, 2D, 1", false),
        ("TLD.LL.AOFFI R16, R0, R2, 8, 2D, 1", false),
        ("TEXS.LZ.DC RZ, R16, R0, R2, 8, 2D, R", false),
        ("TEX.LL.DC R16, R0, R2, 8, 2D, 1", false),
    ] {
        let case = with_texels(compute(read, [[0; 4]], |_| [0]));
        assert_eq!(reports(&case, ApproximationKind::UnconfirmedMeaning), is_reported, "{read}");
    }
}

#[test]
fn a_computed_address_reaches_the_legacy_coordinates() {
    let text = ".perspective 0x300..0x30c; IPA.PASS R8, a[0x7c]; MUFU.RCP R8, R8
        IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R4, R4; SHL R4, R4, 2; AL2P R5, R4, 0x300; IPA.IDX R0, a[R5], R8";
    let mut case = fragment(text, |x, y| [smooth(x, y, x as usize), 0.0, 0.0, 0.0]);
    case.programs[0] = program(
        ".stage vertex; .inputs 0x80..0x9c; .outputs 0x70..0x7c, 0x300..0x30c
        ALD.128 R0, a[0x80]; AST.128 a[0x70], R0; ALD.128 R0, a[0x90]; AST.128 a[0x300], R0; EXIT",
    );
    passes(&case);
}
