//! Any request and any profile.

use maxrec::*;

use crate::choices::Choices;

pub(crate) const NUMBERS: [NumberType; 3] = [NumberType::Float, NumberType::Signed, NumberType::Unsigned];
/// Far below the default, so that a fuzzer does not spend its time on large programs.
pub(crate) const WORK: u32 = 60_000;

pub(crate) fn attributes(choices: &mut Choices) -> Attributes {
    let pattern = choices.bits();
    Attributes::from_words(std::array::from_fn(|word| match pattern >> (4 * word) & 3 {
        0 => 0,
        1 => u32::MAX,
        _ => pattern.rotate_left(5 * word as u32),
    }))
}

pub(crate) fn profile(choices: &mut Choices) -> Profile {
    use SpirvVersion::*;
    let (_, mut profile) = choices.of(Profile::PRESETS);
    if choices.flag() {
        let mut bits = || u128::from(choices.bits()) << 32 | u128::from(choices.bits());
        profile.features ^= Features::from_bits_truncate(bits() & bits());
        profile.faults = Workarounds::from_bits_truncate(choices.bits());
        profile.subgroup_stages = Stages::from_bits_truncate(choices.byte());
        (profile.spirv, profile.clip_distances) = (choices.of(&[V1_3, V1_4, V1_5, V1_6]), 8 - choices.below(9));
        (profile.subgroup_size, profile.storage_alignment) = (4 << choices.below(6), 1 << choices.below(9));
    }
    if choices.one_in(64) {
        (profile.subgroup_size, profile.shared_bytes) = (choices.word(), choices.word());
    }
    profile
}

pub(crate) fn request(choices: &mut Choices) -> Request {
    let mut request = Request::new(choices.of(&Stage::ALL));
    request.options = options(choices);
    request.launch.workgroup_size = choices.of(&[[32, 1, 1], [1; 3], [8, 8, 1], [7, 3, 5], [1024, 1, 1]]);
    [request.launch.shared_bytes, request.launch.local_bytes] = [0; 2].map(|_| choices.of(&[1024, 0, 6, 96 << 10]));
    request.limits.work = WORK;
    if choices.one_in(32) {
        let (launch, limits) = (&mut request.launch, &mut request.limits);
        let numbers = [
            &mut request.address,
            &mut launch.workgroup_size[2],
            &mut launch.shared_bytes,
            &mut launch.local_bytes,
            &mut limits.code_bytes,
            &mut limits.instructions,
            &mut limits.stack_depth,
            &mut limits.jump_table,
            &mut limits.resources,
            &mut request.options.warp_size,
        ];
        *numbers[choices.below(10) as usize] = choices.word();
    }
    request.limits.work = choices.sometimes(16, |it| 8 * it.below(256)).unwrap_or(WORK);
    request.vertex_a = choices.sometimes(8, |it| 32 * it.below(4));
    request.sets_layer = choices.one_in(64);
    request.bindings.by_slot = choices.flag();
    request.bindings.array_sets = choices.sometimes(4, |_| 1);
    for &parameter in Parameter::ALL.iter().take(if choices.flag() { usize::MAX } else { 0 }) {
        let supply = choices.of(&[Supply::Baked, Supply::Specialized, Supply::Pushed, Supply::Buffered]);
        let value = choices.of(&[0x3f80_0000, 0, 1, 0x4000_0000, 0x7f80_0000, u32::MAX]);
        request.parameters.set_word(parameter, Setting { value, supply });
    }
    request.state = choices.sometimes(2, state).unwrap_or_default();
    request
}

pub(crate) fn options(choices: &mut Choices) -> Options {
    let mut options = Options::default();
    (options.exact, options.folds, options.tracing) = (choices.one_in(3), !choices.one_in(4), !choices.one_in(8));
    if choices.one_in(3) {
        [options.bake_constants, options.zero_shared_memory, options.invariant_position] =
            [0; 3].map(|_| choices.flag());
        [options.debug_names, options.debug_lines, options.scalar_layout] = [0; 3].map(|_| choices.one_in(4));
        [options.vulkan_memory_model, options.uniform_control_flow, options.maximal_reconvergence] =
            [0; 3].map(|_| choices.one_in(4));
        (options.loop_budget, options.warp_size) = (choices.sometimes(2, Choices::word), 32 >> choices.below(4));
        [options.relaxed, options.promote_1d, options.emulate_stages, options.spill_shared_memory] =
            [0; 4].map(|_| choices.one_in(4));
        options.absent_textures = TextureClasses::from_bits_truncate(choices.sometimes(4, Choices::bits).unwrap_or(0));
    }
    options
}

pub(crate) fn topology(choices: &mut Choices) -> PrimitiveTopology {
    choices.of(PrimitiveTopology::ALL)
}

fn vertex_attribute(location: u32, choices: &mut Choices) -> VertexAttribute {
    use VertexNumber::*;
    let usual = [[32; 4], [32, 32, 0, 0], [16, 16, 16, 0], [8; 4], [0, 0, 0, 8], [10, 10, 10, 2], [11, 11, 10, 0]];
    let number = choices.of(&[Float, Snorm, Unorm, Signed, Unsigned, SignedScaled, UnsignedScaled]);
    let mut attribute = VertexAttribute::new(location, choices.below(4), choices.of(&usual), number);
    (attribute.offset, attribute.swaps_red_and_blue) = (choices.word(), choices.flag());
    if choices.one_in(8) {
        (attribute.location, attribute.buffer) = (choices.word(), choices.word());
        attribute.bits = [0; 4].map(|_| choices.word() as u8);
    }
    attribute
}

fn state(choices: &mut Choices) -> PipelineState {
    use {AttributeType as A, Comparison as C, ConservativeDepth as D, InputTopology as T};
    let (mut state, flags) = (PipelineState::default(), choices.bits() & choices.bits());
    [
        state.quads,
        state.fixed_point_size,
        state.symmetric_depth,
        state.positions_are_pixels,
        state.early_tests,
        state.post_depth_coverage,
        state.per_sample,
        state.dithered_coverage,
        state.mirrored_y,
        state.dual_source,
        state.scales_resolution,
        state.scales_elements,
        state.primitive_restart,
        state.last_provoking_vertex,
        state.two_sided_color,
        state.point_origin_lower_left,
    ] = std::array::from_fn(|bit| flags >> bit & 1 != 0);
    let types = [A::Float, A::Signed, A::Unsigned, A::SignedScaled, A::UnsignedScaled, A::Disabled];
    let (attribute_types, target_types) = ([0; 4].map(|_| choices.of(&types)), [0; 4].map(|_| choices.of(&NUMBERS)));
    state.attribute_types = std::array::from_fn(|location| attribute_types[location % 4]);
    state.target_types = std::array::from_fn(|target| target_types[target % 4]);
    [state.previous_outputs, state.next_inputs] = [0; 2].map(|_| choices.sometimes(2, attributes));
    [state.previous_patch_outputs, state.next_patch_inputs] = [0; 2].map(|_| choices.sometimes(4, attributes));
    state.point_sprite_coords = choices.sometimes(4, Choices::word).unwrap_or(0);
    state.vertex_attributes = (0..choices.below(4)).map(|location| vertex_attribute(location, choices)).collect();
    state.input_topology = choices.of(&[T::Triangles, T::Points, T::Lines, T::LinesAdjacency, T::TrianglesAdjacency]);
    state.tessellation = Tessellation::from_method(choices.bits()).unwrap_or_default();
    (state.clip_distances, state.single_color) =
        (choices.sometimes(2, Choices::byte), choices.sometimes(4, Choices::byte).unwrap_or(0));
    state.depth_promise = choices.of(&[D::Any, D::Greater, D::Less, D::Unchanged]);
    state.alpha_test =
        choices.of(&[C::Always, C::Never, C::Less, C::Equal, C::LessEqual, C::Greater, C::NotEqual, C::GreaterEqual]);
    for _ in 0..choices.sometimes(3, |it| 1 + it.below(5)).unwrap_or(0) {
        let runs = (0..choices.below(4)).flat_map(|_| {
            let first = choices.byte().wrapping_add(0x1c);
            (0..=choices.below(6) as u8).map(move |word| first.wrapping_add(word))
        });
        let words: Vec<_> = runs.collect();
        let stride = choices.sometimes(8, Choices::word).unwrap_or(4 * words.len() as u32);
        state.feedback.push(Feedback::new(choices.sometimes(4, |it| it.below(5)).unwrap_or(0), stride, words));
    }
    state
}
