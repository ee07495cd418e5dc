//! Writes the formats that the library only reads. What a format has no place for is left out.
//!
//! A pipeline is one compute program, or graphics programs in the order of their stages.

use std::collections::BTreeMap;
use std::io::Write;

use maxrec_formats::Program;
use maxrec_interface::{
    AttributeType, Comparison, ConstantWord, Guest, Handle, HandlePart, ImageFormat, NumberType, Parameters,
    PipelineState, Stage, Tessellation, TessellationOutput, TextureInfo,
};
use maxrec_isa::Header;

/// Some formats, each with its number in yuzu and the first word of its descriptor. Others are written as the first
/// here of their type.
const TEXEL_FORMATS: [(ImageFormat, u32, u32); 6] = [
    (ImageFormat::Rgba8Unorm, 0, 0x24908),
    (ImageFormat::Rgba8Snorm, 1, 0x12488),
    (ImageFormat::Rgba32Float, 35, 0x7ff81),
    (ImageFormat::R32Sint, 59, 0x36d8f),
    (ImageFormat::R32Uint, 58, 0x4920f),
    (ImageFormat::Rg16Uint, 47, 0x4920c),
];
const TEXTURE_MASK: u32 = 0xf_ffff;

fn texel_format(info: TextureInfo) -> (ImageFormat, u32, u32) {
    let exact = TEXEL_FORMATS.into_iter().find(|row| Some(row.0) == info.format);
    exact.or(TEXEL_FORMATS.into_iter().find(|row| row.0.number() == info.number)).unwrap_or(TEXEL_FORMATS[0])
}

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn put(to: &mut [u8], offset: usize, words: &[u32]) {
    to[offset..][..4 * words.len()].copy_from_slice(&bytes(words.iter().copied()));
}

/// The code of VertexA, if there is one, and the rest.
fn halves(program: &Program) -> (Option<&[u8]>, &[u8]) {
    let (code, start) = (&program.guest.code[..], program.request.address as usize);
    match program.request.first_half().map(|first| first as usize) {
        Some(first) if first > start => (Some(&code[first..]), &code[start..first]),
        first => (first.map(|first| &code[first..start]), &code[start..]),
    }
}

fn own_constants(program: &Program) -> Vec<u8> {
    bytes((0..).map_while(|index| program.guest.constant(ConstantWord { slot: 1, offset: 4 * index })))
}

/// The texture's part of a handle, and the sampler's.
fn parts(handle: &Handle) -> Option<(HandlePart, Option<HandlePart>)> {
    match handle.parts {
        [Some(first), Some(second)] if first.shift != 0 || first.mask & TEXTURE_MASK == 0 => {
            Some((second, Some(first)))
        }
        [first, second] => Some((first?, second)),
    }
}

/// A pipeline's state, each field from the stage that it concerns.
fn gather(pipeline: &[Program]) -> (PipelineState, Parameters, u32) {
    let (mut all, mut parameters) = (PipelineState::default(), Parameters::default());
    for Program { request, .. } in pipeline {
        let state = &request.state;
        all.quads |= state.quads;
        match request.stage {
            Stage::Vertex => all.attribute_types = state.attribute_types,
            Stage::TessEval => all.tessellation = state.tessellation,
            Stage::Geometry => all.input_topology = state.input_topology,
            Stage::Fragment => {
                (all.target_types, all.early_tests) = (state.target_types, state.early_tests);
                (all.alpha_test, parameters.alpha_reference) = (state.alpha_test, request.parameters.alpha_reference);
                (all.dithered_coverage, all.dual_source) = (state.dithered_coverage, state.dual_source);
                all.mirrored_y = state.mirrored_y;
            }
            Stage::TessControl | Stage::Compute => {}
        }
        if matches!(request.stage, Stage::Vertex | Stage::TessEval | Stage::Geometry) {
            (all.symmetric_depth, all.positions_are_pixels) = (state.symmetric_depth, state.positions_are_pixels);
            (all.fixed_point_size, parameters.point_size) = (state.fixed_point_size, request.parameters.point_size);
            all.feedback.clone_from(&state.feedback);
        }
    }
    let has = |stage| pipeline.iter().any(|program| program.request.stage == stage);
    let topology = match () {
        () if has(Stage::TessEval) => 14,
        () if all.quads => 7,
        () if all.fixed_point_size && !has(Stage::Geometry) => 0,
        () => [0, 1, 10, 4, 12][all.input_topology as usize],
    };
    // A size of zero stands for none.
    if !all.fixed_point_size {
        parameters.point_size.value = 0.0.into();
    }
    (all, parameters, topology)
}

/// The `vulkan.bin` of yuzu or Eden, of a version from 11 to 18.
pub(crate) fn yuzu(version: u32, pipelines: &[Vec<Program>]) -> Vec<u8> {
    let mut file = [&b"yuzucach"[..], &version.to_le_bytes()].concat();
    for pipeline in pipelines {
        let (mut stages, mut hashes) = (Vec::new(), [0u64; 6]);
        for program in pipeline {
            let ((first, second), stage) = (halves(program), program.request.stage);
            stages.extend(first.map(|code| yuzu_stage(program, 6, code)));
            stages.push(yuzu_stage(program, stage as u32, second));
            hashes[0] |= u64::from(first.is_some());
            hashes[(stage as usize + 1) % 6] = 1;
        }
        file.extend(bytes([stages.len() as u32]));
        file.extend(stages.concat());
        match &pipeline[0].request {
            request if request.stage == Stage::Compute => {
                file.extend(bytes(
                    [1, 0, request.launch.shared_bytes].into_iter().chain(request.launch.workgroup_size),
                ));
            }
            _ => file.extend(hashes.into_iter().flat_map(u64::to_le_bytes).chain(yuzu_state(version, pipeline))),
        }
    }
    file
}

fn yuzu_stage(program: &Program, number: u32, code: &[u8]) -> Vec<u8> {
    const ADDRESS: u32 = 0x1030;
    let Program { request, guest, .. } = program;
    let mut constants = BTreeMap::new();
    for (first, words) in &guest.constants {
        constants.extend((first.offset..).step_by(4).map(|offset| (first.slot, offset)).zip(words.iter().copied()));
    }
    let mut textures = BTreeMap::new();
    for (index, (handle, info)) in (0x7001..).zip(&guest.textures) {
        let Some((texture, sampler)) = parts(handle) else { continue };
        let mut term = |part: HandlePart, value: u32| {
            *constants.entry((part.word.slot, part.word.offset)).or_insert(value >> part.shift) << part.shift
        };
        textures.insert(term(texture, index) | sampler.map_or(0, |sampler| term(sampler, 5 << 20)), *info);
    }
    let parameter =
        |offset| Some([offset, 0, [1, 0, 2][guest.draw_parameter(ConstantWord { slot: 0, offset })? as usize]]);
    let replacements: Vec<_> = (0..0x800).step_by(4).filter(|_| guest.indirect).filter_map(parameter).collect();

    let counts = [code.len(), textures.len(), textures.len(), constants.len(), replacements.len()];
    let mut stage = bytes(counts.into_iter().flat_map(|count| [count as u32, 0]));
    let (slot, highest) = (guest.handle_slot().unwrap_or(0).into(), ADDRESS + code.len() as u32 - 8);
    let transforms = (!request.state.positions_are_pixels).into();
    stage.extend(bytes([request.launch.local_bytes, slot, ADDRESS, ADDRESS, highest, transforms, number]));
    stage.extend(code);
    let kind = |info: TextureInfo| if info.rectangle { 8 } else { info.kind as u32 };
    stage.extend(bytes(textures.iter().flat_map(|(&handle, &info)| [handle, kind(info)])));
    stage.extend(bytes(textures.iter().flat_map(|(&handle, &info)| [handle, texel_format(info).1])));
    stage.extend(bytes(constants.into_iter().flat_map(|((slot, offset), value)| [offset, slot.into(), value])));
    stage.extend(bytes(replacements.into_iter().flatten()));
    match request.stage {
        Stage::Compute => {
            stage.extend(bytes(request.launch.workgroup_size.into_iter().chain([request.launch.shared_bytes])));
        }
        _ => stage.extend(&code[..Header::BYTES]),
    }
    if request.stage == Stage::Geometry {
        stage.extend(bytes(guest.passed_through.map_or([0; 8], |passed| passed.words().map(|word| !word))));
    }
    stage
}

fn yuzu_state(version: u32, pipeline: &[Program]) -> Vec<u8> {
    let (state, parameters, topology) = gather(pipeline);
    let Tessellation { domain, spacing, output } = state.tessellation;
    let mut key = vec![0; if version == 11 { 984 } else { 1000 }];
    let first = u32::from(!state.feedback.is_empty()) << 6
        | u32::from(state.symmetric_depth) << 7
        | (domain as u32) << 10
        | (spacing as u32) << 12
        | u32::from(output == TessellationOutput::Clockwise) << 14
        | u32::from(state.dual_source && version == 18) << 21
        | topology << 24;
    let second = (state.alpha_test as u32) << 1 | u32::from(state.early_tests) << 4 | u32::from(state.mirrored_y) << 11;
    put(&mut key, 0, &[first, second]);
    key[8..16].copy_from_slice(&state.target_types.map(|number| [0xd5, 0xe3, 0xe4][number as usize]));
    put(&mut key, 16, &[parameters.alpha_reference.value.into(), parameters.point_size.value.into()]);
    let attributes = state.attribute_types.map(|attribute| match attribute {
        AttributeType::Disabled => 7 << 20,
        other => 1 | [7, 3, 4, 6, 5][other as usize] << 20,
    });
    put(&mut key, 104, &attributes);
    for (index, buffer) in state.feedback.iter().enumerate() {
        put(&mut key, 424 + 12 * index, &[buffer.stream, buffer.words.len() as u32, buffer.stride]);
        key[472 + 128 * index..][..buffer.words.len()].copy_from_slice(&buffer.words);
    }
    if version == 18 {
        key.splice(16..16, [0xaa; 8]);
    }
    key
}

/// `guest.toc`, `guest.data`, `shared.toc` and `shared.data`. The packing is 0 for none, 1 for Deflate or 2 for Brotli.
pub(crate) fn ryujinx(pipelines: &[Vec<Program>], packing: u8) -> [Vec<u8>; 4] {
    let header = |magic: &[u8; 4], version| bytes([u32::from_le_bytes(*magic), version, 0, 0, 0, 0, 0, 0]);
    let (mut guest_toc, mut guest_data) = (header(b"TOCG", 0x1_0001), Vec::new());
    let (mut shared_toc, mut shared_data) = (header(b"TOCS", 0x1_0002), Vec::new());
    let mut known = BTreeMap::new();
    for pipeline in pipelines {
        let (mut mask, mut indices) = (0, Vec::new());
        for program in pipeline {
            let ((first, second), constants) = (halves(program), own_constants(program));
            mask |= u32::from(first.is_some()) | 2 << program.request.stage as u32 & 0x3f;
            for code in first.into_iter().chain([second]) {
                let next = known.len() as u32;
                indices.push(*known.entry((code, constants.clone())).or_insert_with(|| {
                    guest_toc.extend(bytes([guest_data.len() as u32, code.len() as u32, constants.len() as u32, 0]));
                    guest_data.extend([&constants[..], &packed(code, packing)].concat());
                    next
                }));
            }
        }
        shared_toc.extend((shared_data.len() as u64).to_le_bytes());
        shared_data.extend(packed(&[bytes([mask]), bytes(indices), ryujinx_state(pipeline)].concat(), packing));
    }
    [guest_toc, guest_data, shared_toc, shared_data]
}

fn packed(data: &[u8], packing: u8) -> Vec<u8> {
    let mut stream = vec![packing];
    let mut encoder: Box<dyn Write> = match packing {
        1 => Box::new(flate2::write::DeflateEncoder::new(&mut stream, flate2::Compression::fast())),
        2 => Box::new(brotli::CompressorWriter::new(&mut stream, 4096, 1, 22)),
        _ => Box::new(&mut stream),
    };
    assert!(encoder.write_all(data).is_ok());
    drop(encoder);
    stream
}

fn tagged(tag: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [tag, &(data.len() as u32).to_le_bytes(), data].concat()
}

fn list(items: Vec<Vec<u8>>) -> Vec<u8> {
    [(items.len() as u16).to_le_bytes().to_vec(), items.concat()].concat()
}

fn ryujinx_state(pipeline: &[Program]) -> Vec<u8> {
    let (mut slot_stages, mut slots, mut textures, mut arrays) = (0, Vec::new(), Vec::new(), Vec::new());
    for Program { request, guest, .. } in pipeline {
        let stage = request.stage as u32 % 5;
        slot_stages |= u8::from(guest.bound_slots.is_some()) << stage;
        slots.extend(guest.bound_slots);
        for (handle, info) in &guest.textures {
            let Some((HandlePart { word, .. }, sampler)) = parts(handle) else { continue };
            let (recipe, second, slots) = match sampler {
                Some(HandlePart { word: other, shift, .. }) => (
                    1 + u32::from(shift != 0),
                    other.offset / 4,
                    u32::from(word.slot) | u32::from(other.slot + 1) << 16,
                ),
                None if handle.literal != 0 => (3, handle.literal >> 20, u32::from(word.slot) | 1 << 16),
                None if guest.handle_slot() == Some(word.slot) => (0, 0, u32::MAX),
                None => (0, 0, word.slot.into()),
            };
            let key = bytes([stage, (word.offset / 4) | second << 14 | recipe << 28, slots]);
            let kind = [0, 4, 1, 5, 2, 3, 8, 6][info.kind as usize];
            let answer = bytes([7, texel_format(*info).2, u32::from_le_bytes([0, kind, (!info.rectangle).into(), 0])]);
            textures.push([tagged(b"TEXK", &key), tagged(b"TEXS", &answer)].concat());
        }
        for (first, count) in &guest.handle_counts {
            let key = tagged(b"TEXK", &bytes([stage, 0, first.slot.into()]));
            arrays.push([key, bytes([first.offset / 8 + count])].concat());
        }
    }
    let (state, ..) = gather(pipeline);
    let pools = pipeline.iter().find_map(|program| program.guest.pool_sizes);
    let is_misaligned = pipeline.iter().any(|program| !program.guest.misaligned.is_empty());
    let (has_feedback, has_arrays) = (!state.feedback.is_empty(), !arrays.is_empty());
    let mut record =
        bytes([u32::from(has_feedback) << 3 | u32::from(has_arrays) << 4 | u32::from(pools.is_some()) << 5]);

    let (launch, is_compute) = (pipeline[0].request.launch, pipeline[0].request.stage == Stage::Compute);
    record.push(is_compute.into());
    let sizes =
        launch.workgroup_size.into_iter().chain([launch.local_bytes, launch.shared_bytes, is_misaligned.into()]);
    record.extend(if is_compute { tagged(b"COMS", &bytes(sizes)) } else { ryujinx_graphics(pipeline, is_misaligned) });
    record.push(slot_stages);
    record.extend(bytes(slots));
    record.push((!is_compute).into());
    if !is_compute {
        record.extend(tagged(b"PGPS", &[0xaa; 16]));
    }
    if has_feedback {
        record.extend(list(Vec::from_iter((0..4).map(|index| {
            let buffer = state.feedback.get(index).cloned().unwrap_or_default();
            let mut data = [bytes([buffer.stream, buffer.stride, buffer.words.len() as u32]), buffer.words].concat();
            data.resize(140, 0);
            tagged(b"TFBD", &data)
        }))));
    }
    record.extend(list(textures));
    if has_arrays {
        record.extend(list(arrays));
    }
    if let Some(pools) = pools {
        let entry = |is_sampler, size| [tagged(b"TEXK", &[is_sampler]), bytes([size])].concat();
        record.extend(list(vec![entry(0, pools.textures), entry(1, pools.samplers)]));
    }
    record
}

fn ryujinx_graphics(pipeline: &[Program], is_misaligned: bool) -> Vec<u8> {
    let (state, parameters, topology) = gather(pipeline);
    let Tessellation { domain, spacing, output } = state.tessellation;
    let mut data = [0; 80];
    put(
        &mut data,
        0,
        &[state.early_tests.into(), topology, domain as u32 | (spacing as u32) << 4 | (output as u32) << 8],
    );
    let dithers = state.dithered_coverage;
    let flags = [dithers, dithers, state.positions_are_pixels, state.symmetric_depth, !state.fixed_point_size];
    data[12..17].copy_from_slice(&flags.map(u8::from));
    put(&mut data, 20, &[parameters.point_size.value.into(), (state.alpha_test != Comparison::Always).into()]);
    put(&mut data, 28, &[0x200 + state.alpha_test as u32, parameters.alpha_reference.value.into()]);
    data[36..68].copy_from_slice(&state.attribute_types.map(|attribute| attribute as u8 % 5));
    (data[68], data[69]) = (pipeline[0].guest.indirect.into(), is_misaligned.into());
    data[70..78].copy_from_slice(&state.target_types.map(|number: NumberType| number as u8));
    (data[78], data[79]) = (state.dual_source.into(), state.mirrored_y.into());
    tagged(b"GFXS", &data)
}

/// The control blob and the program blob, as uam-nvn lays them out.
pub(crate) fn nvn(program: &Program) -> [Vec<u8>; 2] {
    let (request, constants) = (&program.request, own_constants(program));
    let mut blob = bytes([0x1234_5678]);
    blob.resize(if request.stage == Stage::Compute { 0x80 } else { 0x30 }, 0);
    blob.extend(halves(program).1);
    // Compilers add no padding of their own before the constants' alignment.
    let end = blob.iter().rposition(|&byte| byte != 0).unwrap_or(0).max(0x7f) / 8 * 8 + 8;
    let start = end.next_multiple_of(256);
    blob.resize(start, 0);
    blob.extend(&constants);
    blob.resize(blob.len().next_multiple_of(256), 0);

    let mut control = vec![0; 0x7c8];
    put(&mut control, 0, &[0x9876_1234, 1, 5]);
    put(&mut control, 0x6f8, &[end - 0x30, constants.len(), start, blob.len(), 0x30].map(|size| size as u32));
    put(&mut control, 0x70c, &[program.registers, 0, [0, 3, 4, 2, 1, 5][request.stage as usize]]);
    let (launch, state) = (request.launch, &request.state);
    if request.stage == Stage::Compute {
        put(&mut control, 0x748, &launch.workgroup_size);
        put(&mut control, 0x754, &[launch.shared_bytes, launch.local_bytes, 0, 0x800, program.barriers]);
    } else {
        [control[0x718], control[0x719], control[0x74a]] =
            [state.early_tests, state.post_depth_coverage, state.per_sample].map(u8::from);
    }
    [control, blob]
}
