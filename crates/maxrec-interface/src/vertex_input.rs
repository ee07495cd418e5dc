//! How a draw's vertices lie in memory and form primitives.

data! {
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

    /// How a draw's vertices form primitives. Each has the hardware's number.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub enum PrimitiveTopology {
        /// One vertex each.
        Points,
        /// Two vertices each.
        Lines,
        /// A strip of lines whose last vertex leads back to its first.
        LineLoop,
        /// Lines that share a vertex.
        LineStrip,
        /// Three vertices each.
        #[default]
        Triangles,
        /// Triangles that share an edge.
        TriangleStrip,
        /// Triangles that share the first vertex.
        TriangleFan,
        /// Four vertices each, which make two triangles.
        Quads,
        /// Quads that share an edge.
        QuadStrip,
        /// One convex polygon.
        Polygon,
        /// Four vertices each.
        LinesAdjacency,
        /// Lines that share three vertices.
        LineStripAdjacency,
        /// Six vertices each.
        TrianglesAdjacency,
        /// A strip of triangles, with an adjacent vertex after each of its own.
        TriangleStripAdjacency,
        /// Patches, for tessellation.
        Patches,
    }

    /// What the bits of a vertex attribute's component stand for.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub enum VertexNumber {
        /// A float of 32, 16, 11 or 10 bits.
        #[default]
        Float,
        /// A fraction from -1 to 1.
        Snorm,
        /// A fraction from 0 to 1.
        Unorm,
        /// A signed integer.
        Signed,
        /// An unsigned integer.
        Unsigned,
        /// A signed integer that is read as a float.
        SignedScaled,
        /// An unsigned integer that is read as a float.
        UnsignedScaled,
    }

    /// Where a vertex attribute lies, and its format.
    #[doc(alias = "VkVertexInputAttributeDescription")]
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
    #[non_exhaustive]
    pub struct VertexAttribute {
        /// The generic attribute that it feeds.
        pub location: u32,
        /// The vertex buffer, below 32.
        pub buffer: u32,
        /// Bytes from the start of the vertex.
        pub offset: u32,
        /// The bits of each component, from the lowest bit of its first byte on. An absent one has 0.
        pub bits: [u8; 4],
        /// What the bits stand for.
        pub number: VertexNumber,
        /// The first and the third component change places.
        #[doc(alias = "BGRA")]
        pub swaps_red_and_blue: bool,
    }
}

impl VertexAttribute {
    /// An attribute at the start of each vertex of a buffer.
    pub fn new(location: u32, buffer: u32, bits: [u8; 4], number: VertexNumber) -> Self {
        Self { location, buffer, bits, number, ..Self::default() }
    }
}

impl PrimitiveTopology {
    /// Every topology, in the order of its number.
    pub const ALL: &[Self] = {
        use PrimitiveTopology::*;
        &[
            Points,
            Lines,
            LineLoop,
            LineStrip,
            Triangles,
            TriangleStrip,
            TriangleFan,
            Quads,
            QuadStrip,
            Polygon,
            LinesAdjacency,
            LineStripAdjacency,
            TrianglesAdjacency,
            TriangleStripAdjacency,
            Patches,
        ]
    };

    /// The primitives that a geometry program gets from it. For patches the tessellator decides that.
    pub const fn input_topology(self) -> InputTopology {
        match self {
            Self::Points => InputTopology::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => InputTopology::Lines,
            Self::LinesAdjacency | Self::LineStripAdjacency => InputTopology::LinesAdjacency,
            Self::TrianglesAdjacency | Self::TriangleStripAdjacency => InputTopology::TrianglesAdjacency,
            Self::Triangles
            | Self::TriangleStrip
            | Self::TriangleFan
            | Self::Quads
            | Self::QuadStrip
            | Self::Polygon
            | Self::Patches => InputTopology::Triangles,
        }
    }

    /// The vertices that give the first primitives, those that give the next, and how many primitives each step gives.
    /// A patch has the draw's own number. A loop has one more line.
    #[doc(hidden)]
    pub const fn steps(self) -> [u32; 3] {
        match self {
            Self::Points | Self::Patches => [1, 1, 1],
            Self::Lines => [2, 2, 1],
            Self::LineLoop | Self::LineStrip => [2, 1, 1],
            Self::Triangles => [3, 3, 1],
            Self::TriangleStrip | Self::TriangleFan | Self::Polygon => [3, 1, 1],
            Self::Quads => [4, 4, 2],
            Self::QuadStrip => [4, 2, 2],
            Self::LinesAdjacency => [4, 4, 1],
            Self::LineStripAdjacency => [4, 1, 1],
            Self::TrianglesAdjacency => [6, 6, 1],
            Self::TriangleStripAdjacency => [6, 2, 1],
        }
    }
}

impl InputTopology {
    /// What is drawn of such a primitive.
    pub const fn without_adjacency(self) -> Self {
        match self {
            Self::Points => Self::Points,
            Self::Lines | Self::LinesAdjacency => Self::Lines,
            Self::Triangles | Self::TrianglesAdjacency => Self::Triangles,
        }
    }

    /// Vertices in one primitive.
    pub const fn vertices(self) -> u32 {
        [1, 2, 4, 3, 6][self as usize]
    }
}
