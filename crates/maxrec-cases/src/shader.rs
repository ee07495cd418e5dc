//! One program of a case, as a translation or an interpreter sees it.

use maxrec_interface::{
    AttributeType, Attributes, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, DrawParameter, Guest, Handle,
    InputTopology, NumberType, PipelineState, PoolSizes, PrimitiveTopology, Reflection, Request, Stage, TextureInfo,
};

use crate::{Case, Draw, Program, Topology};

/// One program of a case, and the [`Guest`] that answers for it from the case's state.
#[derive(Clone, Copy, Debug)]
pub struct Shader<'a> {
    case: &'a Case,
    program: &'a Program,
}

impl Case {
    /// Each program within this case's state, in pipeline order.
    pub fn shaders(&self) -> impl ExactSizeIterator<Item = Shader<'_>> {
        self.programs.iter().map(|program| Shader { case: self, program })
    }
}

impl<'a> Shader<'a> {
    /// The program.
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The program's request with the case's pipeline state. `neighbour` is the reflection of the stage before it, or
    /// of the one after it if the draw links backwards.
    pub fn request(&self, neighbour: Option<&Reflection>) -> Request {
        let mut request = self.program.request.clone();
        (request.state, request.parameters) = (self.state(), self.case.parameters);
        let (Some(draw), state) = (&self.case.draw, &mut request.state) else { return request };
        let interface = neighbour.map(|neighbour| &neighbour.interface);
        if draw.links_backwards {
            (state.next_inputs, state.next_patch_inputs) =
                interface.map(|next| (next.inputs, next.patch_inputs)).unzip();
        } else {
            (state.previous_outputs, state.previous_patch_outputs) =
                interface.map(|previous| (previous.outputs, previous.patch_outputs)).unzip();
        }
        request.vertex_a = draw.vertex_a;
        (request.parameters.base_vertex.value, request.parameters.base_instance.value) =
            (draw.first_vertex, draw.first_instance);

        for (location, kind) in (0..).zip(&mut state.attribute_types) {
            let attribute = draw.attributes.iter().find(|attribute| attribute.location == location);
            *kind = match attribute.map(|attribute| (attribute.format.number(), attribute.scaled)) {
                Some((NumberType::Float, _)) => AttributeType::Float,
                Some((NumberType::Signed, false)) => AttributeType::Signed,
                Some((NumberType::Signed, true)) => AttributeType::SignedScaled,
                Some((NumberType::Unsigned, false)) => AttributeType::Unsigned,
                Some((NumberType::Unsigned, true)) => AttributeType::UnsignedScaled,
                None => AttributeType::Disabled,
            };
        }
        for (number, target) in state.target_types.iter_mut().zip(&draw.targets) {
            *number = target.format.number();
        }
        state.input_topology = self.input_topology(draw);
        state.primitive_topology = Some(draw.topology.into());
        let attributes =
            (0..).zip(&draw.attributes).map(|(buffer, it)| it.format.as_attribute(it.location, buffer, it.scaled));
        state.vertex_attributes = attributes.collect();
        request
    }

    /// What concerns this stage of the case's state, with what its file says.
    fn state(&self) -> PipelineState {
        let (mut state, Request { stage, state: own, .. }) = (self.case.state.clone(), &self.program.request);
        state.tessellation = own.tessellation;
        state.early_tests |= own.early_tests;
        state.post_depth_coverage |= own.post_depth_coverage;
        state.per_sample |= own.per_sample;
        let stages = || self.case.programs.iter().map(|program| program.request.stage);
        if stages().any(|later| later > *stage && later != Stage::Fragment) {
            (
                state.fixed_point_size,
                state.symmetric_depth,
                state.positions_are_pixels,
                state.clip_distances,
                state.feedback,
            ) = Default::default();
        }
        state.quads &= *stage == Stage::Geometry || stages().all(|other| other != Stage::Geometry);
        state
    }

    fn input_topology(&self, draw: &Draw) -> InputTopology {
        if draw.topology != Topology::Patches {
            return PrimitiveTopology::from(draw.topology).input_topology();
        }
        let evaluation = self.case.programs.iter().find(|program| program.request.stage == Stage::TessEval);
        evaluation.map(|program| program.request.state.tessellation).unwrap_or_default().topology()
    }

    /// The runs of constant memory that the stage sees: the case's, then the program's own.
    fn runs(&self) -> impl DoubleEndedIterator<Item = (ConstantWord, &'a [u32])> {
        let given = self.case.constants.iter().filter(|run| run.stage == self.program.request.stage);
        let given = given.map(|run| (ConstantWord { slot: run.slot, offset: run.offset }, &run.words[..]));
        given.chain(self.program.guest.constants.iter().map(|(first, words)| (*first, &words[..])))
    }

    /// A word of constant memory. One that is not given is zero.
    pub fn word(&self, word: ConstantWord) -> u32 {
        let mut runs = self.runs().filter(|(first, _)| first.slot == word.slot);
        let found = runs.find_map(|(first, words)| words.get(word.offset.checked_sub(first.offset)? as usize / 4));
        found.copied().unwrap_or(0)
    }

    /// The first `bytes` of a constant buffer, up to the size of a full one.
    pub fn constant_buffer(&self, slot: u8, bytes: u32) -> Vec<u32> {
        let mut buffer = vec![0; bytes.min(CONSTANT_BUFFER_BYTES).div_ceil(4) as usize];
        for (first, words) in self.runs().rev().filter(|(first, _)| first.slot == slot) {
            buffer.iter_mut().skip(first.offset as usize / 4).zip(words).for_each(|(place, word)| *place = *word);
        }
        buffer
    }

    /// The 64-bit address whose low half is at `word`.
    pub fn pointer(&self, word: ConstantWord) -> u64 {
        let high = ConstantWord { offset: word.offset.saturating_add(4), ..word };
        u64::from(self.word(high)) << 32 | u64::from(self.word(word))
    }

    /// The value of a handle, for [`Case::find_texture`] and [`Case::find_sampler`].
    pub fn handle(&self, handle: &Handle) -> u32 {
        handle.evaluate(|word| self.word(word))
    }
}

impl Guest for Shader<'_> {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.program.guest.read_code(address, buffer)
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        (word.slot < CONSTANT_SLOTS && word.offset < CONSTANT_BUFFER_BYTES).then(|| self.word(word))
    }

    fn handle_slot(&self) -> Option<u8> {
        Some(self.case.handle_buffer)
    }

    fn bound_slots(&self) -> Option<u32> {
        Some(self.runs().fold(0, |slots, (first, _)| slots | 1_u32.unbounded_shl(first.slot.into())))
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.case.find_texture(self.handle(handle)).map(|position| self.case.textures[position].info())
    }

    /// An array reaches to the last word that the case gives in its slot.
    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        let runs = self.runs().filter(|(start, _)| start.slot == first.slot);
        let end = runs.map(|(start, words)| start.offset.saturating_add((words.len() as u32).saturating_mul(4))).max();
        let past_first = end.unwrap_or(0).saturating_sub(first.offset).saturating_sub(4);
        Some(past_first.checked_div(stride).unwrap_or(0) + 1)
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        self.case.draw.as_ref()?.indirect?.draw_parameter(word)
    }

    fn is_misaligned(&self, pointer: ConstantWord, alignment: u32) -> bool {
        !self.pointer(pointer).is_multiple_of(alignment.into())
    }

    fn passed_through(&self) -> Option<Attributes> {
        self.case.draw.as_ref()?.passed_through
    }

    /// The buffers are those to which an aligned pair of the stage's constants points.
    fn buffer_pointer(&self, _stage: Stage, index: u32) -> Option<ConstantWord> {
        let words = self.runs().flat_map(|(first, words)| {
            (first.offset..=u32::MAX).step_by(4).take(words.len()).map(move |offset| ConstantWord { offset, ..first })
        });
        words
            .filter(|&word| word.offset.is_multiple_of(8) && self.case.locate(self.pointer(word)).is_some())
            .nth(index as usize)
    }

    /// Each array has room for a dummy, which stands for all that the case lacks.
    fn pool_sizes(&self) -> Option<PoolSizes> {
        let samplers = self.case.samplers.iter().map(|sampler| sampler.index.saturating_add(1)).max().unwrap_or(0);
        Some(PoolSizes { textures: self.case.textures.len() as u32 + 1, samplers: samplers.saturating_add(1) })
    }
}
