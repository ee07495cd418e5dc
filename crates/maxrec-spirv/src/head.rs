//! The head of a module, which is written last: capabilities, extensions, the entry point and its modes.

use maxrec_interface::{
    ConservativeDepth, Error, ErrorKind, Extras, Features, InputTopology, Limit, OutputTopology, Reflection, Stage,
    TessellationDomain, TessellationOutput, TessellationSpacing,
};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode as Mode, ExecutionModel, MAGIC_NUMBER, MemoryModel, Op,
};

use crate::capability::rows;
use crate::module::{Id, Module};
use crate::section::{LONGEST_INSTRUCTION, first_word};

impl Module {
    /// Joins the sections into a module.
    pub(crate) fn finish(&mut self, reflection: &Reflection, extras: &Extras, main: Id) -> Result<Vec<u32>, Error> {
        self.body.op(Op::FunctionEnd, []);
        self.head.push([MAGIC_NUMBER, 1 << 16 | self.version << 8, 0, self.next_id, 0], []);
        self.declare_features(reflection, extras);
        if self.glsl != 0 {
            self.with_string(Op::ExtInstImport, [self.glsl], "GLSL.std.450", false);
        }
        let uses = |feature| reflection.info.features.contains(feature);
        let addressing = if uses(Features::DEVICE_ADDRESSES) {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let model = if uses(Features::VULKAN_MEMORY_MODEL) { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        self.head.op(Op::MemoryModel, [addressing as u32, model as u32]);
        self.entry_point(reflection, main);
        extras.execution_modes.iter().for_each(|mode| self.head.list(Op::ExecutionMode, [main], mode));
        if self.head.is_overlong || self.decorations.is_overlong || self.body.is_overlong {
            return Err(ErrorKind::Limit(Limit::InstructionWords, LONGEST_INSTRUCTION as u32).into());
        }

        let sections = [&self.head, &self.names, &self.decorations, &self.globals, &self.body];
        let length = sections.iter().map(|section| section.len()).sum::<usize>();
        let mut words = Vec::with_capacity(length + 3 * self.uncontracted.len() + 4 * self.late_casts.len());
        sections[..3].iter().for_each(|section| words.extend_from_slice(section.words()));
        words.extend(
            self.uncontracted
                .iter()
                .flat_map(|&id| [first_word(Op::Decorate, 2), id, Decoration::NoContraction as u32]),
        );
        words.extend_from_slice(self.globals.words());
        self.late_casts.sort_unstable();
        let mut copied = 0;
        for (position, cast) in &self.late_casts {
            words.extend_from_slice(&self.body.words()[copied..*position]);
            words.extend_from_slice(cast);
            copied = *position;
        }
        words.extend_from_slice(&self.body.words()[copied..]);
        Ok(words)
    }

    fn with_string<const N: usize>(&mut self, op: Op, operands: [u32; N], text: &str, lists_interface: bool) {
        let start = self.head.open(op, operands);
        self.head.string(text);
        if lists_interface {
            self.head.extend(&self.interface);
        }
        self.head.close(start);
    }

    fn declare_features(&mut self, reflection: &Reflection, extras: &Extras) {
        let features = reflection.info.features;
        if features.contains(Features::LATE_POINT_SIZE) {
            let is_geometry = reflection.stage == Stage::Geometry;
            self.need(if is_geometry { Capability::GeometryPointSize } else { Capability::TessellationPointSize });
        }
        self.rows.clear();
        rows(features).for_each(|row| self.rows.push(row));
        let rows = std::mem::take(&mut self.rows);
        rows.iter().filter_map(|row| row.declared).for_each(|capability| self.need(capability));
        self.capabilities.sort_unstable();
        let is_new = |number: &u32| self.capabilities.iter().all(|&own| own as u32 != *number);
        for number in
            self.capabilities.iter().map(|&own| own as u32).chain(extras.capabilities.iter().copied().filter(is_new))
        {
            self.head.push([first_word(Op::Capability, 1), number], []);
        }
        // Rows that share an extension stand together.
        let (version, mut last) = (self.version, "");
        let own = rows.iter().filter_map(|row| row.extension).filter(|&(_, core)| version < core).map(|(name, _)| name);
        for name in own
            .clone()
            .chain(extras.extensions.iter().map(String::as_str).filter(|&name| own.clone().all(|own| own != name)))
        {
            if std::mem::replace(&mut last, name) != name {
                self.with_string(Op::Extension, [], name, false);
            }
        }
        self.rows = rows;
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
        self.rows.iter().filter_map(|row| row.mode).for_each(|(own, width)| mode(own, width.as_slice()));
        if reflection.info.features.contains(Features::FLOAT16 | Features::FLOAT32_SPECIALS) {
            mode(Mode::SignedZeroInfNanPreserve, &[16]);
        }
    }
}

fn stage_modes(reflection: &Reflection, mode: &mut impl FnMut(Mode, &[u32])) {
    let execution = &reflection.execution;
    let flags = match reflection.stage {
        Stage::Vertex => [None; 3],
        Stage::TessControl => return mode(Mode::OutputVertices, &[execution.output_vertices]),
        Stage::Compute => return mode(Mode::LocalSize, &execution.workgroup_size),
        Stage::Fragment => {
            mode(Mode::OriginUpperLeft, &[]);
            let conservative = match execution.depth_promise {
                ConservativeDepth::Any => None,
                ConservativeDepth::Greater => Some(Mode::DepthGreater),
                ConservativeDepth::Less => Some(Mode::DepthLess),
                ConservativeDepth::Unchanged => Some(Mode::DepthUnchanged),
            };
            let writes_depth = reflection.interface.depth;
            [
                execution.early_tests.then_some(Mode::EarlyFragmentTests),
                writes_depth.then_some(Mode::DepthReplacing),
                conservative.filter(|_| writes_depth),
            ]
        }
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
            if tessellation.output == TessellationOutput::Points {
                mode(Mode::PointMode, &[]);
            }
            // Vulkan asks for an orientation even where there are no triangles.
            let order = match tessellation.output {
                TessellationOutput::CounterClockwise => Mode::VertexOrderCcw,
                TessellationOutput::Clockwise | TessellationOutput::Points | TessellationOutput::Lines => {
                    Mode::VertexOrderCw
                }
            };
            [domain, spacing, order].map(Some)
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
                Some(OutputTopology::TriangleStrip) | None => Mode::OutputTriangleStrip,
            };
            [Some(input), Some(output), None]
        }
    };
    flags.into_iter().flatten().for_each(|flag| mode(flag, &[]));
}
