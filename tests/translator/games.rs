//! What games rely on, though no specification promises it.

use maxrec::{Features, Options, Stage, TextureKind};
use maxrec_cases::{Constants, Format, Sampler, Texture};

use crate::support::{
    HANDLE_SLOT, about, bind, bits, compute, fragment, passes, passes_also_without, passes_on, program, without,
};

#[test]
fn memory_may_be_used_past_what_is_declared() {
    for (store, load) in [("STL", "LDL"), ("STS", "LDS")] {
        let body = format!("SHL R2, R0, 3; {store} [R2], R0; {store} [R2+4], R1; {load} R16, [R2]; {load} R17, [R2+4]");
        passes(&about(compute(&body, [[0, 5], [1, 6], [9, 7]], |row| row), &body));
        let body = format!(
            ".local_bytes 8; .shared_bytes 8; {store} [RZ+4], R0; {store} [RZ+64], R1; {load} R16, [RZ+4]; {load} R17, [RZ+64]"
        );
        passes(&about(compute(&body, [[3, 5]], |row| row), &body));
    }
    let text = ".local_low_bytes 16; .stack_bytes 64; IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R5, R4; SHL R5, R5, 4
        STL [R5+16], R4; STL [R5+20], RZ; LDL R0, [R5+16]; MOV R1, RZ; MOV R2, RZ; MOV R3, RZ";
    passes(&fragment(text, |x, _| [x as f32 + 0.5, 0.0, 0.0, 0.0]));
}

#[test]
fn an_access_out_of_range_touches_no_valid_word() {
    for (size, store, load) in [(16, "STL", "LDL"), (16, "STS", "LDS"), (16 << 10, "STS", "LDS")] {
        let (space, last) = (if store == "STL" { "local" } else { "shared" }, size - 4);
        let body = format!(
            ".{space}_bytes {size}; {store} [RZ+{last}], R1; {store} [R0], RZ; {load} R16, [RZ+{last}]; {load} R17, [R0]"
        );
        for address in [size, size + 64, -4i32 as u32] {
            passes(&about(compute(&body, [[address, 7]], |_| [7, 0]), &body));
        }
    }
}

#[test]
fn an_output_has_its_default_where_it_is_not_written() {
    let mut case = fragment(
        ".flat 0x80..0x8c; IPA.CONSTANT R0, a[0x80]; IPA.CONSTANT R3, a[0x8c]; MOV R1, RZ; MOV R2, RZ",
        |_, _| [0.0, 0.0, 0.0, 1.0],
    );
    // Only x and y of the position are written, and the rest on a path that no vertex takes.
    case.programs[0] = program(
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x70..0x8c, 0x2c0
        ALD.128 R0, a[0x80]; MUFU.RCP R4, R3; FMUL R0, R0, R4; FMUL R1, R1, R4; AST.64 a[0x70], R0
        FSETP.GT P0, R3, 0.0; @P0 EXIT
        MOV32I R4, -5.0f; AST a[0x80], R4; AST a[0x8c], R4; AST a[0x2c0], R4; EXIT",
    );
    passes(&case);
}

#[test]
fn the_lanes_of_a_warp_exchange_shared_memory_with_no_barrier() {
    let rows = || (0..32).map(|lane| [lane]);
    let swap = ".shared_bytes 256; SHL R2, R0, 2; STS [R2], R0; LOP.XOR R2, R2, 0x7c; LDS R16, [R2]";
    passes(&compute(swap, rows(), |[lane]| [31 - lane]));
    let sum = ".shared_bytes 256; SHL R2, R0, 2; STS [R2], R0; BAR.SYNC 0; MOV R3, 64; MOV R16, R0
        top: LOP.XOR R4, R2, R3; LDS R4, [R4]; IADD R16, R16, R4; STS [R2], R16; SHR.U32 R3, R3, 1
        ISETP.GE P0, R3, 4; @P0 BRA top";
    passes(&compute(sum, rows(), |_| [(0..32).sum()]));
}

fn one_texel() -> Texture {
    Texture::new(1, TextureKind::D2, Format::R32Float, [1; 3], bits([3.0]))
}

#[test]
fn a_loop_that_only_a_discard_leaves_ends() {
    let text = ".kills; IPA.PASS R4, a[0x70]; IPA.PASS R5, a[0x74]; PBK out; MOV R1, RZ; MOV R2, RZ; MOV R3, RZ
        top: TEX R0, R4, RZ, 8, 2D, 1; FSETP.GT P0, R4, R0; @!P0 BRK; KIL; BRA top
        out: NOP";
    let case =
        bind(fragment(text, |x, _| [if x < 3 { 3.0 } else { 0.0 }, 0.0, 0.0, 0.0]), one_texel(), Sampler::new(0));
    passes_on(&without(Features::DEMOTE), &case, Options::default());
}

#[test]
fn a_program_may_end_with_a_discard() {
    let mut case = fragment("", |_, _| [0.0; 4]);
    let mut only_kill = program(".stage fragment; .targets 0xf; .kills; MOV32I R0, 1.0f; KIL; EXIT");
    only_kill.guest.code.truncate(maxrec_isa::Header::BYTES + 3 * 8);
    case.programs[1] = only_kill;
    passes_also_without(Features::DEMOTE, &[case]);
}

#[test]
fn a_copy_at_a_higher_resolution_keeps_every_texel() {
    let text = "IPA.PASS R4, a[0x70]; IPA.PASS R5, a[0x74]; F2I.U32.F32.TRUNC R4, R4; F2I.U32.F32.TRUNC R5, R5
        TLD.LZ R0, R4, RZ, 8, 2D, 1; MOV R1, RZ; MOV R2, RZ; MOV R3, RZ";
    let texels: Vec<_> = (0..16).map(|texel| (texel as f32).to_bits()).collect();
    let mut texture = Texture::new(1, TextureKind::D2, Format::R32Float, [4, 4, 1], texels);
    texture.scaled = true;
    for scale in [2f32, 4.0, 4.0 / 3.0] {
        let mut case =
            bind(fragment(text, |x, y| [(x + 4 * y) as f32, 0.0, 0.0, 0.0]), texture.clone(), Sampler::new(0));
        case.state.scales_resolution = true;
        (case.parameters.target_scale.value, case.parameters.texture_scale.value) = (scale.into(), scale.into());
        passes(&case);
    }
}

#[test]
fn each_element_of_many_arrays_has_its_own_scale() {
    let size =
        |array: u32| format!("LDC R4, c[{}][R2]; TXQ.B R{}, R4, TEX_HEADER_DIMENSION, 0, 1\n", 3 + array, 16 + array);
    let body = format!("SHL R2, R0, 3; MOV R5, RZ\n{}", (0..3).map(size).collect::<String>());
    let mut case = compute(&body, [[0], [1], [31]], |[element]| [0, 1, 2].map(|array| 4 >> ((array + element) % 2)));
    for index in [1, 2] {
        case.textures.push(Texture::new(index, TextureKind::D2, Format::R32Uint, [4, 2, 1], [0; 8]));
    }
    (case.textures[1].scaled, case.samplers) = (true, vec![Sampler::new(0)]);
    for array in 0..3 {
        let handles: Vec<_> = (0..32).flat_map(|element| [1 + (array + element) % 2, 0]).collect();
        case.constants.push(Constants::new(Stage::Compute, 3 + array as u8, 0, handles));
    }
    (case.handle_buffer, case.state.scales_resolution, case.parameters.texture_scale.value) =
        (HANDLE_SLOT, true, 2.0.into());
    passes(&case);
}

#[test]
fn a_texture_of_one_dimension_may_be_unnormalized() {
    let mut texture = Texture::new(1, TextureKind::D1, Format::R32Float, [4, 1, 1], bits([5.0, 6.0, 7.0, 8.0]));
    texture.rectangle = true;
    let case =
        compute("TEX.LZ R16, R0, RZ, 8, 1D, 1", [bits([0.5]), bits([2.5])], |[x]| bits([4.5 + f32::from_bits(x)]));
    passes(&bind(case, texture, Sampler::new(0)));
}
