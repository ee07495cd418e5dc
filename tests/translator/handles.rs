//! The ways in which NVIDIA's compiler puts a handle together.

use maxrec::{ApproximationKind, Features, Options, Stage, TextureKind};
use maxrec_cases::{Case, Constants, Filter, Format, Sampler, Texture};

use crate::support::{about, bits, compute, kinds, passes, passes_also_without, passes_on, reflection, without};

/// The sampler that blends. Sampler 0 takes the nearest texel.
const BLENDING: u32 = 5;

/// Samples with the handle that `recipe` leaves in R8, between the texels `n` and `n + 4` of texture `n`.
fn sampled(recipe: &str, textures: &[u32], constants: &[(u8, u32, &[u32])]) -> Case {
    let body = format!("{recipe}; MOV32I R4, 0.375f; MOV32I R5, 0.5f; TEX.B.LZ R16, R4, R8, 2D, 1");
    let rows = (0..textures.len() as u32).map(|lane| [lane]);
    let mut case = compute(&body, rows, |[lane]| bits([textures[lane as usize] as f32 + 1.0]));
    for index in 1..=4 {
        let texels = bits([index as f32, index as f32 + 4.0]);
        case.textures.push(Texture::new(index, TextureKind::D2, Format::R32Float, [2, 1, 1], texels));
    }
    let mut blending = Sampler::new(BLENDING);
    blending.filter = Filter::Linear;
    case.samplers = vec![Sampler::new(0), blending];
    case.constants.extend(constants.iter().map(|&(slot, at, words)| Constants::new(Stage::Compute, slot, at, words)));
    about(case, recipe)
}

#[test]
fn a_texture_and_a_sampler_come_from_two_words() {
    let or = "MOV R8, c[2][0x28]; LOP.OR R8, R8, c[4][0x10]";
    let masked = "MOV R8, c[2][0x28]; LOP32I.AND R8, R8, 0xfffff
        MOV R9, c[4][0x10]; LOP32I.AND R9, R9, 0xfff00000; LOP.OR R8, R9, R8";
    let masks_in_constants = ".constants 0xfffff, 0xfff00000
        MOV R8, c[2][0x28]; LOP.AND R8, R8, c[1][0]; MOV R9, c[1][4]; LOP.AND R9, R9, c[4][0x10]; LOP.OR R8, R8, R9";
    let table = "MOV R8, c[2][0x28]; MOV R9, c[4][0x10]; MOV32I R10, 0xfffff; LOP3.LUT R8, R8, R9, R10, 0xe4";
    let mask_in_table =
        ".constants 0xfff00000; MOV R8, c[4][0x10]; MOV R9, c[2][0x28]; LOP3.LUT R8, R8, c[1][0], R9, 0xe2";
    let half_in_table = "MOV R8, c[2][0x28]; MOV R9, c[4][0x10]; MOV32I R10, 0xfffff; LOP3.LUT R8, R8, R10, R9, 0xea";
    let field = "MOV R8, c[2][0x28]; BFE.U32 R8, R8, 0x1400; LOP.OR R8, R8, c[4][0x10]";
    let shifted = "MOV R9, c[4][0x10]; SHL R9, R9, 20; LOP.OR R8, R9, c[2][0x28]";
    let inserted = "MOV R9, c[4][0x10]; MOV R8, c[2][0x28]; BFI R8, R9, 0xc14, R8";
    let literal = format!("MOV R8, c[2][0x28]; LOP32I.OR R8, R8, {}", BLENDING << 20);
    // Where words are masked, their other bits name the wrong things.
    let (texture, sampler) = (3 | 2 << 20, 4 | BLENDING << 20);
    for (recipe, texture, sampler) in [
        (or, 3, BLENDING << 20),
        (masked, texture, sampler),
        (masks_in_constants, texture, sampler),
        (table, texture, sampler),
        (mask_in_table, texture, sampler),
        (half_in_table, texture, BLENDING << 20),
        (field, texture, BLENDING << 20),
        (shifted, 3, BLENDING),
        (inserted, texture, BLENDING),
        (&literal, 3, 0),
    ] {
        passes(&sampled(recipe, &[3], &[(2, 0x28, &[texture]), (4, 0x10, &[sampler])]));
    }
}

#[test]
fn an_array_of_handles_has_any_stride() {
    let textures = [4, 2, 1, 3];
    for (offset, stride) in [
        ("SHL R9, R0, 2", 4),
        ("SHL R9, R0, 3", 8),
        ("ISCADD R9, R0, RZ, 4", 16),
        ("IMUL R9, R0, 12", 12),
        ("XMAD R9, R0, 24, RZ; XMAD.PSL R9, R0.H1, 24, R9", 24),
    ] {
        let element = |texture| [texture | BLENDING << 20].into_iter().chain(vec![0; stride / 4 - 1]);
        let words: Vec<_> = textures.into_iter().flat_map(element).collect();
        let case = sampled(&format!("{offset}; LDC R8, c[2][R9+0x20]"), &textures, &[(2, 0x20, &words)]);
        passes_also_without(Features::NON_UNIFORM_INDEXING | Features::DYNAMIC_INDEXING, std::slice::from_ref(&case));
        assert_eq!(
            reflection(&case).textures[0].array.map(|array| (array.stride, array.count)),
            Some((stride as u32, 4))
        );
    }
}

#[test]
fn the_register_may_hold_the_start_of_an_array() {
    let (textures, load) = ([4, 2, 1, 3], "LDC R8, c[2][R9]");
    let words = textures.map(|texture| [texture | BLENDING << 20, 0]).concat();
    // No displacement reaches so far.
    for recipe in [
        format!("ISCADD32I R9, R0, 0x9000, 3; {load}"),
        format!("MOV R10, 0x9000; SHL R9, R0, 3; IADD R9, R10, R9; {load}"),
        format!("MOV R10, 0x9000; XMAD R9, R0, 8, R10; {load}"),
        "ISCADD32I R9, R0, 0x8000, 3; LDC R8, c[2][R9+0x1000]".into(),
        format!("MOV R9, 0x9000; top: {load}; IADD R9, R9, 8; IADD R0, R0, -1; ISETP.GE P0, R0, RZ; @P0 BRA top"),
        format!("MOV R9, 0x8ff8; top: IADD R9, R9, 8; {load}; IADD R0, R0, -1; ISETP.GE P0, R0, RZ; @P0 BRA top"),
    ] {
        let case = sampled(&recipe, &textures, &[(2, 0x9000, &words)]);
        passes(&case);
        assert_eq!(reflection(&case).textures[0].array.map(|array| (array.stride, array.count)), Some((8, 4)));
    }
}

#[test]
fn a_choice_of_two_offsets_is_an_array() {
    let words = [2 | BLENDING << 20, 0, 0, 4 | BLENDING << 20];
    for choice in ["MOV R9, 0x9000; @P0 MOV R9, 0x900c", "MOV R9, 0x900c; @P0 BRA on; MOV R9, 0x9000; on: NOP"] {
        let recipe = format!("ISETP.EQ P0, R0, 1; {choice}; LDC R8, c[2][R9]");
        passes(&sampled(&recipe, &[2, 4, 2], &[(2, 0x9000, &words)]));
    }
}

#[test]
fn a_literal_that_an_index_is_taken_from_is_no_start() {
    let words = [4, 2, 1, 3].map(|texture| [texture | BLENDING << 20, 0]).concat();
    for offset in ["ISCADD R9, -R0, 0x38, 3", "SHL R9, R0, 3; IADD R9, -R9, 0x38", "IMUL R9, R0, -8; IADD R9, R9, 0x38"]
    {
        passes(&sampled(&format!("{offset}; LDC R8, c[2][R9]"), &[3, 1, 2, 4], &[(2, 0x20, &words)]));
    }
}

#[test]
fn an_array_of_textures_shares_a_sampler() {
    let recipe = "SHL R9, R0, 3; LDC R8, c[2][R9+0x20]; MOV R9, c[4][0x10]; LOP.OR R8, R9, R8";
    passes(&sampled(recipe, &[2, 4, 1], &[(2, 0x20, &[2, 0, 4, 0, 1]), (4, 0x10, &[BLENDING << 20])]));
}

fn pooled(case: &Case) -> Vec<bool> {
    reflection(case).textures.iter().map(|texture| texture.pooled).collect()
}

#[test]
fn logic_that_no_handle_can_describe_goes_through_the_pool() {
    let handle = 3 | BLENDING << 20;
    for (logic, words) in [
        ("LOP.XOR R8, R8, R9", [!handle, !0, 0]),
        ("LOP.AND R8, R8, R9", [handle | 4, handle | 8, 0]),
        ("LOP.OR R8, R8, ~R9", [1, !handle, 0]),
        ("LOP3.LUT R8, R8, R9, R10, 0xfe", [1, 2, BLENDING << 20]),
    ] {
        let case = sampled(
            &format!("MOV R8, c[2][0x20]; MOV R9, c[2][0x24]; MOV R10, c[2][0x28]; {logic}"),
            &[3],
            &[(2, 0x20, &words)],
        );
        assert!(!pooled(&case).contains(&false));
        passes(&case);
    }
}

#[test]
fn a_handle_is_traced_through_selects_phis_loops_and_spills() {
    let start = "MOV R8, c[2][0x20]; MOV R9, c[2][0x28]; ISETP.EQ P0, R0, 1";
    for choice in [
        "SEL R8, R9, R8, P0",
        "SSY on; @!P0 SYNC; MOV R8, R9; SYNC; on: NOP",
        "MOV R10, R0; top: MOV R11, R8; MOV R8, R9; MOV R9, R11; IADD R10, R10, 1; ISETP.LT P1, R10, 4; @P1 BRA top",
        ".local_bytes 8; STL [RZ], R8; STL [RZ+4], R9; SEL R10, RZ, 4, !P0; LDL R8, [R10]",
        ".shared_bytes 12; SHL R10, R0, 2; STS [R10], R8; @P0 STS [R10], R9; LDS R8, [R10]",
    ] {
        let recipe = format!("{start}; {choice}; LOP.OR R8, R8, c[4][0x10]");
        let case = sampled(&recipe, &[2, 4, 2], &[(2, 0x20, &[2, 0, 4]), (4, 0x10, &[BLENDING << 20])]);
        assert_eq!(pooled(&case), [false; 2], "{choice}");
        passes(&case);
    }
}

#[test]
fn a_spilled_handle_may_come_from_another_round_of_a_loop() {
    // Each round leaves a handle for the next, at an address that has the same base as the one that it reads.
    let recipe = ".local_bytes 16; MOV R9, c[2][0x28]; MOV R8, c[2][0x20]; STL [RZ], R8; MOV R10, RZ
        ISETP.EQ P0, R0, 1; SEL R12, RZ, 4, !P0
        top: STL [R10+4], R9; LDL R8, [R10]; ISETP.LT P1, R10, R12; IADD R10, R10, 4; @P1 BRA top
        LOP.OR R8, R8, c[4][0x10]";
    passes(&sampled(recipe, &[2, 4, 2], &[(2, 0x20, &[2, 0, 4]), (4, 0x10, &[BLENDING << 20])]));
}

#[test]
fn a_handle_that_is_read_from_memory_indexes_the_pool() {
    // Textures of three types, a nearest and a blending sampler, and a handle that names nothing.
    let rows = [[1 | BLENDING << 20, 2f32.to_bits()], [4, 4f32.to_bits()], [700, 77], [9, -8_i32 as u32], [123, 0]];
    let body = "MOV32I R4, 0.375f; MOV32I R5, 0.5f; TEX.B.LZ R16, R4, R0, 2D, 1";
    let (mut case, pool) = (compute(body, rows, |[_, texel]| [texel]), sampled("NOP", &[1], &[]));
    (case.textures, case.samplers) = (pool.textures, pool.samplers);
    case.textures.push(Texture::new(700, TextureKind::D2, Format::R32Uint, [1; 3], [77]));
    case.textures.push(Texture::new(9, TextureKind::D2, Format::R32Sint, [1; 3], [-8_i32 as u32]));
    assert_eq!(pooled(&case), [true; 3]);
    assert!(reflection(&case).info.features.contains(Features::NON_UNIFORM_INDEXING));
    passes(&case);
}

#[test]
fn a_handle_is_traced_through_the_conditions_of_its_use() {
    // Lane 0 never uses the handle, and leaves a float in its register.
    let stale =
        "I2F.F32.U32 R8, R0; MOV R17, R8; ISETP.NE P0, R0, RZ; MOV32I R16, 2.0f; MOV32I R4, 0.375f; MOV32I R5, 0.5f";
    let sample = "TEX.B.LZ R16, R4, R8, 2D, 1";
    for body in [
        format!("@P0 MOV R8, c[2][0x28]; NOP; @P0 LOP.OR R8, R8, c[4][0]; NOP; @P0 {sample}"),
        format!("@P0 MOV R8, c[2][0x28]; ISETP.EQ P1, R0, RZ; @!P1 {sample}"),
        format!("@P0 MOV R8, c[2][0x28]; ISETP.LT P1, R0, 9; PSETP.AND.AND P1, PT, P0, P1, PT; @P1 {sample}"),
        format!("@!P0 BRA set; MOV R8, c[2][0x28]; STL [RZ], R8; set: @!P0 BRA used; {sample}; used: NOP"),
        format!("@P0 MOV R8, c[2][0x28]; NOP; @!P0 MOV R8, c[2][0x28]; SHFL.BFLY PT, R8, R8, 1, 0x1c03; @P0 {sample}"),
    ] {
        let mut case = sampled("", &[1, 3], &[(2, 0x28, &[3 | BLENDING << 20]), (4, 0, &[0])]);
        let expected = |[lane]: [u32; 1]| bits([[2.0, 4.0][lane as usize], lane as f32]);
        let own = compute(&format!("{stale}; {body}"), [[0], [1]], expected);
        (case.programs, case.memory) = (own.programs, own.memory);
        assert_eq!(pooled(&case), [false], "{body}");
        passes(&about(case, &body));
    }
}

#[test]
fn a_guard_that_has_changed_hides_nothing() {
    let recipe = "MOV R8, R0; IADD32I R8, R8, 0x500001; ISETP.NE P0, R0, RZ; @P0 MOV R8, c[2][0x28]";
    let case = sampled(recipe, &[1, 3], &[(2, 0x28, &[3 | BLENDING << 20])]);
    assert!(pooled(&case).contains(&true));
    passes(&case);
}

#[test]
fn an_element_keeps_a_type_that_its_array_lacks() {
    let body = "SHL R2, R0, 3; LDC R8, c[3][R2]; MOV R4, RZ; MOV R5, RZ; TLD.B.LZ R16, R4, R8, 2D, 1";
    let texels = [1.5f32.to_bits(), 7, -9i32 as u32];
    let mut case = compute(body, [[0], [1], [2]], |[lane]| [texels[lane as usize]]);
    for ((index, format), texel) in (1..).zip([Format::R32Float, Format::R32Uint, Format::R32Sint]).zip(texels) {
        case.textures.push(Texture::new(index, TextureKind::D2, format, [1; 3], [texel]));
    }
    case.samplers.push(Sampler::new(0));
    case.constants.push(Constants::new(Stage::Compute, 3, 0, [1, 0, 2, 0, 3, 0]));
    assert_eq!(pooled(&case), [false; 3]);
    passes(&case);
}

#[test]
fn an_index_that_differs_between_lanes_needs_no_non_uniform_indexing() {
    let handles = [1, 2, 3].map(|texture| texture | BLENDING << 20);
    let case = sampled("SHL R2, R42, 2; LDC R8, c[3][R2]", &[1, 2, 3], &[(3, 0, &handles)]);
    let translation = passes_on(&without(Features::NON_UNIFORM_INDEXING), &case, Options::default());
    assert!(!kinds(&translation).contains(&ApproximationKind::UniformIndex));
}
