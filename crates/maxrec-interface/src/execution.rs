//! How a program is run, and what it exchanges with its neighbours.

use std::fmt;

use crate::{Attributes, ConservativeDepth, InputTopology, NumberType, Tessellation};

/// The streams to which a geometry program can emit.
pub const STREAMS: u32 = 4;

data! {
    /// A stage of the pipeline.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub enum Stage {
        /// Runs for each vertex.
        #[default]
        Vertex,
        /// Runs for each output vertex of a patch.
        TessControl,
        /// Runs for each tessellated vertex.
        TessEval,
        /// Runs for each primitive.
        Geometry,
        /// Runs for each pixel or sample.
        Fragment,
        /// Runs in workgroups, outside the graphics pipeline.
        Compute,
    }

    /// The primitives that a geometry program emits.
    #[derive(Copy)]
    pub enum OutputTopology {
        /// Separate points.
        Points,
        /// Strips of lines.
        LineStrip,
        /// Strips of triangles.
        TriangleStrip,
    }

    /// How a program is run. A field that does not concern the stage is zero, false or `None`.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Execution {
        /// Invocations in a workgroup, along x, y and z.
        pub workgroup_size: [u32; 3],
        /// Bytes of shared memory for each workgroup.
        pub shared_bytes: u32,
        /// Bytes of local memory for each invocation.
        pub local_bytes: u32,
        /// Invocations of a geometry program for each primitive.
        pub invocations: u32,
        /// The most vertices that a geometry program emits, or the size of a tessellation control program's patch.
        pub output_vertices: u32,
        /// What a geometry program reads.
        pub input_topology: Option<InputTopology>,
        /// What a geometry program emits.
        pub output_topology: Option<OutputTopology>,
        /// The mode of a tessellation evaluation program.
        pub tessellation: Option<Tessellation>,
        /// Depth and stencil tests run before the fragment program.
        pub early_tests: bool,
        /// The fragment program must run for each sample: enable sample shading in the pipeline.
        pub per_sample: bool,
        /// The coverage mask that the fragment program reads is the one that the early tests leave.
        pub post_depth_coverage: bool,
        /// Conservative depth, as in the layout of `gl_FragDepth`.
        #[doc(alias = "conservative depth")]
        pub depth_promise: ConservativeDepth,
        /// Bytes of the scratch buffer that each workgroup takes in place of shared memory.
        pub spilled_shared_bytes: u32,
    }

    /// What a program reads from the stage before it and writes for the stage after it.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Interface {
        /// The components read.
        pub inputs: Attributes,
        /// The components written.
        pub outputs: Attributes,
        /// The per-patch components read.
        pub patch_inputs: Attributes,
        /// The per-patch components written.
        pub patch_outputs: Attributes,
        /// The fragment inputs that are not interpolated.
        pub flat: Attributes,
        /// The fragment inputs that are interpolated without perspective.
        #[doc(alias = "NoPerspective")]
        pub screen_linear: Attributes,
        /// The type of each vertex input location.
        #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
        pub input_types: [NumberType; 32],
        /// The colour components written: bit `4 * target + component`.
        pub targets: u32,
        /// The type of each colour output.
        #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
        pub target_types: [NumberType; 8],
        /// The fragment program writes its depth.
        pub depth: bool,
        /// The fragment program writes its sample mask.
        pub sample_mask: bool,
        /// Targets 0 and 1 are the two sources of location 0.
        pub dual_source: bool,
        /// The locations of the legacy varyings that are read, in the order of
        /// [`attribute::MOVED`](crate::attribute::MOVED).
        #[doc(alias = "legacy varyings")]
        #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
        pub moved_inputs: [Option<u8>; 16],
        /// The same of the outputs.
        #[doc(alias = "legacy varyings")]
        #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
        pub moved_outputs: [Option<u8>; 16],
        /// The outputs that transform feedback captures.
        #[doc(alias = "xfb")]
        pub captures: Vec<Capture>,
    }

    /// Up to four words that transform feedback writes for each vertex.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Capture {
        /// The buffer.
        pub buffer: u32,
        /// The geometry stream.
        pub stream: u32,
        /// Bytes from one vertex to the next.
        pub stride: u32,
        /// Where the words start within a vertex.
        pub offset: u32,
        /// The number of words.
        pub words: u32,
        /// The address of the first, if they are a whole output. Otherwise they are a copy at a free location.
        pub output: Option<u32>,
        /// The location of a copy.
        pub location: Option<u8>,
    }
}

impl Interface {
    /// The output location that holds the layer and the viewport, if the host cannot set them in this stage. If the
    /// rasterizer comes next, put a module that [`sets_layer`](crate::Request::sets_layer) in between.
    pub fn layer_location(&self) -> Option<u8> {
        self.moved_outputs.last().copied().flatten()
    }
}

impl Stage {
    /// Every stage, in pipeline order.
    pub const ALL: [Self; 6] =
        [Self::Vertex, Self::TessControl, Self::TessEval, Self::Geometry, Self::Fragment, Self::Compute];

    /// The name that text formats use, such as `tess_control`.
    pub const fn name(self) -> &'static str {
        ["vertex", "tess_control", "tess_eval", "geometry", "fragment", "compute"][self as usize]
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

bitflags::bitflags! {
    /// A set of stages.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Stages: u8 {
        /// [`Stage::Vertex`].
        const VERTEX = 1 << Stage::Vertex as u8;
        /// [`Stage::TessControl`].
        const TESS_CONTROL = 1 << Stage::TessControl as u8;
        /// [`Stage::TessEval`].
        const TESS_EVAL = 1 << Stage::TessEval as u8;
        /// [`Stage::Geometry`].
        const GEOMETRY = 1 << Stage::Geometry as u8;
        /// [`Stage::Fragment`].
        const FRAGMENT = 1 << Stage::Fragment as u8;
        /// [`Stage::Compute`].
        const COMPUTE = 1 << Stage::Compute as u8;
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        Self::from_bits_retain(1 << stage as u8)
    }
}
