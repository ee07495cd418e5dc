//! Where SPIR-V or Vulkan leaves something undefined, a module keeps away from it.

use maxrec::{Features, Image, ImageFormat, Profile, Request, Stage, TextureKind};
use maxrec_cases::{Format, Sampler, Texture};
use maxrec_ir::Function;
use maxrec_passes::Passes;

use crate::support::{bind, bits, compute, options, passes_on, text, translated, without};

#[test]
fn exact_roots_and_logarithms_have_maxwells_values_from_zero_down() {
    let (nan, infinity) = (f32::from_bits(0x7fff_ffff), f32::INFINITY);
    let rows = [
        (0.0, [0.0, infinity, -infinity]),
        (-0.0, [-0.0, -infinity, -infinity]),
        (1e-40, [0.0, infinity, -infinity]),
        (-4.0, [nan; 3]),
        (-infinity, [nan; 3]),
    ];
    let meaning = |row| bits(rows.iter().find(|(operand, _)| bits([*operand]) == row).unwrap().1);
    let case = compute("MUFU.SQRT R16, R0; MUFU.RSQ R17, R0; MUFU.LG2 R18, R0", rows.map(|row| bits([row.0])), meaning);
    passes_on(&without(Features::empty()), &case, options(|it| it.exact = true));
}

#[test]
fn an_exact_module_asks_for_rounding_to_nearest() {
    let case = compute("FADD.FTZ R16, R0, R0", [[0]], |_| [0]);
    let mut profile = Profile::desktop();
    profile.features |= Features::FLOAT32_NEAREST;
    let asks = |exact| text(&translated(&profile, &case, options(|it| it.exact = exact))).contains("RoundingModeRTE");
    assert_eq!([asks(false), asks(true)], [false, true]);
}

#[test]
fn a_gathers_far_offset_moves_the_coordinates_on_a_host_that_lacks_it() {
    let texture = Texture::new(1, TextureKind::D2, Format::R32Uint, [32, 1, 1], Vec::from_iter(0..32));
    let case = compute("MOV R4, 20; TLD4.R.AOFFI R16, R0, R4, 8, 2D, 3", [bits([2.0 / 32.0, 0.5])], |_| [21, 22]);
    let case = bind(case, texture, Sampler::new(0));
    for (lacking, has_offset) in [(Features::empty(), true), (Features::WIDE_GATHER_OFFSETS, false)] {
        assert_eq!(text(&passes_on(&without(lacking), &case, options(|_| {}))).contains("ConstOffset"), has_offset);
    }
}

#[test]
fn a_constant_past_the_end_of_its_buffer_is_zero_on_every_preset() {
    let case = compute("LDC R16, c[0][R0]", [[0x1_0310], [0xffff_fff0]], |_| [0]);
    for profile in [Profile::mobile(), Profile::minimal()] {
        assert!(text(&passes_on(&profile, &case, options(|_| {}))).contains("UMin"));
    }
}

#[test]
fn a_loop_budget_leaves_other_dead_ends_as_they_are() {
    let case = compute("@P0 BRA b; @P1 BRA a; SSY c; EXIT; a: BRA a; b: @P2 BRA a; c: NOP", [[0]], |_| []);
    let stuck = compute("ISETP.LT P0, R0, 1; @P0 BRA a; b: BRA b; a: IADD R0, R0, 1; BRA a", [[0]], |_| []);
    for case in [case, stuck] {
        translated(&Profile::desktop(), &case, options(|it| it.loop_budget = Some(9)));
    }
}

#[test]
fn a_descriptor_whose_uses_are_gone_still_has_its_capability() {
    let mut function: Function = ".stage \"compute\"\nret".parse().unwrap();
    let mut image = Image::default();
    image.format = Some(ImageFormat::Rg32Uint);
    function.program.images.push(image);
    let reflection = Passes::new().collect_info(&function, &Request::new(Stage::Compute), &Profile::desktop()).unwrap();
    assert_eq!(reflection.info.features, Features::IMAGE_EXTENDED_FORMATS);
}

#[test]
fn cleared_shared_memory_can_be_reached_by_bytes() {
    let mut case = compute("STS.U8 [R0], R0; LDS R16, [RZ]", [[2]], |_| [2 << 16]);
    case.programs[0].request.launch.shared_bytes = 16;
    passes_on(&without(Features::empty()), &case, options(|it| it.zero_shared_memory = true));
}
