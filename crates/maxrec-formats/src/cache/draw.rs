//! Gives each program of a pipeline its share of the stored state.

use maxrec_interface::attribute::{POINT_SIZE, POSITION};
use maxrec_interface::{
    AttributeType, Comparison, Feedback, InputTopology, NumberType, OutputTopology, Stage, Tessellation,
};
use maxrec_isa::Header;

use crate::{Program, note};

/// The comparisons, in the hardware's order.
pub(super) const COMPARISONS: [Comparison; 8] = {
    use Comparison::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};

/// The hardware's numbers for primitives. Those that are not named give triangles.
mod primitive {
    pub(super) const POINTS: u32 = 0;
    pub(super) const LINES: u32 = 1;
    pub(super) const LINE_LOOP: u32 = 2;
    pub(super) const LINE_STRIP: u32 = 3;
    pub(super) const QUADS: u32 = 7;
    pub(super) const QUAD_STRIP: u32 = 8;
    pub(super) const LINES_ADJACENCY: u32 = 10;
    pub(super) const LINE_STRIP_ADJACENCY: u32 = 11;
    pub(super) const TRIANGLES_ADJACENCY: u32 = 12;
    pub(super) const TRIANGLE_STRIP_ADJACENCY: u32 = 13;
}

/// The state that a cache stores for one graphics pipeline.
#[derive(Default)]
pub(super) struct Draw {
    /// The hardware's number for the primitives.
    pub(super) topology: u32,
    /// The argument of method 0x320.
    pub(super) tessellation: u32,
    pub(super) attribute_types: [AttributeType; 32],
    pub(super) feedback: Vec<Feedback>,
    pub(super) depth_minus_one_to_one: bool,
    pub(super) viewport_transform_off: bool,
    pub(super) point_size: f32,
    /// The size holds even if the program writes one.
    pub(super) overrides_point_size: bool,
    pub(super) target_types: [NumberType; 8],
    pub(super) early_tests: bool,
    pub(super) alpha_test: Comparison,
    pub(super) alpha_reference: f32,
    pub(super) dithered_coverage: bool,
    pub(super) flips_y: bool,
    pub(super) dual_source: bool,
}

/// One buffer of transform feedback, from the hardware's registers. An unused one may hold anything.
pub(super) fn feedback(stream: u32, stride: u32, count: u32, locations: &[u8]) -> Feedback {
    match &locations[..locations.len().min(count as usize)] {
        [] => Feedback::default(),
        words => Feedback::new(stream, stride, words),
    }
}

impl Draw {
    /// The programs are in the order of their stages.
    pub(super) fn apply(&self, programs: &mut [Program]) -> Result<(), &'static str> {
        let has = |stage| programs.iter().any(|program| program.request.stage == stage);
        let mode = || Tessellation::from_method(self.tessellation).ok_or("the tessellation mode is reserved");
        let tessellation = has(Stage::TessEval).then(mode).transpose()?;
        let topology = self.input_topology(tessellation);
        let counts_primitives = if has(Stage::Geometry) { Stage::Geometry } else { Stage::Fragment };
        let last = programs.iter().rposition(|it| !matches!(it.request.stage, Stage::TessControl | Stage::Fragment));

        let mut previous_outputs = None;
        for (index, program) in programs.iter_mut().enumerate() {
            let (stage, state) = (program.request.stage, &mut program.request.state);
            let header = Header::parse(&program.guest.code).ok();
            // Its mask lets through much that nothing writes.
            if stage == Stage::Geometry && header.is_some_and(|header| header.passthrough()) {
                state.previous_outputs = previous_outputs;
            }
            previous_outputs = header.filter(|_| program.request.vertex_a.is_none()).map(|header| header.outputs());
            state.quads =
                stage == counts_primitives && matches!(self.topology, primitive::QUADS | primitive::QUAD_STRIP);
            match stage {
                Stage::Vertex => state.attribute_types = self.attribute_types,
                Stage::TessEval => state.tessellation = tessellation.unwrap_or_default(),
                Stage::Geometry => state.input_topology = topology,
                Stage::Fragment => self.apply_to_fragment(program),
                Stage::TessControl | Stage::Compute => {}
            }
            if last == Some(index) {
                self.apply_to_last_vertex_stage(program, topology);
            }
        }
        Ok(())
    }

    /// The primitives that leave the vertex or the evaluation program.
    fn input_topology(&self, tessellation: Option<Tessellation>) -> InputTopology {
        use primitive::*;
        match (tessellation, self.topology) {
            (Some(tessellation), _) => tessellation.topology(),
            (None, POINTS) => InputTopology::Points,
            (None, LINES | LINE_LOOP | LINE_STRIP) => InputTopology::Lines,
            (None, LINES_ADJACENCY | LINE_STRIP_ADJACENCY) => InputTopology::LinesAdjacency,
            (None, TRIANGLES_ADJACENCY | TRIANGLE_STRIP_ADJACENCY) => InputTopology::TrianglesAdjacency,
            _ => InputTopology::Triangles,
        }
    }

    fn apply_to_last_vertex_stage(&self, program: &mut Program, topology: InputTopology) {
        let header = Header::parse(&program.guest.code).ok();
        let (is_geometry, state) = (program.request.stage == Stage::Geometry, &mut program.request.state);
        (state.symmetric_depth, state.positions_are_pixels) =
            (self.depth_minus_one_to_one, self.viewport_transform_off);
        if self.viewport_transform_off {
            program.notes.push(note::VIEWPORT);
        }

        let used = self.feedback.iter().rposition(|buffer| !buffer.words.is_empty()).map_or(0, |last| last + 1);
        state.feedback = self.feedback[..used].to_vec();
        if !is_geometry {
            // No other stage has a second stream.
            state.feedback.iter_mut().for_each(|buffer| buffer.stream = 0);
        }

        let draws_points = match header.filter(|header| is_geometry && !header.passthrough()) {
            Some(header) => header.output_topology() == Some(OutputTopology::Points),
            None => topology == InputTopology::Points,
        };
        let keeps_own_size = !self.overrides_point_size
            && header.is_some_and(|header| header.passthrough() || header.outputs().contains(POINT_SIZE));
        if draws_points && !keeps_own_size && self.point_size > 0.0 {
            state.fixed_point_size = true;
            program.request.parameters.point_size.value = self.point_size.into();
        }
    }

    fn apply_to_fragment(&self, program: &mut Program) {
        let (state, parameters) = (&mut program.request.state, &mut program.request.parameters);
        (state.target_types, state.early_tests) = (self.target_types, self.early_tests);
        (state.dithered_coverage, state.dual_source) = (self.dithered_coverage, self.dual_source);
        if self.alpha_test != Comparison::Always {
            (state.alpha_test, parameters.alpha_reference.value) = (self.alpha_test, self.alpha_reference.into());
        }
        if self.flips_y {
            (state.mirrored_y, parameters.y_direction.value) = (true, (-1.0).into());
            if Header::parse(&program.guest.code).is_ok_and(|header| header.inputs().contains(POSITION + 4)) {
                program.notes.push(note::VIEWPORT);
            }
        }
    }
}
