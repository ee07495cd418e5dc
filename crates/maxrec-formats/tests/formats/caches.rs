//! A cache gives the same modules as its programs do with the same answers and state.

use fastrand::Rng;
use maxrec_formats::{Format, Hints, Program, read_ryujinx};
use maxrec_interface::{
    AttributeType, Attributes, Comparison, ConstantWord, Feedback, Handle, ImageFormat, InputTopology, Layout,
    NumberType, PoolSizes, Stage, TessellationDomain, TessellationOutput, TextureInfo, TextureKind,
};

use crate::samples::{self, all, assembled, translate};
use crate::writers;

const TEXEL_FORMATS: [ImageFormat; 4] =
    [ImageFormat::Rgba8Snorm, ImageFormat::Rgba32Float, ImageFormat::R32Sint, ImageFormat::Rg16Uint];

/// Gives a program answers and state at random, of those that a format can store.
fn vary(mut program: Program, format: Format, rng: &mut Rng) -> Program {
    let is_ryujinx = format == Format::Ryujinx;
    (program.guest.handle_slot, program.guest.layout) = (Some(2), Some(Layout::Nvn));
    if let Ok((_, reflection)) = translate(&program) {
        let textures = reflection.textures.iter().map(|texture| (texture.handle, texture.kind));
        for (handle, kind) in textures.chain(reflection.images.iter().map(|image| (image.handle, image.kind))) {
            let texels = rng.choice(TEXEL_FORMATS).unwrap();
            let mut info = TextureInfo::new(kind, texels.number());
            (info.format, info.rectangle) = (Some(texels), kind == TextureKind::D2 && rng.bool());
            if handle.parts[0].is_some() && program.guest.textures.iter().all(|&(known, _)| known != handle) {
                program.guest.textures.push((handle, info));
            }
        }
        if is_ryujinx && rng.bool() {
            program.guest.misaligned = reflection.storage_buffers.iter().map(|buffer| buffer.pointer).collect();
        }
    }
    if is_ryujinx {
        program.guest.bound_slots = Some(rng.u32(..1 << 14) | 7);
        program.guest.pool_sizes = Some(PoolSizes { textures: 100, samplers: 20 });
    }

    let (stage, state, parameters) =
        (program.request.stage, &mut program.request.state, &mut program.request.parameters);
    (state.per_sample, state.post_depth_coverage) = (false, false);
    match stage {
        Stage::Vertex => {
            use AttributeType::*;
            let types =
                &[Float, Signed, Unsigned, SignedScaled, UnsignedScaled, Disabled][..6 - usize::from(is_ryujinx)];
            state.attribute_types = std::array::from_fn(|_| *rng.choice(types).unwrap());
            program.guest.indirect = rng.bool();
            (state.fixed_point_size, parameters.point_size.value) = (is_ryujinx && rng.bool(), 3.0.into());
        }
        Stage::TessEval if !is_ryujinx && state.tessellation.output == TessellationOutput::Points => {
            let has_lines = state.tessellation.domain == TessellationDomain::Isolines;
            state.tessellation.output =
                if has_lines { TessellationOutput::Lines } else { TessellationOutput::Clockwise };
        }
        Stage::Geometry => {
            use InputTopology::*;
            state.input_topology = rng.choice([Points, Lines, LinesAdjacency, Triangles, TrianglesAdjacency]).unwrap();
            program.guest.passed_through = (!is_ryujinx).then(|| Attributes::from_iter((0x70..0x90).step_by(4)));
        }
        Stage::Fragment => {
            use NumberType::*;
            state.target_types = std::array::from_fn(|_| rng.choice([Float, Signed, Unsigned]).unwrap());
            state.alpha_test = rng.choice([Comparison::Less, Comparison::GreaterEqual, Comparison::Always]).unwrap();
            parameters.alpha_reference.value = 0.25.into();
            (state.early_tests, state.quads, state.mirrored_y) = (rng.bool(), rng.bool(), rng.bool());
            (state.dithered_coverage, state.dual_source) = (is_ryujinx && rng.bool(), is_ryujinx && rng.bool());
            parameters.y_direction.value = if state.mirrored_y { -1.0 } else { 1.0 }.into();
        }
        _ => {}
    }
    if matches!(stage, Stage::Vertex | Stage::TessEval | Stage::Geometry) {
        (state.symmetric_depth, state.positions_are_pixels) = (rng.bool(), rng.bool());
        if rng.bool() {
            state.feedback = vec![Feedback::default(), Feedback::new(0, 16, [0x1c, Feedback::SKIP, 0x20])];
        }
    }
    program
}

fn varied_corpus(format: Format) -> Vec<Vec<Program>> {
    let mut rng = Rng::with_seed(1);
    samples::corpus().into_iter().map(|program| vec![vary(program, format, &mut rng)]).collect()
}

/// Checks that programs translate alike, and that most do translate.
fn assert_same_modules(found: &[Program], pipelines: &[Vec<Program>]) {
    let expected = pipelines.concat();
    assert_eq!(found.len(), expected.len());
    let mut translated = 0;
    for (found, expected) in found.iter().zip(&expected) {
        let module = translate(found);
        assert!(module == translate(expected), "{:?} differs", found.name);
        translated += usize::from(module.is_ok());
    }
    assert!(translated * 10 > found.len() * 9);
}

fn through_both(pipeline: &[Program]) -> [Vec<Program>; 2] {
    let pipelines = [pipeline.to_vec()];
    [samples::read(writers::yuzu(18, &pipelines)), all(read_ryujinx(writers::ryujinx(&pipelines, 0)))]
}

#[test]
fn each_version_of_yuzus_cache_gives_the_same_modules() {
    let pipelines = varied_corpus(Format::Yuzu);
    let found = samples::read(writers::yuzu(11, &pipelines));
    assert_same_modules(&found, &pipelines);
    for version in 12..=18 {
        assert!(samples::read(writers::yuzu(version, &pipelines)) == found, "version {version}");
    }
}

#[test]
fn each_packing_of_ryujinxs_cache_gives_the_same_modules() {
    let pipelines = varied_corpus(Format::Ryujinx);
    let found = all(read_ryujinx(writers::ryujinx(&pipelines, 0)));
    assert_same_modules(&found, &pipelines);
    for packing in [1, 2] {
        assert!(all(read_ryujinx(writers::ryujinx(&pipelines, packing))) == found, "packing {packing}");
    }
}

#[test]
fn programs_are_named_by_record_and_stage() {
    let mut programs = maxrec_formats::read(writers::yuzu(11, &samples::pipelines()), Hints::default()).unwrap();
    assert_eq!(programs.format(), Format::Yuzu);
    let mut progress = programs.progress();
    for name in ["0.vertex", "0.fragment", "1.compute", "2.vertex"] {
        assert_eq!(programs.next().unwrap().unwrap().name.as_deref(), Some(name));
        assert!(programs.progress() >= progress);
        progress = programs.progress();
    }
    assert!(programs.next().is_none() && progress == 1.0);
    assert!(through_both(&[samples::compute()]).iter().all(|found| found[0].name.is_none()));
}

#[test]
fn state_goes_to_the_stage_that_it_concerns() {
    let mut geometry = assembled(".stage geometry\n.output_topology points\n.outputs 0x70\nOUT.EMIT R0, RZ, RZ;");
    let state = &mut geometry.request.state;
    (state.symmetric_depth, state.fixed_point_size, state.quads) = (true, true, true);
    state.feedback = vec![Feedback::new(1, 4, [0x1c])];
    geometry.request.parameters.point_size.value = 2.0.into();
    let mut fragment = samples::fragment();
    fragment.request.state.dual_source = true;
    let mut pipeline = [samples::vertex(), geometry, fragment];
    pipeline[0].request.state.primitive_topology = Some(maxrec_interface::PrimitiveTopology::Quads);
    for found in through_both(&pipeline) {
        assert!(found.iter().map(|it| &it.request).eq(pipeline.iter().map(|it| &it.request)));
    }
}

#[test]
fn both_halves_of_a_vertex_program_make_one_module() {
    let mut program = samples::vertex();
    program.guest.code.resize(256, 0);
    program.guest.code.extend(assembled(".stage vertex\n.outputs 0x90\nMOV32I R0, 0x7;\nAST a[0x90], R0;").guest.code);
    program.request.vertex_a = Some(256);
    assert!(translate(&program).unwrap().1.interface.outputs.contains(0x90));
    for found in through_both(&[program.clone()]) {
        assert_same_modules(&found, &[vec![program.clone()]]);
    }
}

/// A fragment program that samples by the handle that `code` leaves in R4.
fn sampling(code: &str) -> Program {
    let mut program = assembled(&format!(".stage fragment\n.targets 15\n{code}\nTEX.B R0, R0, R4, 2D, 0xf;"));
    (program.guest.handle_slot, program.guest.layout) = (Some(2), Some(Layout::Nvn));
    program
}

#[test]
fn answers_reach_handles_that_are_joined_from_two_words() {
    const WORDS: &str = "MOV R4, c[0x2][0x20];\nMOV R5, c[0x3][0x48];";
    let joins = [
        "LOP.OR R4, R4, R5;",
        "LOP.OR R4, R5, R4;",
        "LOP32I.AND R4, R4, 0xfffff;\nLOP32I.AND R5, R5, 0xfff00000;\nLOP.OR R4, R5, R4;",
        "SHL R5, R5, 0x14;\nLOP.OR R4, R4, R5;",
        "LOP32I.OR R4, R4, 0x300000;",
    ];
    for join in joins {
        let mut program = sampling(&format!("{WORDS}\n{join}"));
        let handle = translate(&program).unwrap().1.textures[0].handle;
        program.guest.textures.push((handle, TextureInfo::new(TextureKind::D2, NumberType::Signed)));
        for found in through_both(&[program]) {
            assert_eq!(translate(&found[0]).unwrap().1.textures[0].number, NumberType::Signed, "{join}");
        }
    }
}

#[test]
fn masks_that_ryujinx_leaves_out_are_assumed() {
    let mut program = sampling(
        "MOV R4, c[0x2][0x20];\nLOP.AND R4, R4, c[0x1][0x0];
        MOV R5, c[0x1][0x4];\nLOP.AND R5, R5, c[0x3][0x48];\nLOP.OR R4, R4, R5;",
    );
    program.guest.constants = vec![(ConstantWord { slot: 1, offset: 0 }, vec![0xf_ffff, 0xfff0_0000])];
    let handle = translate(&program).unwrap().1.textures[0].handle;
    program.guest.textures.push((handle, TextureInfo::new(TextureKind::D2, NumberType::Signed)));
    program.guest.constants.clear();
    let [_, found] = through_both(&[program]);
    let texture = translate(&found[0]).unwrap().1.textures[0];
    assert_eq!((texture.handle, texture.number), (handle, NumberType::Signed));
    assert!(found[0].notes.iter().any(|note| note.contains("masks of a handle")));
}

#[test]
fn a_buffers_length_bounds_an_array_within_it() {
    let loads = [
        "SHL R4, R4, 0x3;\nLDC R4, c[0x2][R4+0x20];",
        "ISCADD R4, R4, 0x20, 0x3;\nLDC R4, c[0x2][R4];",
        "ISCADD R4, R4, 0x18, 0x3;\nLDC R4, c[0x2][R4+0x8];",
    ];
    for load in loads {
        let mut program = sampling(&format!(".flat 0x80\nIPA.CONSTANT R4, a[0x80];\n{load}"));
        let first = ConstantWord { slot: 2, offset: 0x20 };
        program.guest.handle_counts.push((first, 5));
        let [_, found] = through_both(&[program]);
        let texture = translate(&found[0]).unwrap().1.textures[0];
        assert_eq!((texture.handle, texture.array.unwrap().count), (Handle::word(first), 5), "{load}");
        assert!(found[0].notes.iter().any(|note| note.contains("slot 2 was assumed")));
    }
}

#[test]
fn dynamic_vertex_input_has_its_own_types() {
    let mut file = writers::yuzu(17, &[vec![samples::vertex()]]);
    let state = file.len() - 1000;
    file[state] |= 1 << 5;
    file[state + 56] = 0b00_11_10_01;
    let types = samples::read(file)[0].request.state.attribute_types;
    assert_eq!(
        types[..4],
        [AttributeType::Float, AttributeType::Signed, AttributeType::Unsigned, AttributeType::Disabled]
    );
}

#[test]
fn memory_does_not_grow_with_a_cache() {
    let folder = tempfile::tempdir().unwrap();
    let peaks = [50, 50_000 / 4].map(|repeats| {
        let yuzu = writers::yuzu(18, &samples::pipelines());
        std::fs::write(folder.path().join("vulkan.bin"), [&yuzu[..12], &yuzu[12..].repeat(repeats)].concat()).unwrap();
        let mut files = writers::ryujinx(&samples::pipelines(), 0);
        files[2] = [&files[2][..32], &files[2][32..].repeat(repeats)].concat();
        crate::files::write_ryujinx(folder.path(), files);
        ["vulkan.bin", "shared.toc"].map(|name| {
            let programs = || maxrec_formats::open(&folder.path().join(name), Hints::default()).unwrap();
            allocation_counter::measure(|| assert_eq!(programs().flatten().count(), 4 * repeats)).bytes_max
        })
    });
    println!("peak bytes: {peaks:?}");
    assert!((0..2).all(|format| peaks[1][format] < peaks[0][format] + 64));
}
