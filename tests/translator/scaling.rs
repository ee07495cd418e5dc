//! Resolution scale, rectangles, and texel buffers of a format that the host lacks.

use maxrec::{ApproximationKind, Features, Profile, Stage, Supply, TextureKind, Translator};
use maxrec_cases::{Comparison, Constants, Expectation, Format, Sampler, Texture};

use crate::support::{
    HANDLE_SLOT, bind, bits, compute, fragment, passes, passes_also_without, passes_with_each_supply, reports,
};

/// Four by two texels that hold their own numbers.
fn numbered(index: u32) -> Texture {
    Texture::new(index, TextureKind::D2, Format::R32Uint, [4, 2, 1], Vec::from_iter(0..8))
}

#[test]
fn a_fragments_place_is_in_the_guests_pixels() {
    let meaning = |x, y| [(x as f32 + 0.5) / 2.0, (y as f32 + 0.5) / 2.0, 0.0, 0.0];
    let mut case = fragment("IPA.PASS R0, a[0x70]; IPA.PASS R1, a[0x74]", meaning);
    (case.state.scales_resolution, case.parameters.target_scale.value) = (true, 2.0.into());
    passes_with_each_supply(&case);
}

#[test]
fn only_a_scaled_texture_changes_its_coordinates_and_its_size() {
    let body = "TLD.LZ R16, R0, RZ, 8, 2D, 1; TLD.LZ R17, R0, RZ, 9, 2D, 1; MOV R4, RZ; TXQ R18, R4, TEX_HEADER_DIMENSION, 8, 3";
    let mut scaled = numbered(1);
    scaled.scaled = true;
    let mut case = bind(compute(body, [[0, 0], [1, 0]], |[x, _]| [2 * x, x, 2, 1]), scaled, Sampler::new(0));
    case.textures.push(numbered(2));
    case.constants.push(Constants::new(Stage::Compute, HANDLE_SLOT, 0x24, [2]));
    (case.state.scales_resolution, case.parameters.texture_scale.value) = (true, 2.0.into());
    passes_with_each_supply(&case);
}

#[test]
fn an_offset_counts_in_the_guests_texels() {
    // Each read is one texel to the right of the host's first. A gather gives that texel last.
    let body = "MOV R4, 1; TEX.LZ.AOFFI R16, R0, R4, 8, 2D, 1; TLD4.R.AOFFI R20, R2, R4, 8, 2D, 0xf; MOV R17, R23";
    for (scaled, texel) in [(false, 1), (true, 2)] {
        let mut texture = numbered(1);
        texture.scaled = scaled;
        let mut case = bind(compute(body, [bits([0.125, 0.25, 0.25, 0.5])], |_| [texel; 2]), texture, Sampler::new(0));
        let shader = case.shaders().last().unwrap();
        let record = Translator::new().translate(&shader.request(None), &shader, &Profile::desktop()).unwrap().record;
        (case.state.scales_resolution, case.parameters.texture_scale.value) = (true, 2.0.into());
        passes_with_each_supply(&case);
        passes_also_without(Features::GATHER_EXTENDED, std::slice::from_ref(&case));
        assert!(!reports(&case, ApproximationKind::TextureOperand));
        let shader = case.shaders().last().unwrap();
        assert!(!record.holds(&shader.request(None), &shader, &Profile::desktop()));
    }
}

#[test]
fn a_scaled_offset_at_an_unknown_level_is_reported() {
    let case = compute("MOV R4, R2; MOV R5, 1; TEX.LL.AOFFI R16, R0, R4, 8, 2D, 1", [[0; 3]], |_| [0]);
    let mut case = bind(case, numbered(1), Sampler::new(0));
    assert!(!reports(&case, ApproximationKind::TextureOperand));
    case.state.scales_resolution = true;
    assert!(reports(&case, ApproximationKind::TextureOperand));
    case.parameters.scaled_texture_elements0.supply = Supply::Baked;
    assert!(!reports(&case, ApproximationKind::TextureOperand));
}

#[test]
fn a_scaled_image_is_read_and_written_at_the_hosts_texels() {
    let body = "SULD.D.2D.32 R16, [R0], 8; IADD R4, R16, 100; SUST.D.2D.32 [R0], R4, 8";
    let mut image = numbered(1).expecting(Expectation::exact(0, [0, 1, 102, 3]));
    image.scaled = true;
    let mut case = bind(compute(body, [[1, 0]], |_| [2]), image, Sampler::new(0));
    (case.state.scales_resolution, case.parameters.texture_scale.value) = (true, 2.0.into());
    passes(&case);
}

#[test]
fn a_rectangle_is_sampled_by_texels() {
    let mut texture = numbered(1);
    texture.rectangle = true;
    let rows = [[0.5, 0.5], [2.5, 1.5]].map(bits);
    let meaning = |row: [u32; 2]| [f32::from_bits(row[0]) as u32 + 4 * f32::from_bits(row[1]) as u32];
    passes(&bind(compute("TEX.LZ R16, R0, RZ, 8, 2D, 1", rows, meaning), texture, Sampler::new(0)));
}

#[test]
fn a_buffer_of_signed_fractions_is_read_as_integers() {
    let texture = Texture::new(1, TextureKind::Buffer, Format::Rgba8Snorm, [1; 3], [0x807f_c100]);
    let expected = bits([0.0, -63.0 / 127.0, 1.0, -1.0]);
    let mut case = bind(compute("TLD.LZ R16, R0, RZ, 8, 1D, 0xf", [[0]], |_| expected), texture, Sampler::new(0));
    case.memory[0].expect[0] = Expectation::exact(4, expected).within(Comparison::F32, 1e-6, 0.0);
    passes_also_without(Features::SNORM_BUFFERS, &[case]);
}
