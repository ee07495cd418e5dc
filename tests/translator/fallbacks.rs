//! Each feature's own path and its fallback, side by side.

use maxrec::{ApproximationKind, ErrorKind, Features, Options, Profile, Stage, Translator, attribute};
use maxrec_cases::{Case, Constants, Expectation, Format, Memory, Texture};
use maxrec_tests::runner_for;
use maxrec_vulkan::{Error, Module};

use crate::attributes::vertex;
use crate::support::{
    address_words, bind, bits, compute, fragment, kinds, options, passes_on, program, text, translated, without,
};

const SHARED_WORD: u64 = 0x2_0000_0000;

/// Runs a case with features that it uses if the device has them, and again without. Gives what the second reports.
#[track_caller]
fn both_ways(features: Features, case: &Case) -> Vec<ApproximationKind> {
    let native = passes_on(&without(Features::empty()), case, Options::default());
    let offered = without(Features::empty()).features & features;
    assert!(native.reflection.info.features.contains(offered), "{} does not use {offered}", case.about);
    let known = kinds(&native);
    kinds(&passes_on(&without(features), case, Options::default()))
        .into_iter()
        .filter(|kind| !known.contains(kind))
        .collect()
}

/// 64 lanes that each have their number in R0, and the address of one buffer in R8.
fn contended(body: &str, before: &[u32], after: &[u32]) -> Case {
    let body = format!("MOV R8, c[0][0x320]; MOV R9, c[0][0x324]; {body}");
    let mut case = compute(&body, (0..64).map(|lane| [lane]), |_| []);
    case.constants.push(Constants::new(Stage::Compute, 0, 0x320, address_words(SHARED_WORD)));
    case.memory.push(Memory::new(SHARED_WORD, before).expecting(Expectation::exact(0, after.to_vec())));
    case
}

#[test]
fn lanes_write_neighbouring_bytes_and_halves() {
    let body = "IADD R10, R8, R0; MOV R11, R9; STG.E.U8 [R10], R0; IADD R10, R10, R0; IADD R1, R0, 0x100; STG.E.U16 [R10+64], R1";
    let bytes = (0..16).map(|word| 0x0302_0100 + word * 0x0404_0404);
    let after: Vec<_> = bytes.chain((0..32).map(|word| 0x0101_0100 + word * 0x0002_0002)).collect();
    let case = contended(body, &[u32::MAX; 48], &after);
    for features in [Features::STORAGE_8BIT | Features::STORAGE_16BIT, Features::BUFFER_ALIASING] {
        assert_eq!(both_ways(features, &case), []);
    }
}

#[test]
fn shared_memory_is_one_memory_at_every_width() {
    let body = ".shared_bytes 1024; S2R R8, SR_TID.X; SHL R8, R8, 4
        STS.128 [R8], R0; STS.U8 [R8+1], R3; STS.U16 [R8+6], R0; LDS.64 R16, [R8]; LDS.S8 R18, [R8+15]; LDS.U16 R19, [R8+8]";
    let rows = (0..40u32).map(|lane| [1, 2, 3, 4].map(|word| (4 * lane + word).wrapping_mul(0x9e37_79b1)));
    let case = compute(body, rows, |[a, b, c, d]| {
        [a & !0xff00 | (d & 0xff) << 8, b & 0xffff | a << 16, (d.cast_signed() >> 24).cast_unsigned(), c & 0xffff]
    });
    for features in [Features::WORKGROUP_LAYOUT, Features::WORKGROUP_8BIT | Features::WORKGROUP_16BIT] {
        assert_eq!(both_ways(features, &case), []);
    }
}

#[test]
fn floats_add_up_atomically() {
    let case = contended("I2F.F32.U32 R1, R0; RED.E.ADD.F32 [R8], R1", &bits([0.5]), &bits([2016.5]));
    both_ways(Features::FLOAT32_ATOMIC_ADD, &case);
}

#[test]
fn exact_conversions_round_to_nearest_even_on_any_host() {
    // Around each tie, at each number of dropped bits.
    let ties = (0..8).flat_map(|shift| [0x100_0001u32, 0x100_0003, 0x1ff_ffff].map(|tie| tie << shift));
    let words = ties.flat_map(|tie| [tie - 1, tie, tie + 1, tie.wrapping_neg()]).chain([0, 1, 1 << 31, u32::MAX]);
    let case = compute("I2F.F32.U32 R16, R0; I2F.F32.S32 R17, R0", words.map(|word| [word]), |[word]| {
        bits([word as f32, word.cast_signed() as f32])
    });
    passes_on(&without(Features::FLOAT32_NEAREST), &case, options(|it| it.exact = true));
}

#[test]
fn narrow_and_wide_integers_convert() {
    let body = "I2F.F32.S8 R16, R0.B2; I2I.S32.U16 R17, R1.B2; I2F.F32.S64 R18, R0; F2I.S64.F32 R20, R18; MOV R19, R21";
    let rows = [0i64, -1, 0x12_3456_789a_bcde, i64::MIN, i64::MAX, (1 << 40) + (1 << 16) + 1, -0x80_0000];
    let case = compute(body, rows.map(|long| address_words(long.cast_unsigned())), |[low, high]| {
        let float = (i64::from(high) << 32 | i64::from(low)) as f32;
        let back = address_words((float as i64).cast_unsigned());
        [f32::from((low >> 16) as i8).to_bits(), high >> 16, float.to_bits(), back[1], back[0]]
    });
    assert_eq!(both_ways(Features::INT8 | Features::INT16 | Features::INT64, &case), []);
}

#[test]
fn halves_are_computed_in_pairs_or_as_floats() {
    let body = "HADD2 R16, R0, -R1; HMUL2 R17, |R0|.H0_H0, R1.H1_H1";
    // 1.5 and -2, then 0.25 and 3.
    let case = compute(body, [[0xc000_3e00, 0x4200_3400]], |_| [0xc500_3d00, 0x4480_4480]);
    assert_eq!(both_ways(Features::FLOAT16, &case), [ApproximationKind::Rounding]);
}

#[test]
fn doubles_are_floats_unless_exactness_is_asked_for() {
    let sums = |pairs: &[(f64, f64)]| {
        let rows = pairs.iter().map(|&(a, b)| [a, b].map(|double| address_words(double.to_bits())));
        compute("DFMA R16, R0, R2, R0", rows.map(|[a, b]| [a[0], a[1], b[0], b[1]]), |words| {
            let [a, b] = [0, 2].map(|low| f64::from_bits(u64::from(words[low + 1]) << 32 | u64::from(words[low])));
            address_words(a.mul_add(b, a).to_bits())
        })
    };
    let coarse = sums(&[(1.5, -4.0), (0.0, 7.0), (f64::INFINITY, 1.0), (-1024.0, 0.125)]);
    assert_eq!(both_ways(Features::FLOAT64, &coarse), [ApproximationKind::SinglePrecision]);
    let fine = sums(&[(1.0 / 3.0, 1e-10), (1e300, 1e5), (5e-324, 3.0)]);
    assert_eq!(kinds(&passes_on(&without(Features::FLOAT64), &fine, options(|it| it.exact = true))), []);
}

#[test]
fn a_contended_64_bit_sum_is_exact_without_the_feature() {
    let case = contended("MOV32I R2, 0xf0000000; MOV R3, R0; RED.E.ADD.U64 [R8], R2", &[5, 1], &[5, 1 + 2016 + 60]);
    assert_eq!(both_ways(Features::BUFFER_INT64_ATOMICS, &case), []);
}

#[test]
fn a_contended_64_bit_maximum_is_reported_and_excused() {
    let case = contended("IADD R3, -R0, 100; MOV R2, R0; RED.E.MAX.S64 [R8], R2", &[0, 0], &[0, 100]);
    passes_on(&without(Features::empty()), &case, Options::default());
    let profile = without(Features::BUFFER_INT64_ATOMICS);
    let translation = translated(&profile, &case, options(|it| it.exact = true));
    let [split] = translation.reflection.approximations[..] else { panic!("{:?}", translation.reflection) };
    assert_eq!((split.kind, split.lacking), (ApproximationKind::SplitAtomic, Features::BUFFER_INT64_ATOMICS));
    let Some(mut runner) = runner_for(profile) else { return };
    let mut outcome = runner.execute(&case, &[Module::from(&translation)]).unwrap();
    outcome.memory[1][1] = 99;
    let verdict = maxrec_vulkan::judge(&case, &[translation], &outcome);
    assert!(matches!(verdict, Err(Error::Inexact(..))), "{verdict:?}");
    assert!(matches!(maxrec_vulkan::judge(&case, &[], &outcome), Err(Error::Mismatch(_))));
}

#[test]
fn a_discarded_lane_still_serves_its_quad_and_writes_nothing() {
    let text = ".kills; IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R5, R4; LOP.AND.NZ P0, RZ, R5, 1; @P0 KIL
        FMUL R4, R4, R4; SHFL.BFLY PT, R0, R4, 1, 0x1c03; FSWZADD R0, R0, R4, 0x99
        MOV R8, c[0][0x510]; MOV R9, c[0][0x514]; MOV32I R6, 1; RED.E.ADD [R8], R6";
    let mut case = fragment(text, |x, _| [if x % 2 == 0 { 2.0 * x as f32 + 2.0 } else { 0.0 }, 0.0, 0.0, 0.0]);
    case.constants.push(Constants::new(Stage::Fragment, 0, 0x510, address_words(SHARED_WORD)));
    case.memory.push(Memory::new(SHARED_WORD, [0]).expecting(Expectation::exact(0, [8])));
    assert_eq!(both_ways(Features::DEMOTE, &case), []);
}

#[test]
fn an_image_takes_the_guests_format() {
    let formatless = Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT;
    let mut case = compute("SULD.P.2D.RGBA.IGN R16, [R0], 8; SUST.P.2D.RGBA.IGN [R2], R16, 8", [[0, 0, 1, 0]], |_| {
        bits([1.0, 0.0, 0.0, 1.0])
    });
    let image = Texture::new(1, maxrec::TextureKind::D2, Format::Rgba8Unorm, [2, 1, 1], [0xff00_00ff, 0]);
    case = bind(case, image.expecting(Expectation::exact(4, [0xff00_00ff])), Default::default());
    let format = |profile: &Profile| passes_on(profile, &case, Options::default()).reflection.images[0].format;
    assert_eq!(
        [Features::empty(), formatless].map(|lacking| format(&without(lacking))),
        [None, Some(maxrec::ImageFormat::Rgba8Unorm)]
    );
    case.textures.clear();
    assert!(
        kinds(&translated(&without(formatless), &case, Options::default())).contains(&ApproximationKind::ImageFormat)
    );
}

#[test]
fn a_geometry_module_sets_the_layer_for_a_vertex_program() {
    let mut case = vertex(
        ".outputs 0x64; MOV32I R7, 1; AST a[0x64], R7; MOV32I R0, 2.0f; MOV R1, RZ; MOV R2, RZ; MOV R3, RZ; AST.128 a[0x80], R0",
        [2.0, 0.0, 0.0, 0.0],
    );
    let draw = case.draw.as_mut().unwrap();
    draw.layers = 2;
    let expectation = &mut draw.targets[0].expect[0];
    expectation.words.splice(0..0, vec![Some(0); expectation.words.len()]);
    for (lacking, modules) in [(Features::empty(), 2), (Features::VERTEX_LAYER, 3)] {
        passes_on(&without(lacking), &case, Options::default());
        let translations =
            maxrec_vulkan::translate(&mut Translator::new(), &case, &without(lacking), Options::default()).unwrap();
        assert_eq!(translations.len(), modules);
        assert!(translations[0].reflection.interface.outputs.contains(attribute::LAYER));
    }
}

/// The translation of a vertex program alone.
fn vertex_alone(body: &str, profile: &Profile) -> maxrec::Translation {
    let mut case = vertex("", [0.0; 4]);
    case.programs = vec![program(&format!(".stage vertex; {body}; EXIT"))];
    translated(profile, &case, Options::default())
}

#[test]
fn a_viewport_mask_becomes_its_first_viewport() {
    let body = "MOV32I R0, 0xc; AST a[0x3a0], R0";
    let mut profile = Profile::desktop();
    let first = vertex_alone(body, &profile);
    assert_eq!(first.words, vertex_alone("MOV32I R0, 2; AST a[0x68], R0", &profile).words);
    assert_eq!(kinds(&first), [ApproximationKind::DroppedOutput]);
    profile.features |= Features::VIEWPORT_MASK;
    let native = vertex_alone(body, &profile);
    assert!(text(&native).contains("ViewportMaskNV") && kinds(&native).is_empty());
}

#[test]
fn a_module_has_no_viewport_mask_beside_a_viewport() {
    let mut profile = Profile::desktop();
    profile.features |= Features::VIEWPORT_MASK;
    let both = vertex_alone("MOV32I R0, 0xc; AST a[0x3a0], R0; AST a[0x68], RZ", &profile);
    assert!(text(&both).contains("ViewportIndex") && !text(&both).contains("ViewportMaskNV"));
    assert_eq!(kinds(&both), [ApproximationKind::DroppedOutput]);
}

#[test]
fn a_viewport_mask_from_a_first_half_becomes_its_first_viewport_too() {
    let mut halves = program(".stage vertex; EXIT");
    halves.request.vertex_a = Some(halves.guest.code.len() as u32);
    halves.guest.code.extend(program(".stage vertex; MOV32I R0, 0xc; AST a[0x3a0], R0; EXIT").guest.code);
    let translation = Translator::new().translate(&halves.request, &halves.guest, &Profile::desktop()).unwrap();
    assert!(text(&translation).contains("ViewportIndex") && !text(&translation).contains("ViewportMaskNV"));
    assert_eq!(kinds(&translation), [ApproximationKind::DroppedOutput]);
}

#[test]
fn clip_distances_past_the_hosts_are_dropped_and_reported() {
    let mut profile = Profile::desktop();
    profile.clip_distances = 2;
    let translation = vertex_alone(".outputs 0x2c0..0x2cc; AST.128 a[0x2c0], R0", &profile);
    assert_eq!(translation.reflection.interface.outputs.vector(attribute::CLIP_DISTANCE), 3);
    assert_eq!(kinds(&translation), [ApproximationKind::DroppedOutput]);
}

#[test]
fn a_patch_does_not_read_back_a_clip_distance_past_the_hosts() {
    let mut profile = Profile::desktop();
    profile.clip_distances = 2;
    let control = program(".stage tess_control; AST a[0x2cc], RZ; ALD.O R0, a[0x2cc], RZ; AST a[0x80], R0; EXIT");
    let translation = Translator::new().translate(&control.request, &control.guest, &profile).unwrap();
    assert_eq!(translation.reflection.interface.outputs.clip_distances(), 0b11);
}

#[test]
fn a_pool_of_texel_buffers_needs_its_own_kind_of_indexing() {
    let case = compute("SULD.D.1D_BUFFER.32 R16, [R1], R0", [[0; 2]], |_| [0]);
    let native = translated(&Profile::desktop(), &case, Options::default());
    assert!(text(&native).contains("StorageTexelBufferArrayDynamicIndexing"));
    let shader = case.shaders().last().unwrap();
    let error = Translator::new().translate(&shader.request(None), &shader, &Profile::mobile()).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::MissingFeature(Features::NON_UNIFORM_INDEXING));
}

#[test]
fn a_pool_leaves_out_the_texel_buffers_that_the_host_cannot_index() {
    for (access, expected) in [("TXQ.B R16, R0, TEX_HEADER_DIMENSION, 0, 1", 2), ("TLD.B.LZ R16, R1, R0, 1D, 1", 7)] {
        let mut case = compute(access, [[3, 0]], |_| [expected]);
        case.textures.push(Texture::new(3, maxrec::TextureKind::D1, Format::R32Uint, [2, 1, 1], [7, 8]));
        let native = translated(&Profile::desktop(), &case, Options::default());
        assert!(text(&native).contains("UniformTexelBufferArrayDynamicIndexing"), "{access}");
        let reflection = passes_on(&without(Features::NON_UNIFORM_INDEXING), &case, Options::default()).reflection;
        assert!(reflection.textures.iter().all(|it| it.kind != maxrec::TextureKind::Buffer), "{access}");
        let report = reflection.approximations.iter().find(|it| it.kind == ApproximationKind::TextureOperand);
        assert_eq!(report.map(|it| it.lacking), Some(Features::NON_UNIFORM_INDEXING), "{access}");
    }
}

#[test]
fn shared_memory_is_cut_to_the_hosts_and_reported() {
    let case = compute(".shared_bytes 49152; STS [R0], R0; LDS R16, [R0]", [[0x3ffc], [8]], |row| row);
    let mut profile = without(Features::empty());
    profile.shared_bytes = 16 << 10;
    let translation = passes_on(&profile, &case, Options::default());
    assert_eq!(
        (translation.reflection.execution.shared_bytes, kinds(&translation)),
        (16 << 10, vec![ApproximationKind::SharedMemory])
    );
}

#[test]
fn undeclared_shared_memory_past_the_hosts_is_reported_or_spilled() {
    let case = compute(".shared_bytes 256; STS [0x9000], R0; BAR.SYNC 0; LDS R16, [0x9000]", [[7]], |[value]| [value]);
    let mut profile = without(Features::empty());
    profile.shared_bytes = 16 << 10;
    assert_eq!(kinds(&translated(&profile, &case, Options::default())), [ApproximationKind::SharedMemory]);
    assert_eq!(kinds(&passes_on(&profile, &case, options(|it| it.spill_shared_memory = true))), []);
}

#[test]
fn with_no_fallback_the_error_names_the_feature_and_the_instruction() {
    let cubes = Texture::new(3, maxrec::TextureKind::CubeArray, Format::R32Float, [1, 1, 6], [0; 6]);
    let case = bind(fragment("NOP; TEX.LZ R0, R4, RZ, 8, ARRAY_CUBE, 1", |_, _| [0.0; 4]), cubes, Default::default());
    let shader = case.shaders().last().unwrap();
    let error =
        Translator::new().translate(&shader.request(None), &shader, &without(Features::CUBE_ARRAY)).unwrap_err();
    assert_eq!((error.kind(), error.address()), (&ErrorKind::MissingFeature(Features::CUBE_ARRAY), Some(0x10)));

    let case = fragment("IPA.PASS R4, a[0x70]; TMML.LOD R0, R4, RZ, 8, 2D, 1", |_, _| [0.0; 4]);
    let shader = case.shaders().last().unwrap();
    let error = Translator::new().translate(&shader.request(None), &shader, &Profile::portable()).unwrap_err();
    assert_eq!(error.to_string(), "at address 0x10: naga cannot express a query of the level of detail");
}
