//! The text before the functions: notes, extensions, the stage's layout and the declarations.

use maxrec_interface::attribute::{CLIP_DISTANCE, GENERIC_END, LOCATIONS, POINT_SIZE, POSITION};
use maxrec_interface::{
    ConservativeDepth, ErrorKind, InputTopology, Limit, OutputTopology, Stage, TessellationDomain, TessellationOutput,
    TessellationSpacing,
};

use super::globals::Globals;
use super::io::capture_layout;
use crate::Target;

impl Globals<'_> {
    pub(crate) fn into_text(mut self) -> Result<String, ErrorKind> {
        if self.lacks_locations {
            return Err(ErrorKind::Limit(Limit::Locations, LOCATIONS));
        }
        let modes = [self.stage_layout(), self.builtin_outputs()].concat();
        let reports = self.reflection.approximations.iter().filter(|it| !it.kind.is_slight());
        let notes =
            self.notes.iter().cloned().chain(reports.map(|report| report.to_string())).map(|note| format!("// {note}"));
        let extensions = self.extensions.iter().map(|name| format!("#extension {name} : require"));
        let head: Vec<_> = ["#version 450".into()].into_iter().chain(extensions).chain(notes).collect();

        let declarations: Vec<_> = self.declarations.iter().collect();
        let sections = declarations.chunk_by(|a, b| a.0.0.group() == b.0.0.group());
        let sections = sections.map(|section| section.iter().map(|it| it.1.text.clone()).collect());
        let paragraphs = [head, modes].into_iter().chain(sections).filter(|lines: &Vec<_>| !lines.is_empty());
        Ok(paragraphs.map(|lines| lines.join("\n") + "\n\n").collect())
    }

    fn stage_layout(&mut self) -> Vec<String> {
        let execution = &self.reflection.execution;
        match self.reflection.stage {
            Stage::Vertex => Vec::new(),
            Stage::TessControl => vec![format!("layout(vertices = {}) out;", execution.output_vertices)],
            Stage::TessEval => vec![self.tessellation_layout()],
            Stage::Geometry => self.geometry_layout(),
            Stage::Fragment => self.fragment_layout(),
            Stage::Compute => {
                let [x, y, z] = execution.workgroup_size;
                vec![format!("layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;")]
            }
        }
    }

    fn tessellation_layout(&self) -> String {
        let tessellation = self.reflection.execution.tessellation.unwrap_or_default();
        let domain = match tessellation.domain {
            TessellationDomain::Isolines => "isolines",
            TessellationDomain::Triangles => "triangles",
            TessellationDomain::Quads => "quads",
        };
        let spacing = match tessellation.spacing {
            TessellationSpacing::Equal => "equal",
            TessellationSpacing::FractionalOdd => "fractional_odd",
            TessellationSpacing::FractionalEven => "fractional_even",
        };
        let output = match tessellation.output {
            TessellationOutput::Points => "point_mode",
            TessellationOutput::CounterClockwise => "ccw",
            TessellationOutput::Clockwise | TessellationOutput::Lines => "cw",
        };
        format!("layout({domain}, {spacing}_spacing, {output}) in;")
    }

    fn geometry_layout(&self) -> Vec<String> {
        let execution = &self.reflection.execution;
        let input = match execution.input_topology.unwrap_or_default() {
            InputTopology::Points => "points",
            InputTopology::Lines => "lines",
            InputTopology::LinesAdjacency => "lines_adjacency",
            InputTopology::Triangles => "triangles",
            InputTopology::TrianglesAdjacency => "triangles_adjacency",
        };
        let output = match execution.output_topology {
            Some(OutputTopology::Points) => "points",
            Some(OutputTopology::LineStrip) => "line_strip",
            Some(OutputTopology::TriangleStrip) | None => "triangle_strip",
        };
        vec![
            format!("layout({input}, invocations = {}) in;", execution.invocations),
            format!("layout({output}, max_vertices = {}) out;", execution.output_vertices),
        ]
    }

    fn fragment_layout(&mut self) -> Vec<String> {
        let (execution, mut lines) = (&self.reflection.execution, Vec::new());
        lines.extend(execution.early_tests.then(|| "layout(early_fragment_tests) in;".into()));
        if execution.post_depth_coverage {
            self.require("GL_ARB_post_depth_coverage");
            lines.push("layout(post_depth_coverage) in;".into());
        }
        if self.reflection.interface.depth && execution.depth_promise != ConservativeDepth::Any {
            lines.push(format!(
                "layout(depth_{}) out float gl_FragDepth;",
                format!("{:?}", execution.depth_promise).to_lowercase()
            ));
        }
        lines
    }

    /// The built-in outputs are declared again if they are captured or invariant, or if unused ones would take needed room.
    fn builtin_outputs(&self) -> Vec<String> {
        let (interface, mut lines) = (&self.reflection.interface, Vec::new());
        let distances =
            format!("float gl_ClipDistance[{}]", interface.outputs.clip_distances().checked_ilog2().unwrap_or(0) + 1);
        let members = [(POSITION, "vec4 gl_Position"), (POINT_SIZE, "float gl_PointSize"), (CLIP_DISTANCE, &distances)];
        let capture = |address| interface.captures.iter().find(|it| it.output == Some(address)).copied();
        if let Some(first) = members.iter().find_map(|&(address, _)| capture(address)) {
            lines.push(format!("layout({}) out gl_PerVertex {{", capture_layout(first)));
            lines.extend(members.map(|(address, member)| match capture(address) {
                Some(capture) => format!("    layout(xfb_offset = {}) {member};", capture.offset),
                None => format!("    {member};"),
            }));
            lines.push("};".into());
        } else if self.target() == Target::Vulkan
            && self.reflection.stage != Stage::TessControl
            && interface.outputs.vector(GENERIC_END - 32) != 0
        {
            let is_written = |address| match address {
                CLIP_DISTANCE => interface.outputs.clip_distances() != 0,
                _ => address == POSITION || interface.outputs.contains(address),
            };
            lines.push("out gl_PerVertex {".into());
            lines.extend(members.iter().filter(|it| is_written(it.0)).map(|(_, member)| format!("    {member};")));
            lines.push("};".into());
        }
        let has_position = interface.outputs.vector(POSITION) != 0 && self.reflection.stage != Stage::TessControl;
        lines.extend(
            (has_position && self.cx.options().invariant_position)
                .then(|| "invariant gl_Position;\nprecise gl_Position;".into()),
        );
        lines
    }
}
