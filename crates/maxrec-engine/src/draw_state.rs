//! Gives each program of a draw its share of the state.

use maxrec_interface::attribute::POINT_SIZE;
use maxrec_interface::{
    AttributeType, Comparison, Feedback, InputTopology, NumberType, OutputTopology, PrimitiveTopology, Request, Stage,
    Tessellation, VertexAttribute,
};
use maxrec_isa::Header;

use crate::Error;

/// The state of one draw, from registers or from an emulator's cache. What a cache does not store has its default.
#[derive(Debug, Default)]
#[allow(missing_docs, reason = "most are the fields of a request")]
pub struct DrawState {
    /// The hardware's number for the primitives.
    pub topology: u32,
    /// The argument of [`method::TESSELLATION`](crate::method::TESSELLATION).
    pub tessellation: u32,
    pub attribute_types: [AttributeType; 32],
    pub feedback: Vec<Feedback>,
    pub depth_minus_one_to_one: bool,
    pub viewport_transform_off: bool,
    /// The width and the height.
    pub viewport: Option<[f32; 2]>,
    pub point_size: f32,
    /// The size holds even if the program writes one.
    pub overrides_point_size: bool,
    pub clip_distances: Option<u8>,
    pub target_types: [NumberType; 8],
    /// One bit for each output that has a target.
    pub targets: u8,
    /// Output 0 goes to all targets, whatever the header says.
    pub has_one_color: bool,
    pub early_tests: bool,
    pub post_depth_coverage: bool,
    pub per_sample: bool,
    pub alpha_test: Comparison,
    pub alpha_reference: f32,
    pub dithered_coverage: bool,
    pub flips_y: bool,
    pub dual_source: bool,
    pub vertex_attributes: Vec<VertexAttribute>,
    pub primitive_restart: bool,
    pub last_provoking_vertex: bool,
    pub two_sided_color: bool,
    /// The coordinates that point sprites replace, and whether their origin is the lower left.
    pub point_sprites: Option<(u32, bool)>,
}

/// The comparison that has a number for Direct3D, from 1, or for OpenGL, from 0x200. Any other passes all.
pub fn comparison(number: u32) -> Comparison {
    use Comparison::*;
    let position = if number < 0x200 { number.wrapping_sub(1) } else { number - 0x200 };
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual].get(position as usize).copied().unwrap_or(Always)
}

/// The type of a vertex attribute, from the hardware's number for it.
pub fn attribute_type(is_enabled: bool, number: u32) -> AttributeType {
    use AttributeType::*;
    let types = [Disabled, Float, Float, Signed, Unsigned, UnsignedScaled, SignedScaled, Float];
    types.get(number as usize).copied().filter(|_| is_enabled).unwrap_or(Disabled)
}

/// One buffer of transform feedback, from the hardware's registers. An unused one may hold anything.
pub fn feedback(stream: u32, stride: u32, count: u32, locations: &[u8]) -> Feedback {
    match &locations[..locations.len().min(count as usize)] {
        [] => Feedback::default(),
        words => Feedback::new(stream, stride, words),
    }
}

impl DrawState {
    /// Fills the requests of a draw, which are in the order of their stages. Each has its header, if that is sound.
    ///
    /// # Errors
    ///
    /// The state has a reserved value.
    pub fn apply(&self, programs: &mut [(&mut Request, Option<Header>)]) -> Result<(), Error> {
        let has = |stage| programs.iter().any(|(request, _)| request.stage == stage);
        let mode = || Tessellation::from_method(self.tessellation).ok_or(Error::TessellationMode(self.tessellation));
        let tessellation = has(Stage::TessEval).then(mode).transpose()?;
        let topology = tessellation.map_or(self.primitives().input_topology(), Tessellation::topology);
        let geometry =
            programs.iter().find(|(request, _)| request.stage == Stage::Geometry).and_then(|(_, header)| *header);
        let draws_points = match geometry.filter(|header| !header.passthrough()) {
            Some(header) => header.output_topology() == Some(OutputTopology::Points),
            None => topology == InputTopology::Points,
        };
        let counts_primitives = if has(Stage::Geometry) { Stage::Geometry } else { Stage::Fragment };
        let last = programs.iter().rposition(|(it, _)| !matches!(it.stage, Stage::TessControl | Stage::Fragment));

        let mut previous_outputs = None;
        for (index, (request, header)) in programs.iter_mut().enumerate() {
            let (stage, state) = (request.stage, &mut request.state);
            // Its mask lets through much that nothing writes.
            if stage == Stage::Geometry && header.is_some_and(|header| header.passthrough()) {
                state.previous_outputs = previous_outputs;
            }
            previous_outputs = header.filter(|_| request.vertex_a.is_none()).map(|header| header.outputs());
            state.quads = stage == counts_primitives
                && matches!(self.primitives(), PrimitiveTopology::Quads | PrimitiveTopology::QuadStrip);
            match stage {
                Stage::Vertex => {
                    (state.attribute_types, state.primitive_topology) = (self.attribute_types, Some(self.primitives()));
                    (state.primitive_restart, state.last_provoking_vertex) =
                        (self.primitive_restart, self.last_provoking_vertex);
                    state.vertex_attributes.clone_from(&self.vertex_attributes);
                }
                Stage::TessEval => state.tessellation = tessellation.unwrap_or_default(),
                Stage::Fragment => self.apply_to_fragment(request, *header, draws_points),
                Stage::TessControl | Stage::Geometry | Stage::Compute => {}
            }
            if last == Some(index) {
                self.apply_to_last_vertex_stage(request, *header, topology, draws_points);
            }
            if let Some([width, height]) = self.viewport {
                let parameters = &mut request.parameters;
                (parameters.viewport_width.value, parameters.viewport_height.value) = (width.into(), height.into());
            }
        }
        Ok(())
    }

    /// A reserved number gives triangles.
    fn primitives(&self) -> PrimitiveTopology {
        PrimitiveTopology::ALL.get(self.topology as usize).copied().unwrap_or_default()
    }

    fn apply_to_last_vertex_stage(
        &self,
        request: &mut Request,
        header: Option<Header>,
        topology: InputTopology,
        draws_points: bool,
    ) {
        let (is_geometry, state) = (request.stage == Stage::Geometry, &mut request.state);
        // A stage that is added to set the layer takes it from here.
        state.input_topology = topology;
        (state.symmetric_depth, state.positions_are_pixels) =
            (self.depth_minus_one_to_one, self.viewport_transform_off);
        // Saying nothing where it changes nothing makes the records of a cache that lacks the mask hold.
        let written = header.filter(|header| !header.passthrough()).map(|header| header.outputs().clip_distances());
        state.clip_distances = self.clip_distances.filter(|&enabled| Some(enabled.into()) != written);

        let used = self.feedback.iter().rposition(|buffer| !buffer.words.is_empty()).map_or(0, |last| last + 1);
        state.feedback = self.feedback[..used].to_vec();
        if !is_geometry {
            // No other stage has a second stream.
            state.feedback.iter_mut().for_each(|buffer| buffer.stream = 0);
        }

        let keeps_own_size = !self.overrides_point_size
            && header.is_some_and(|header| header.passthrough() || header.outputs().contains(POINT_SIZE));
        if draws_points && !keeps_own_size && self.point_size > 0.0 {
            state.fixed_point_size = true;
            request.parameters.point_size.value = self.point_size.into();
        }
    }

    fn apply_to_fragment(&self, request: &mut Request, header: Option<Header>, draws_points: bool) {
        let (state, parameters) = (&mut request.state, &mut request.parameters);
        (state.target_types, state.early_tests) = (self.target_types, self.early_tests);
        (state.post_depth_coverage, state.per_sample) = (self.post_depth_coverage, self.per_sample);
        (state.dithered_coverage, state.dual_source) = (self.dithered_coverage, self.dual_source);
        state.two_sided_color = self.two_sided_color;
        (state.point_sprite_coords, state.point_origin_lower_left) =
            self.point_sprites.filter(|_| draws_points).unwrap_or_default();
        let has_one_color = self.has_one_color || header.is_some_and(|header| !header.mrt_enable());
        if has_one_color && self.targets > 1 && !self.dual_source {
            state.single_color = self.targets;
        }
        if self.alpha_test != Comparison::Always {
            (state.alpha_test, parameters.alpha_reference.value) = (self.alpha_test, self.alpha_reference.into());
        }
        if self.flips_y {
            (state.mirrored_y, parameters.y_direction.value) = (true, (-1.0).into());
        }
    }
}
