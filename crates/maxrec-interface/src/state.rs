//! The pipeline state that changes a translation.

use crate::{Attributes, NumberType};

data! {
    /// How a vertex attribute reaches the host's shader.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub enum AttributeType {
        /// As floats: the float and normalized formats, and scaled formats that the host has.
        #[default]
        Float,
        /// As signed integers.
        Signed,
        /// As unsigned integers.
        Unsigned,
        /// As signed integers that the shader must turn into floats.
        SignedScaled,
        /// As unsigned integers that the shader must turn into floats.
        UnsignedScaled,
        /// Not at all: it reads as (0, 0, 0, 1).
        Disabled,
    }

    /// The primitives that reach a geometry program.
    #[derive(Copy, Default)]
    pub enum InputTopology {
        /// One vertex.
        Points,
        /// Two vertices.
        Lines,
        /// Four vertices.
        LinesAdjacency,
        /// Three vertices.
        #[default]
        Triangles,
        /// Six vertices.
        TrianglesAdjacency,
    }

    /// The shape that the tessellator divides.
    #[derive(Copy, Default)]
    pub enum TessellationDomain {
        /// A set of lines.
        Isolines,
        /// A triangle.
        #[default]
        Triangles,
        /// A quadrilateral.
        Quads,
    }

    /// How the tessellator divides an edge.
    #[derive(Copy, Default)]
    pub enum TessellationSpacing {
        /// Into equal parts.
        #[default]
        Equal,
        /// Into an odd number of parts, two of them shorter.
        FractionalOdd,
        /// Into an even number of parts, two of them shorter.
        FractionalEven,
    }

    /// What the tessellator emits. Winding is for Vulkan's default, the upper-left domain origin.
    #[derive(Copy, Default)]
    pub enum TessellationOutput {
        /// A point for each vertex.
        Points,
        /// Lines.
        Lines,
        /// Clockwise triangles.
        #[default]
        Clockwise,
        /// Counter-clockwise triangles.
        CounterClockwise,
    }

    /// The tessellator's mode.
    #[derive(Copy, Default)]
    pub struct Tessellation {
        /// The shape that is divided.
        pub domain: TessellationDomain,
        /// How its edges are divided.
        pub spacing: TessellationSpacing,
        /// What is emitted.
        pub output: TessellationOutput,
    }

    /// What the caller promises of the depth that a fragment program writes, beside the interpolated one.
    #[derive(Copy, Default)]
    pub enum DepthPromise {
        /// Nothing.
        #[default]
        Any,
        /// It is not less.
        Greater,
        /// It is not greater.
        Less,
        /// It is the same.
        Unchanged,
    }

    /// The pipeline state that changes a translation. Each stage looks only at the fields that concern it.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct PipelineState {
        /// Vertex: the type of each generic attribute.
        pub attribute_types: [AttributeType; 32],
        /// Later stages: the outputs of the stage before, from its reflection. Generic inputs that it does not write
        /// read as (0, 0, 0, 1). With `None`, every input is live.
        pub previous_outputs: Option<Attributes>,
        /// Geometry: the primitives that arrive.
        pub input_topology: InputTopology,
        /// Tessellation evaluation: the tessellator's mode.
        pub tessellation: Tessellation,
        /// Fragment: the type of each colour target.
        pub target_types: [NumberType; 8],
        /// Fragment: depth and stencil tests run first.
        pub early_tests: bool,
        /// Fragment: the program runs for each sample.
        pub per_sample: bool,
        /// Fragment: what the depth that it writes keeps to.
        pub depth_promise: DepthPromise,
    }
}

impl InputTopology {
    /// Vertices in one primitive.
    pub const fn vertices(self) -> u32 {
        [1, 2, 4, 3, 6][self as usize]
    }
}

impl Tessellation {
    /// Reads the argument of the 3D engine's method 0x320, or gives `None` if a field is reserved.
    pub fn from_method(word: u32) -> Option<Self> {
        use {TessellationDomain as D, TessellationOutput as O, TessellationSpacing as S};
        let field = |low: u32| (word >> low & 3) as usize;
        Some(Self {
            domain: *[D::Isolines, D::Triangles, D::Quads].get(field(0))?,
            spacing: *[S::Equal, S::FractionalOdd, S::FractionalEven].get(field(4))?,
            output: [O::Points, O::Lines, O::Clockwise, O::CounterClockwise][field(8)],
        })
    }
}
