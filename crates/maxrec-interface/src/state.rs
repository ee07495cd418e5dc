//! The pipeline state that changes a translation.

use crate::{Attributes, InputTopology, NumberType, PrimitiveTopology, VertexAttribute};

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

    /// How the depth that a fragment program writes compares with the interpolated one, which lets a host test early.
    /// In GLSL it is the layout of `gl_FragDepth`, and in SPIR-V an execution mode.
    #[derive(Copy, Default)]
    pub enum ConservativeDepth {
        /// It may be anything: `depth_any`.
        #[default]
        Any,
        /// It is greater or equal: `depth_greater`, `DepthGreater`.
        Greater,
        /// It is less or equal: `depth_less`, `DepthLess`.
        Less,
        /// It is equal: `depth_unchanged`, `DepthUnchanged`.
        Unchanged,
    }

    /// How a value must compare with a reference.
    #[derive(Copy, Default)]
    pub enum Comparison {
        /// It never passes.
        Never,
        /// `<`
        Less,
        /// `==`
        Equal,
        /// `<=`
        LessEqual,
        /// `>`
        Greater,
        /// `!=`
        NotEqual,
        /// `>=`
        GreaterEqual,
        /// It always passes.
        #[default]
        Always,
    }

    /// What transform feedback writes to one buffer.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
    #[non_exhaustive]
    pub struct Feedback {
        /// The geometry stream, below 4.
        pub stream: u32,
        /// Bytes from one vertex to the next.
        pub stride: u32,
        /// Up to 128 words of a vertex, each as its attribute's address divided by 4, or as [`SKIP`](Self::SKIP).
        pub words: Vec<u8>,
    }
}

impl Feedback {
    /// A word that is not written.
    pub const SKIP: u8 = 0xff;

    /// A buffer's layout.
    pub fn new(stream: u32, stride: u32, words: impl Into<Vec<u8>>) -> Self {
        Self { stream, stride, words: words.into() }
    }
}

macro_rules! state {
    ($($(#[$doc:meta])* $field:ident: $ty:ty;)*) => {
        data! {
            /// The pipeline state that changes a translation. Each stage looks only at the fields that concern it.
            ///
            /// A *vertex stage* is any before the rasterizer. Set the fields of the *last* one only in its request.
            #[derive(Default)]
            #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
            #[non_exhaustive]
            pub struct PipelineState {
                /// Vertex: the type of each generic attribute.
                #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
                pub attribute_types: [AttributeType; 32],
                /// Fragment: the type of each colour target.
                #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
                pub target_types: [NumberType; 8],
                /// Later stages: the outputs of the stage before, from its reflection. What it does not write of a
                /// vertex reads as (0, 0, 0, 1). With `None`, it is taken to write just those that are read.
                pub previous_outputs: Option<Attributes>,
                /// Vertex stages: the inputs of the stage after, from its reflection. No other varyings are written,
                /// and what the program leaves out is (0, 0, 0, 1). With `None`, every output is kept.
                pub next_inputs: Option<Attributes>,
                $($(#[$doc])* pub $field: $ty,)*
            }
        }

        /// Hands the fields that are read whole to a macro, with their types.
        macro_rules! with_state_fields {
            ($apply:ident) => {
                $apply! { $($field: $ty;)* }
            };
        }
        pub(crate) use with_state_fields;
    };
}

// A field's position is its bit in a stored record, so a new one goes last.
state! {
    /// Geometry: the primitives that arrive.
    input_topology: InputTopology;
    /// Tessellation evaluation: the tessellator's mode.
    tessellation: Tessellation;
    /// Geometry, or else fragment: quads are drawn as two triangles each, so the primitive's number is halved.
    #[doc(alias = "GL_QUADS")]
    quads: bool;
    /// Last vertex stage: the size of points is `Parameters::point_size`, whatever the program writes.
    fixed_point_size: bool;
    /// Last vertex stage: the guest's depth runs from -1 to 1, as with `GL_NEGATIVE_ONE_TO_ONE`, and the host's from 0.
    #[doc(alias = "negativeOneToOne", alias = "GL_NEGATIVE_ONE_TO_ONE")]
    symmetric_depth: bool;
    /// Last vertex stage: the viewport transform is off, so positions are pixels of the parameters' viewport.
    #[doc(alias = "viewport transform", alias = "window space position")]
    positions_are_pixels: bool;
    /// Last vertex stage: one bit for each clip distance that is enabled. With `None`, those that are written are.
    clip_distances: Option<u8>;
    /// Last vertex stage: up to 4 buffers of transform feedback.
    #[doc(alias = "transform feedback", alias = "xfb")]
    feedback: Vec<Feedback>;
    /// Fragment: depth and stencil tests run first.
    #[doc(alias = "EarlyFragmentTests")]
    early_tests: bool;
    /// Fragment: the coverage mask that it reads is the one that the early tests leave.
    post_depth_coverage: bool;
    /// Fragment: the program runs for each sample.
    #[doc(alias = "sample shading")]
    per_sample: bool;
    /// Fragment: conservative depth, as in the layout of `gl_FragDepth`.
    #[doc(alias = "conservative depth")]
    depth_promise: ConservativeDepth;
    /// Fragment: how the alpha of target 0 must compare with `Parameters::alpha_reference`.
    alpha_test: Comparison;
    /// Fragment: alpha to coverage. The alpha of target 0 covers that share of each 2 by 2 pixels.
    #[doc(alias = "alpha to coverage")]
    dithered_coverage: bool;
    /// Fragment: y counts from the other edge of the parameters' viewport.
    #[doc(alias = "y flip", alias = "OriginLowerLeft")]
    mirrored_y: bool;
    /// Fragment: outputs 0 and 1 are the two sources of target 0.
    dual_source: bool;
    /// Fragment: one bit for each target that takes output 0, as all take `gl_FragColor`. With none, each takes its own.
    #[doc(alias = "gl_FragColor")]
    single_color: u8;
    /// All stages: the parameters' scales apply to positions, point sizes, texel coordinates and sizes.
    scales_resolution: bool;
    /// All stages: which textures and images are scaled is told by [`Parameter::ScaledTextureElements0`] and those after
    /// it, which have a bit for each element of an array, and room for 128.
    ///
    /// [`Parameter::ScaledTextureElements0`]: crate::Parameter::ScaledTextureElements0
    scales_elements: bool;
    /// Tessellation evaluation: the per-patch outputs of the control stage, from its reflection. Other words read as 0.
    /// With `None`, it is taken to write all that are read.
    previous_patch_outputs: Option<Attributes>;
    /// Tessellation control: the per-patch inputs of the evaluation stage. Those that the program leaves out are 0.
    next_patch_inputs: Option<Attributes>;
    /// Vertex, if stages are emulated: how the draw's vertices form primitives.
    primitive_topology: Option<PrimitiveTopology>;
    /// Vertex, if stages are emulated: an index may start a new strip.
    primitive_restart: bool;
    /// Vertex, if stages are emulated: flat outputs come from a primitive's last vertex, and not from its first.
    #[doc(alias = "provokingVertexLast")]
    last_provoking_vertex: bool;
    /// Vertex, if stages are emulated: the place and the format of each attribute that is not disabled.
    vertex_attributes: Vec<VertexAttribute>;
    /// Fragment: on a back face, the front colours read as the back ones.
    #[doc(alias = "GL_VERTEX_PROGRAM_TWO_SIDE")]
    two_sided_color: bool;
    /// Fragment, if points are drawn: one bit for each of the 10 legacy texture coordinates that reads as (s, t, 0, 1)
    /// of the point.
    #[doc(alias = "GL_COORD_REPLACE")]
    point_sprite_coords: u32;
    /// Fragment: t of those, and of the point coordinate, rises towards row 0.
    #[doc(alias = "GL_POINT_SPRITE_COORD_ORIGIN")]
    point_origin_lower_left: bool;
}

impl Tessellation {
    /// The primitives that it hands to a geometry program.
    pub const fn topology(self) -> InputTopology {
        match (self.output, self.domain) {
            (TessellationOutput::Points, _) => InputTopology::Points,
            (_, TessellationDomain::Isolines) => InputTopology::Lines,
            _ => InputTopology::Triangles,
        }
    }

    /// Reads the argument of the 3D engine's method 0x320, or gives `None` if a field is reserved.
    ///
    /// ```
    /// use maxrec::{InputTopology, Tessellation};
    ///
    /// let mode = Tessellation::from_method(0x201).unwrap();
    /// assert_eq!(mode.topology(), InputTopology::Triangles);
    /// ```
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
