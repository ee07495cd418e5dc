//! Tests the Vulkan runner alone, with modules that are written by hand.

#![cfg(test)]

use maxrec::{
    ConstantBuffer, ConstantWord, Features, Handle, HandleArray, Image, ImageFormat, NumberType, Profile, Reflection,
    SpirvVersion, Stage, StorageBuffer, TextureKind,
};
use maxrec_cases::{Case, Constants, Format, Memory, Need, Outcome, Texture, Tile};
use maxrec_tests::{device_profile, runner_for, spirv_as, with_runner};
use maxrec_vulkan::{Error, Module};

const RESULTS: u64 = 0x1_0000_0000;
const HANDLE: ConstantWord = ConstantWord { slot: 0, offset: 0x20 };

/// A compute module under construction, with the case that it runs in.
///
/// Each invocation has its id in `%id`, `%x`, `%y` and `%z`, and stores the word `%result`. The resource under test
/// is `%it`, at binding 1.
struct Probe {
    case: Case,
    reflection: Reflection,
}

impl Probe {
    fn new(invocations: [u32; 3]) -> Self {
        let mut case = Case::compute(&[], [1; 3]);
        case.dispatch = Some(invocations);
        case.constants.push(Constants::new(Stage::Compute, 0, 0, [RESULTS as u32, (RESULTS >> 32) as u32]));
        case.memory.push(Memory::new(RESULTS, vec![0xdead; invocations.iter().product::<u32>() as usize]));
        let mut reflection = Reflection::default();
        reflection.stage = Stage::Compute;
        reflection.storage_buffers.push(StorageBuffer::default());
        Self { case, reflection }
    }

    /// Binds a texture, which also goes into the pool.
    fn sample(&mut self, texture: Texture) -> &mut maxrec::Texture {
        let mut bound = maxrec::Texture::default();
        (bound.binding.binding, bound.handle) = (1, Handle::word(HANDLE));
        (bound.kind, bound.number, bound.multisample) = (texture.kind, texture.format.number(), texture.samples > 1);
        self.add(texture);
        self.reflection.textures.push_mut(bound)
    }

    fn add(&mut self, texture: Texture) {
        self.case.constants.push(Constants::new(Stage::Compute, HANDLE.slot, HANDLE.offset, [texture.index]));
        self.case.textures.push(texture);
    }

    fn run(&self, head: &str, types: &str, body: &str) -> Option<Result<Outcome, Error>> {
        let [width, height, _] = self.case.dispatch.unwrap();
        let words = spirv_as(&format!(
            r#"OpCapability Shader
            {capabilities}
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %global_id %results %it
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %global_id BuiltIn GlobalInvocationId
            OpDecorate %words ArrayStride 4  OpMemberDecorate %block 0 Offset 0  OpDecorate %block Block
            OpDecorate %results DescriptorSet 0  OpDecorate %results Binding 0
            OpDecorate %it DescriptorSet 0  OpDecorate %it Binding 1
            {decorations}
            %void = OpTypeVoid  %function = OpTypeFunction %void  %bool = OpTypeBool
            %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4
            %uvec2 = OpTypeVector %uint 2  %uvec3 = OpTypeVector %uint 3  %uvec4 = OpTypeVector %uint 4
            %zero = OpConstant %uint 0  %one = OpConstant %uint 1  %four = OpConstant %uint 4
            %width = OpConstant %uint {width}  %height = OpConstant %uint {height}
            %input = OpTypePointer Input %uvec3  %global_id = OpVariable %input Input
            %words = OpTypeRuntimeArray %uint  %block = OpTypeStruct %words
            %buffer = OpTypePointer StorageBuffer %block  %word = OpTypePointer StorageBuffer %uint
            %results = OpVariable %buffer StorageBuffer
            {types}
            %main = OpFunction %void None %function  %start = OpLabel
            %id = OpLoad %uvec3 %global_id
            %x = OpCompositeExtract %uint %id 0  %y = OpCompositeExtract %uint %id 1  %z = OpCompositeExtract %uint %id 2
            {body}
            %rows = OpIMul %uint %z %height  %row = OpIAdd %uint %rows %y
            %before = OpIMul %uint %row %width  %index = OpIAdd %uint %before %x
            %place = OpAccessChain %word %results %zero %index  OpStore %place %result
            OpReturn  OpFunctionEnd"#,
            capabilities = if head.starts_with("OpCapability") { head } else { "" },
            decorations = if head.starts_with("OpCapability") { "" } else { head },
        ))?;
        with_runner(|runner| runner.execute(&self.case, &[Module::new(&words, &self.reflection)]))
    }

    /// Runs `body` with `%image` loaded from a texture of the type `OpTypeImage {shape} 1 Unknown`.
    fn fetch(&self, head: &str, shape: &str, types: &str, body: &str) -> Option<Result<Outcome, Error>> {
        let types = format!(
            "%type = OpTypeImage {shape} 1 Unknown  %sampled = OpTypeSampledImage %type
            %pointer = OpTypePointer UniformConstant %sampled  %it = OpVariable %pointer UniformConstant  {types}"
        );
        self.run(head, &types, &format!("%both = OpLoad %sampled %it  %image = OpImage %type %both  {body}"))
    }
}

fn results(outcome: Result<Outcome, Error>) -> Vec<u32> {
    outcome.unwrap().memory.swap_remove(0)
}

#[test]
fn each_sample_of_each_layer_holds_what_the_case_gives() {
    let floats: Vec<u32> = (0..48_u8).map(|n| (f32::from(n) / 64.0).to_bits()).collect();
    let bytes = (0..12).map(|n| 0x0302_0100 + n * 0x0404_0404).collect();
    let formats = [
        (Format::R32Uint, "%uint", "%uvec4", (100..148).collect(), (100..148).collect()),
        (Format::R8Uint, "%uint", "%uvec4", bytes, (0..48).collect()),
        (Format::R32Float, "%float", "%vec4", floats.clone(), floats.clone()),
        (Format::D32Float, "%float", "%vec4", floats.clone(), floats),
    ];
    for (format, scalar, vector, words, expected) in formats {
        let mut texture = Texture::new(7, TextureKind::D2Array, format, [3, 2, 2], words);
        texture.samples = 4;
        let mut probe = Probe::new([3, 2, 8]);
        probe.sample(texture);
        let body = format!(
            "%layer = OpBitwiseAnd %uint %z %one  %sample = OpShiftRightLogical %uint %z %one
            %at = OpCompositeConstruct %uvec3 %x %y %layer  %texel = OpImageFetch {vector} %image %at Sample %sample
            %bits = OpBitcast %uvec4 %texel  %result = OpCompositeExtract %uint %bits 0"
        );
        let Some(outcome) = probe.fetch("", &format!("{scalar} 2D 0 1 1"), "", &body) else { return };
        assert_eq!(results(outcome), expected, "{format:?}");
    }
}

#[test]
fn the_holes_of_a_sparse_texture_are_not_resident() {
    // Each invocation fetches the first texel of a tile, and gives it plus 0x100 if it is resident, else zero.
    for (kind, shape, size, level) in [
        (TextureKind::D2Array, "%uint 2D 0 1 0", [256, 256, 2], 0),
        (TextureKind::D2Array, "%uint 2D 0 1 0", [512, 512, 2], 1),
        (TextureKind::D3, "%uint 3D 0 0 0", [64, 64, 32], 0),
    ] {
        let mut texture = Texture::new(7, kind, Format::R32Uint, size, []);
        let levels =
            (0..=size[0].ilog2()).map(|level| vec![level + 1; Format::R32Uint.words(texture.level_size(level))]);
        texture.levels = levels.collect();
        texture.holes = vec![Tile::new(level, [1, 0, 0]), Tile::new(level, [0, 1, 1])];
        let [width, height, depth] = texture.tile_size();
        let mut probe = Probe::new([2, 2, 2]);
        probe.sample(texture);
        let types = format!(
            "%pair = OpTypeStruct %uint %uvec4  %flag = OpConstant %uint 256  %level = OpConstant %uint {level}
            %w = OpConstant %uint {width}  %h = OpConstant %uint {height}  %d = OpConstant %uint {depth}
            %tile = OpConstantComposite %uvec3 %w %h %d"
        );
        let body = "%at = OpIMul %uvec3 %id %tile  %got = OpImageSparseFetch %pair %image %at Lod %level
            %code = OpCompositeExtract %uint %got 0  %value = OpCompositeExtract %uint %got 1 0
            %resident = OpImageSparseTexelsResident %bool %code  %marked = OpIAdd %uint %value %flag
            %result = OpSelect %uint %resident %marked %zero";
        let Some(outcome) = probe.fetch("OpCapability SparseResidency", shape, &types, body) else { return };
        assert_eq!(results(outcome), [1, 0, 1, 1, 1, 1, 0, 1].map(|resident| resident * (0x101 + level)), "{size:?}");
    }
}

#[test]
fn an_image_with_a_format_sees_the_raw_bits_and_its_writes_come_back() {
    let formats = [
        (Format::R8Uint, ImageFormat::R8Uint, "R8ui", vec![0x0030_2010], [0x10, 0x20, 0x30], vec![0x0031_2111]),
        (Format::R16Uint, ImageFormat::R16Uint, "R16ui", vec![0x0200_0100, 7], [256, 512, 7], vec![0x0201_0101, 8]),
        (
            Format::Rgba8Unorm,
            ImageFormat::R32Uint,
            "R32ui",
            vec![255, 1 << 31, 7],
            [255, 1 << 31, 7],
            vec![256, 1 << 31 | 1, 8],
        ),
    ];
    for (format, view, name, before, read, after) in formats {
        for (kind, dimension, at) in [(TextureKind::D2, "2D", "%xy"), (TextureKind::Buffer, "Buffer", "%x")] {
            let mut probe = Probe::new([3, 1, 1]);
            probe.add(Texture::new(7, kind, format, [3, 1, 1], before.clone()));
            let image = probe.reflection.images.push_mut(Image::default());
            (image.binding.binding, image.handle) = (1, Handle::word(HANDLE));
            (image.kind, image.number, image.format) = (kind, NumberType::Unsigned, Some(view));
            let types = format!(
                "%type = OpTypeImage %uint {dimension} 0 0 0 2 {name}
                %pointer = OpTypePointer UniformConstant %type  %it = OpVariable %pointer UniformConstant"
            );
            let body = format!(
                "%image = OpLoad %type %it  %xy = OpCompositeConstruct %uvec2 %x %y
                %texel = OpImageRead %uvec4 %image {at}  %result = OpCompositeExtract %uint %texel 0
                %next = OpIAdd %uint %result %one  %new = OpCompositeInsert %uvec4 %next %texel 0
                OpImageWrite %image {at} %new"
            );
            let head = "OpCapability StorageImageExtendedFormats  OpCapability ImageBuffer";
            let Some(outcome) = probe.run(head, &types, &body) else { return };
            let outcome = outcome.unwrap();
            assert_eq!((&outcome.memory[0][..], &outcome.textures[0]), (&read[..], &after), "{format:?} {kind:?}");
        }
    }
}

#[test]
fn in_an_array_a_handle_of_nothing_suitable_gets_a_dummy() {
    let mut probe = Probe::new([4, 1, 1]);
    let texture = |index, kind, value| Texture::new(index, kind, Format::R32Uint, [1; 3], [value]);
    probe.sample(texture(7, TextureKind::D2, 70)).array = Some(HandleArray { count: 4, stride: 4 });
    probe.case.textures.extend([texture(8, TextureKind::D3, 80), texture(9, TextureKind::D2, 90)]);
    probe.case.constants.push(Constants::new(Stage::Compute, 0, HANDLE.offset + 4, [8, 1234, 9 | 5 << 20]));
    let types = "%type = OpTypeImage %uint 2D 0 0 0 1 Unknown  %sampled = OpTypeSampledImage %type
        %array = OpTypeArray %sampled %four  %pointer = OpTypePointer UniformConstant %array
        %element = OpTypePointer UniformConstant %sampled  %it = OpVariable %pointer UniformConstant
        %at = OpConstantNull %uvec2";
    let body = "%chosen = OpAccessChain %element %it %x  %both = OpLoad %sampled %chosen  %image = OpImage %type %both
        %texel = OpImageFetch %uvec4 %image %at Lod %zero  %result = OpCompositeExtract %uint %texel 0";
    let Some(outcome) = probe.run("", types, body) else { return };
    assert_eq!(results(outcome), [70, 0, 0, 90]);

    probe.reflection.textures[0].array = None;
    probe.reflection.textures[0].kind = TextureKind::D3;
    let error = probe.run("", types, body).unwrap().unwrap_err();
    assert!(
        !error.is_skip() && error.to_string().starts_with("textures[0], D2 of R32Uint, cannot be bound"),
        "{error}"
    );
}

const SECOND_BUFFER: &str = "%it = OpVariable %buffer StorageBuffer";

#[test]
fn a_storage_buffer_reaches_from_its_pointer_to_the_end_of_its_range() {
    let body = "%first = OpAccessChain %word %it %zero %zero  %value = OpLoad %uint %first
        %length = OpArrayLength %uint %it 0  %high = OpShiftLeftLogical %uint %value %four
        %result = OpIAdd %uint %high %length";
    // The last pointer lies just past the range, and gets a dummy of four zeros.
    for (pointer, expected) in [(0x1000, 67), (0x1100, 64 << 4 | 3), (0x110c, 4)] {
        let mut probe = Probe::new([1; 3]);
        probe.case.memory.push(Memory::new(0x7_0000_1000, Vec::from_iter(0..67)));
        probe.case.constants.push(Constants::new(Stage::Compute, 3, 8, [pointer, 7]));
        let buffer = probe.reflection.storage_buffers.push_mut(StorageBuffer::default());
        (buffer.binding.binding, buffer.pointer) = (1, ConstantWord { slot: 3, offset: 8 });
        let Some(outcome) = probe.run("", SECOND_BUFFER, body) else { return };
        assert_eq!(results(outcome), [expected]);
    }
}

#[test]
fn a_constant_buffer_is_padded_with_zeros() {
    let mut probe = Probe::new([4, 1, 1]);
    probe.case.constants.push(Constants::new(Stage::Compute, 3, 16, [5]));
    let buffer = probe.reflection.constant_buffers.push_mut(ConstantBuffer::default());
    (buffer.binding.binding, buffer.slot, buffer.bytes) = (1, 3, 64);
    let head = "OpDecorate %array ArrayStride 16  OpMemberDecorate %uniform 0 Offset 0  OpDecorate %uniform Block";
    let types = "%array = OpTypeArray %uint %four  %uniform = OpTypeStruct %array
        %pointer = OpTypePointer Uniform %uniform  %element = OpTypePointer Uniform %uint  %it = OpVariable %pointer Uniform";
    let body = "%chosen = OpAccessChain %element %it %zero %x  %result = OpLoad %uint %chosen";
    let Some(outcome) = probe.run(head, types, body) else { return };
    assert_eq!(results(outcome), [0, 5, 0, 0]);
}

#[test]
fn a_validation_error_fails_the_case_that_caused_it() {
    let probe = Probe::new([1; 3]);
    // The reflection leaves out the second buffer.
    let Some(outcome) = probe.run("", SECOND_BUFFER, "%result = OpArrayLength %uint %it 0") else { return };
    assert!(matches!(&outcome, Err(Error::Validation(message)) if message.contains("VUID")), "{outcome:?}");
    let outcome = probe.run("", SECOND_BUFFER, "%result = OpIAdd %uint %four %one").unwrap();
    assert_eq!(results(outcome), [5]);
}

#[test]
fn a_compute_case_that_needs_a_warp_runs_on_any_subgroup() {
    let mut probe = Probe::new([1; 3]);
    probe.case.needs.push(Need::Warp32);
    let Some(outcome) = probe.run("", SECOND_BUFFER, "%result = OpIAdd %uint %four %one") else { return };
    assert_eq!(results(outcome), [5]);
}

#[test]
fn a_profile_is_narrowed_to_the_device() {
    let mut wanted = Profile::desktop();
    (wanted.spirv, wanted.features, wanted.subgroup_size) = (SpirvVersion::V1_3, !Features::FLOAT64, 128);
    let Some(runner) = runner_for(wanted) else { return };
    let mut expected = device_profile().unwrap().clone();
    expected.spirv = SpirvVersion::V1_3;
    expected.features.remove(Features::FLOAT64);
    expected.features = expected.usable();
    expected.storage_alignment = expected.storage_alignment.max(Profile::desktop().storage_alignment);
    assert_eq!(runner.profile(), &expected);
}
