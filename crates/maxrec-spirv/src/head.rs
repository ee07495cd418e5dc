//! The head of a module, which is written last: capabilities, extensions, the entry point and its modes.

use maxrec_interface::{
    Error, ErrorKind, Features, InputTopology, Limit, OutputTopology, Reflection, Stage, TessellationDomain,
    TessellationOutput, TessellationSpacing,
};
use rspirv::spirv::{
    AddressingModel, Capability, ExecutionMode as Mode, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op,
};

use crate::module::{Id, LONGEST_INSTRUCTION, Module, first_word};

/// An extension, and the minor version of SPIR-V that took it in.
type Extension = (&'static str, u32);

const NEVER: u32 = u32::MAX;
const FLOAT_CONTROLS: Extension = ("SPV_KHR_float_controls", 4);
const LONG_ATOMICS: Features =
    Features::BUFFER_INT64_ATOMICS.union(Features::SHARED_INT64_ATOMICS).union(Features::IMAGE_INT64_ATOMICS);

/// What each feature that a program uses adds to its module.
const DECLARATIONS: [(Features, Capability, Option<Extension>); 24] = [
    (Features::GEOMETRY, Capability::Geometry, None),
    (Features::TESSELLATION, Capability::Tessellation, None),
    (Features::CLIP_DISTANCE, Capability::ClipDistance, None),
    (Features::MULTI_VIEWPORT, Capability::MultiViewport, None),
    (
        Features::VERTEX_LAYER,
        Capability::ShaderViewportIndexLayerEXT,
        Some(("SPV_EXT_shader_viewport_index_layer", NEVER)),
    ),
    (Features::DRAW_PARAMETERS, Capability::DrawParameters, None),
    (Features::DEMOTE, Capability::DemoteToHelperInvocation, Some(("SPV_EXT_demote_to_helper_invocation", 6))),
    (Features::FLOAT16, Capability::Float16, None),
    (Features::FLOAT64, Capability::Float64, None),
    (Features::INT64, Capability::Int64, None),
    (LONG_ATOMICS, Capability::Int64Atomics, None),
    (Features::IMAGE_INT64_ATOMICS, Capability::Int64ImageEXT, Some(("SPV_EXT_shader_image_int64", NEVER))),
    (
        Features::WORKGROUP_LAYOUT,
        Capability::WorkgroupMemoryExplicitLayoutKHR,
        Some(("SPV_KHR_workgroup_memory_explicit_layout", NEVER)),
    ),
    (Features::CUBE_ARRAY, Capability::SampledCubeArray, None),
    (Features::GATHER_EXTENDED, Capability::ImageGatherExtended, None),
    (Features::IMAGE_EXTENDED_FORMATS, Capability::StorageImageExtendedFormats, None),
    (Features::IMAGE_READ_WITHOUT_FORMAT, Capability::StorageImageReadWithoutFormat, None),
    (Features::IMAGE_WRITE_WITHOUT_FORMAT, Capability::StorageImageWriteWithoutFormat, None),
    (Features::SPARSE_RESIDENCY, Capability::SparseResidency, None),
    (Features::MIN_LOD, Capability::MinLod, None),
    (Features::NON_UNIFORM_INDEXING, Capability::ShaderNonUniform, Some(("SPV_EXT_descriptor_indexing", 5))),
    (Features::SUBGROUP_BALLOT, Capability::GroupNonUniformBallot, None),
    (Features::SUBGROUP_SHUFFLE, Capability::GroupNonUniformShuffle, None),
    (Features::SUBGROUP_QUAD, Capability::GroupNonUniformQuad, None),
];

/// Each float control with its capability, its mode and the width that it is for.
const FLOAT_MODES: [(Features, Capability, Mode, u32); 6] = [
    (Features::FLOAT16, Capability::SignedZeroInfNanPreserve, Mode::SignedZeroInfNanPreserve, 16),
    (Features::FLOAT32_SPECIALS, Capability::SignedZeroInfNanPreserve, Mode::SignedZeroInfNanPreserve, 32),
    (Features::FLOAT64_SPECIALS, Capability::SignedZeroInfNanPreserve, Mode::SignedZeroInfNanPreserve, 64),
    (Features::FLOAT32_FLUSH, Capability::DenormFlushToZero, Mode::DenormFlushToZero, 32),
    (Features::FLOAT32_DENORMALS, Capability::DenormPreserve, Mode::DenormPreserve, 32),
    (Features::FLOAT64_DENORMALS, Capability::DenormPreserve, Mode::DenormPreserve, 64),
];

impl Module {
    /// Joins the sections into a module.
    pub(crate) fn finish(&mut self, reflection: &Reflection, main: Id) -> Result<Vec<u32>, Error> {
        self.body.op(Op::FunctionEnd, []);
        self.head.words.extend([MAGIC_NUMBER, 1 << 16 | self.version << 8, 0, self.next_id, 0]);
        self.declare_features(reflection);
        if self.glsl != 0 {
            self.with_string(Op::ExtInstImport, [self.glsl], "GLSL.std.450", false);
        }
        self.head.op(Op::MemoryModel, [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32]);
        self.entry_point(reflection, main);
        if self.head.is_overlong || self.body.is_overlong {
            return Err(ErrorKind::Limit(Limit::InstructionWords, LONGEST_INSTRUCTION as u32).into());
        }

        let sections = [&self.head.words, &self.decorations.words, &self.globals.words];
        let length = sections.iter().map(|words| words.len()).sum::<usize>() + self.body.words.len();
        let mut words = Vec::with_capacity(length + 4 * self.late_casts.len());
        sections.into_iter().for_each(|section| words.extend_from_slice(section));
        self.late_casts.sort_unstable();
        let mut copied = 0;
        for (position, cast) in &self.late_casts {
            words.extend_from_slice(&self.body.words[copied..*position]);
            words.extend_from_slice(cast);
            copied = *position;
        }
        words.extend_from_slice(&self.body.words[copied..]);
        Ok(words)
    }

    fn with_string<const N: usize>(&mut self, op: Op, operands: [u32; N], text: &str, lists_interface: bool) {
        let start = self.head.open(op, operands);
        self.head.string(text);
        if lists_interface {
            self.head.words.extend_from_slice(&self.interface);
        }
        self.head.close(start);
    }

    fn declare_features(&mut self, reflection: &Reflection) {
        let features = reflection.info.features;
        let declarations = DECLARATIONS.iter().filter(|(feature, ..)| features.intersects(*feature));
        let float_modes = FLOAT_MODES.iter().filter(|(feature, ..)| features.intersects(*feature));
        declarations.clone().for_each(|&(_, capability, _)| self.need(capability));
        float_modes.clone().for_each(|&(_, capability, ..)| self.need(capability));
        if features.contains(Features::LATE_POINT_SIZE) {
            let is_geometry = reflection.stage == Stage::Geometry;
            self.need(if is_geometry { Capability::GeometryPointSize } else { Capability::TessellationPointSize });
        }
        for &capability in [Capability::Shader].iter().chain(&self.capabilities) {
            self.head.words.extend([first_word(Op::Capability, 1), capability as u32]);
        }
        let float_controls = float_modes.take(1).map(|_| FLOAT_CONTROLS);
        for (name, core_version) in declarations.filter_map(|&(.., extension)| extension).chain(float_controls) {
            if self.version < core_version {
                self.with_string(Op::Extension, [], name, false);
            }
        }
    }

    fn entry_point(&mut self, reflection: &Reflection, main: Id) {
        let model = match reflection.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::TessControl => ExecutionModel::TessellationControl,
            Stage::TessEval => ExecutionModel::TessellationEvaluation,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        self.with_string(Op::EntryPoint, [model as u32, main], "main", true);
        let mut mode = |mode: Mode, operands: &[u32]| self.head.list(Op::ExecutionMode, [main, mode as u32], operands);
        stage_modes(reflection, &mut mode);
        let float_modes = FLOAT_MODES.iter().filter(|(feature, ..)| reflection.info.features.intersects(*feature));
        float_modes.for_each(|&(.., float_mode, width)| mode(float_mode, &[width]));
    }
}

fn stage_modes(reflection: &Reflection, mode: &mut impl FnMut(Mode, &[u32])) {
    let execution = &reflection.execution;
    let flags = match reflection.stage {
        Stage::Vertex => [None; 3],
        Stage::TessControl => return mode(Mode::OutputVertices, &[execution.output_vertices]),
        Stage::Compute => return mode(Mode::LocalSize, &execution.workgroup_size),
        Stage::Fragment => [
            Some(Mode::OriginUpperLeft),
            execution.early_tests.then_some(Mode::EarlyFragmentTests),
            reflection.interface.depth.then_some(Mode::DepthReplacing),
        ],
        Stage::TessEval => {
            let tessellation = execution.tessellation.unwrap_or_default();
            let domain = match tessellation.domain {
                TessellationDomain::Isolines => Mode::Isolines,
                TessellationDomain::Triangles => Mode::Triangles,
                TessellationDomain::Quads => Mode::Quads,
            };
            let spacing = match tessellation.spacing {
                TessellationSpacing::Equal => Mode::SpacingEqual,
                TessellationSpacing::FractionalOdd => Mode::SpacingFractionalOdd,
                TessellationSpacing::FractionalEven => Mode::SpacingFractionalEven,
            };
            let output = match tessellation.output {
                TessellationOutput::Points => Mode::PointMode,
                TessellationOutput::CounterClockwise => Mode::VertexOrderCcw,
                TessellationOutput::Lines | TessellationOutput::Clockwise => Mode::VertexOrderCw,
            };
            [domain, spacing, output].map(Some)
        }
        Stage::Geometry => {
            mode(Mode::Invocations, &[execution.invocations]);
            mode(Mode::OutputVertices, &[execution.output_vertices]);
            let input = match execution.input_topology.unwrap_or_default() {
                InputTopology::Points => Mode::InputPoints,
                InputTopology::Lines => Mode::InputLines,
                InputTopology::LinesAdjacency => Mode::InputLinesAdjacency,
                InputTopology::Triangles => Mode::Triangles,
                InputTopology::TrianglesAdjacency => Mode::InputTrianglesAdjacency,
            };
            let output = match execution.output_topology {
                Some(OutputTopology::Points) => Mode::OutputPoints,
                Some(OutputTopology::LineStrip) => Mode::OutputLineStrip,
                _ => Mode::OutputTriangleStrip,
            };
            [Some(input), Some(output), None]
        }
    };
    flags.into_iter().flatten().for_each(|flag| mode(flag, &[]));
}
