//! A draw, with its vertex data and its targets.

use crate::{Expectation, Format, hex, is_default, is_one, one};

stored! {
    /// A draw from vertex 0 and instance 0, over the whole of its targets, without culling or blending.
    pub struct Draw {
        /// How vertices form primitives.
        pub topology: Topology,
        /// The number of vertices.
        pub vertices: u32,
        /// The number of instances.
        #[serde(default = "one")]
        pub instances: u32,
        /// Vertices in a patch, for [`Topology::Patches`].
        #[serde(default, skip_serializing_if = "is_default")]
        pub patch_size: u32,
        /// The vertex data.
        #[serde(default, skip_serializing_if = "is_default")]
        pub attributes: Vec<Attribute>,
        /// The width and height of every target.
        pub size: [u32; 2],
        /// The layers of every target.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        pub layers: u32,
        /// The colour targets, cleared to zero.
        #[serde(default, skip_serializing_if = "is_default")]
        pub targets: Vec<Target>,
        /// The depth target, cleared to 1.0 and always written.
        #[serde(default, skip_serializing_if = "is_default")]
        pub depth: Option<Depth>,
    }

    /// How vertices form primitives.
    #[derive(Copy, Eq)]
    pub enum Topology {
        /// One vertex each.
        Points,
        /// Two vertices each.
        Lines,
        /// Lines that share a vertex.
        LineStrip,
        /// Three vertices each.
        Triangles,
        /// Triangles that share an edge.
        TriangleStrip,
        /// Four vertices each.
        LinesAdjacency,
        /// Six vertices each.
        TrianglesAdjacency,
        /// [`Draw::patch_size`] vertices each.
        Patches,
    }

    /// The values of one generic attribute.
    pub struct Attribute {
        /// Its number.
        pub location: u32,
        /// The format of an element.
        pub format: Format,
        /// One element for each vertex, tightly packed.
        #[serde(with = "hex::words")]
        pub words: Vec<u32>,
    }

    /// A colour target.
    pub struct Target {
        /// The format of a pixel.
        pub format: Format,
        /// What it must hold at the end.
        #[serde(default, skip_serializing_if = "is_default")]
        pub expect: Vec<Expectation>,
    }

    /// A [`Format::D32Float`] target.
    pub struct Depth {
        /// What it must hold at the end.
        #[serde(default, skip_serializing_if = "is_default")]
        pub expect: Vec<Expectation>,
    }
}

impl Draw {
    /// One instance and one layer, with no attributes and no targets yet.
    pub fn new(topology: Topology, vertices: u32, size: [u32; 2]) -> Self {
        let (attributes, targets) = Default::default();
        Self { topology, vertices, instances: 1, patch_size: 0, attributes, size, layers: 1, targets, depth: None }
    }

    /// The words that a target of this format fills.
    pub fn target_words(&self, format: Format) -> usize {
        format.words([self.size[0], self.size[1], self.layers])
    }
}

impl Attribute {
    /// The values at one location.
    pub fn new(location: u32, format: Format, words: impl Into<Vec<u32>>) -> Self {
        Self { location, format, words: words.into() }
    }
}

impl Target {
    /// A target and what it must hold.
    pub fn new(format: Format, expect: impl Into<Vec<Expectation>>) -> Self {
        Self { format, expect: expect.into() }
    }
}

impl Depth {
    /// A depth target and what it must hold.
    pub fn new(expect: impl Into<Vec<Expectation>>) -> Self {
        Self { expect: expect.into() }
    }
}
