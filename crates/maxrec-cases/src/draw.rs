//! A draw, with its vertex data and its targets.

use maxrec_interface::{Attributes, Layout, PrimitiveTopology};

use crate::stored::{is_default, is_one, one, stored};
use crate::{Expectation, Format, hex};

stored! {
    /// A draw over the whole of its targets, without culling. It blends only to multiply the two of a dual source.
    pub struct Draw {
        /// How vertices form primitives.
        pub topology: Topology,
        /// The number of vertices.
        pub vertices: u32,
        /// The number of instances.
        #[serde(default = "one")]
        pub instances: u32,
        /// The number of the first vertex.
        #[serde(default, skip_serializing_if = "is_default")]
        pub first_vertex: u32,
        /// The number of the first instance.
        #[serde(default, skip_serializing_if = "is_default")]
        pub first_instance: u32,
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
        /// The colour targets.
        #[serde(default, skip_serializing_if = "is_default")]
        pub targets: Vec<Target>,
        /// The depth target, cleared to 1.0 and always written.
        #[serde(default, skip_serializing_if = "is_default")]
        pub depth: Option<Depth>,
        /// The address of each buffer of transform feedback.
        #[serde(with = "hex::words", default, skip_serializing_if = "is_default")]
        pub feedback: Vec<u64>,
        /// Where in the vertex program's code its first half starts, if it has two.
        #[serde(default, skip_serializing_if = "is_default")]
        pub vertex_a: Option<u32>,
        /// The draw is indirect, so the words in which this layout has the draw's parameters are not filled.
        #[serde(default, skip_serializing_if = "is_default")]
        pub indirect: Option<Layout>,
        /// What a passthrough geometry program passes on, if not everything.
        #[serde(default, skip_serializing_if = "is_default")]
        pub passed_through: Option<Attributes>,
        /// Each stage is told the inputs of the one after it, and not the outputs of the one before.
        #[serde(default, skip_serializing_if = "is_default")]
        pub links_backwards: bool,
        /// The indices, if it is indexed. `vertices` then counts these, and `first_vertex` is added to each.
        #[serde(default, skip_serializing_if = "is_default")]
        pub indices: Option<Indices>,
        /// The draws that follow this one, with the same state and buffers.
        #[serde(default, skip_serializing_if = "is_default")]
        pub then: Vec<DrawRange>,
    }

    /// An index buffer. With the state's `primitive_restart`, an index of all ones starts a new strip.
    pub struct Indices {
        /// The size of an index: 2 or 4.
        pub bytes: u32,
        /// The indices, tightly packed.
        #[serde(with = "hex::words")]
        pub words: Vec<u32>,
    }

    /// The part of the buffers that one draw takes.
    #[derive(Copy)]
    pub struct DrawRange {
        /// The number of vertices or indices.
        pub vertices: u32,
        /// The number of instances.
        #[serde(default = "one")]
        pub instances: u32,
        /// The number of the first vertex, or what is added to each index.
        #[serde(default, skip_serializing_if = "is_default")]
        pub first_vertex: u32,
        /// The number of the first instance.
        #[serde(default, skip_serializing_if = "is_default")]
        pub first_instance: u32,
        /// The position of the first index.
        #[serde(default, skip_serializing_if = "is_default")]
        pub first_index: u32,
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
        /// Triangles that share the first vertex.
        TriangleFan,
        /// Lines with adjacency that share three vertices.
        LineStripAdjacency,
        /// A strip of triangles, with an adjacent vertex after each of its own.
        TriangleStripAdjacency,
        /// A closed strip of lines. Only emulation draws this and the next three.
        LineLoop,
        /// Four vertices each.
        Quads,
        /// Quads that share an edge.
        QuadStrip,
        /// One convex polygon.
        Polygon,
    }

    /// The values of one generic attribute.
    pub struct Attribute {
        /// Its number.
        pub location: u32,
        /// The format of an element.
        pub format: Format,
        /// Its integers are read as floats.
        #[serde(default, skip_serializing_if = "is_default")]
        pub scaled: bool,
        /// It has an element for each instance, and not for each vertex.
        #[serde(default, skip_serializing_if = "is_default")]
        pub per_instance: bool,
        /// One element for each vertex from vertex 0 on, tightly packed.
        #[serde(with = "hex::words")]
        pub words: Vec<u32>,
    }

    /// A colour target.
    pub struct Target {
        /// The format of a pixel.
        pub format: Format,
        /// The bits of the four floats or integers to which it is cleared, or none for zeros.
        #[serde(with = "hex::words", default, skip_serializing_if = "is_default")]
        pub clear: Vec<u32>,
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
        Self {
            topology,
            vertices,
            instances: 1,
            first_vertex: 0,
            first_instance: 0,
            patch_size: 0,
            attributes: Vec::new(),
            size,
            layers: 1,
            targets: Vec::new(),
            depth: None,
            feedback: Vec::new(),
            vertex_a: None,
            indirect: None,
            passed_through: None,
            links_backwards: false,
            indices: None,
            then: Vec::new(),
        }
    }

    /// This draw's range, then those of the draws that follow.
    pub fn ranges(&self) -> impl Iterator<Item = DrawRange> {
        let Self { vertices, instances, first_vertex, first_instance, .. } = *self;
        [DrawRange { vertices, instances, first_vertex, first_instance, first_index: 0 }]
            .into_iter()
            .chain(self.then.iter().copied())
    }

    /// The words that a target of this format fills.
    pub fn target_words(&self, format: Format) -> usize {
        format.words([self.size[0], self.size[1], self.layers])
    }
}

impl DrawRange {
    /// One instance of so many vertices, from the start.
    pub fn new(vertices: u32) -> Self {
        Self { vertices, instances: 1, first_vertex: 0, first_instance: 0, first_index: 0 }
    }
}

impl Indices {
    /// Packs indices of 2 or 4 bytes.
    pub fn new(bytes: u32, indices: &[u32]) -> Self {
        let pack = |pair: &[u32]| pair[0] & 0xffff | pair.get(1).map_or(0, |second| second << 16);
        Self { bytes, words: if bytes == 2 { indices.chunks(2).map(pack).collect() } else { indices.into() } }
    }

    /// Each index. One of all ones is `u32::MAX`, whatever its size.
    pub fn values(&self) -> Vec<u32> {
        let widen = |half: u32| if half == 0xffff { u32::MAX } else { half };
        match self.bytes {
            2 => self.words.iter().flat_map(|word| [word & 0xffff, word >> 16].map(widen)).collect(),
            _ => self.words.clone(),
        }
    }
}

impl From<Topology> for PrimitiveTopology {
    fn from(topology: Topology) -> Self {
        macro_rules! same {
            ($($name:ident)*) => { match topology { $(Topology::$name => Self::$name,)* } };
        }
        same!(Points Lines LineStrip Triangles TriangleStrip LinesAdjacency TrianglesAdjacency Patches TriangleFan
            LineStripAdjacency TriangleStripAdjacency LineLoop Quads QuadStrip Polygon)
    }
}

impl Attribute {
    /// The values at one location.
    pub fn new(location: u32, format: Format, words: impl Into<Vec<u32>>) -> Self {
        Self { location, format, scaled: false, per_instance: false, words: words.into() }
    }
}

impl Target {
    /// A target and what it must hold.
    pub fn new(format: Format, expect: impl Into<Vec<Expectation>>) -> Self {
        Self { format, clear: Vec::new(), expect: expect.into() }
    }
}

impl Depth {
    /// A depth target and what it must hold.
    pub fn new(expect: impl Into<Vec<Expectation>>) -> Self {
        Self { expect: expect.into() }
    }
}
