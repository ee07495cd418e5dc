//! What the modules of an emulated pipeline agree on, with each other and with the code that binds them.
//!
//! The stages before the rasterizer run as compute, one dispatch each. Each writes *records* into one scratch buffer: a
//! tag, then the words of its outputs by rising address. `docs/emulation.md` has the steps.

use crate::{Attributes, InputTopology, PrimitiveTopology, STREAMS, Stage, Tessellation};

/// The invocations of a workgroup, and the workgroups in a row of a dispatch that needs several rows.
pub const GROUP: u32 = 64;
/// See [`GROUP`].
pub const ROW: u32 = 1024;
/// The words before the records of a geometry invocation: their number, that of its input primitive, and each stream's
/// count of primitives.
pub const INVOCATION_HEADER: u32 = 2 + STREAMS;
/// The words before the sums of [`Role::CountCaptures`]: each buffer's counter, then each stream's primitives that fit.
pub const CAPTURE_HEADER: u32 = 2 * STREAMS;

data! {
    /// What a module does in an emulated pipeline.
    #[derive(Copy)]
    pub enum Role {
        /// The guest's program, as compute.
        Program,
        /// Finds the strips between restart indices, and counts their primitives.
        FindStrips,
        /// Counts the primitives of each patch.
        CountTessellation,
        /// Finds each primitive's place in transform feedback, and moves the counters on.
        CountCaptures,
        /// Writes transform feedback.
        Capture,
        /// The vertex stage that draws the records.
        Draw,
        /// The guest's fragment program, after that.
        Fragment,
        /// The guest's program in its own stage, which also does the work of a geometry program.
        Absorb(PassThrough),
    }

    /// Where a geometry program that passes its primitive on takes the layer and the viewport from, if it sets them.
    #[derive(Copy, Default)]
    pub struct PassThrough(pub [Option<Selector>; 2]);

    /// The number of a layer or a viewport.
    #[derive(Copy)]
    pub enum Selector {
        /// The first vertex's attribute at this address.
        Attribute(u32),
        /// This number.
        Literal(u32),
    }

    /// The records that a stage has written, and the primitives that they make.
    #[derive(Copy, Default)]
    pub struct Records {
        /// The stage.
        pub stage: Stage,
        /// The draw's topology.
        pub topology: PrimitiveTopology,
        /// An index may start a new strip.
        pub restarts: bool,
        /// A primitive's last vertex is the provoking one.
        pub last_provokes: bool,
        /// The primitives.
        pub kind: InputTopology,
        /// What each vertex has.
        pub outputs: Attributes,
        /// What each patch has.
        pub patch_outputs: Attributes,
        /// The vertices of a patch, or the most of a geometry invocation.
        pub vertices: u32,
        /// The geometry invocations for each primitive.
        pub invocations: u32,
        /// The geometry program does nothing but this.
        pub passes_through: Option<PassThrough>,
    }

    /// A module's part in an emulated pipeline. A request has the records that it reads, and a reflection those that
    /// the next step does.
    #[derive(Copy)]
    pub struct Emulation {
        /// What it does.
        pub role: Role,
        /// The records.
        pub records: Records,
    }
}

impl Role {
    /// Whether its module holds the guest's program.
    pub const fn has_program(self) -> bool {
        matches!(self, Self::Program | Self::Fragment | Self::Absorb(_))
    }
}

impl Records {
    /// The words of a vertex's record.
    pub fn vertex_words(&self) -> u32 {
        1 + self.outputs.count_below(u32::MAX)
    }

    /// The words before a patch's vertices: its number, then its own outputs.
    pub fn patch_header(&self) -> u32 {
        1 + self.patch_outputs.count_below(u32::MAX)
    }

    /// The words that one invocation writes, or one patch.
    pub fn item_words(&self) -> u32 {
        let vertices = self.vertices.wrapping_mul(self.vertex_words());
        match self.stage {
            Stage::TessControl => vertices.wrapping_add(self.patch_header()),
            Stage::Geometry => vertices.wrapping_add(INVOCATION_HEADER),
            Stage::Vertex | Stage::TessEval | Stage::Fragment | Stage::Compute => self.vertex_words(),
        }
    }

    /// The most primitives of a geometry invocation.
    pub fn most_primitives(&self) -> u32 {
        self.vertices.saturating_sub(self.kind.vertices() - 1)
    }

    /// The address of a free generic vector, in which the fragment stage gets the primitive's number, the layer and the
    /// viewport. The legacy varyings take the free ones before it.
    pub fn system_values(&self) -> Option<u32> {
        use crate::attribute::{GENERIC, LOCATIONS, MOVED};
        let legacy = MOVED.iter().filter(|&&address| (self.outputs & Attributes::LEGACY).vector(address) != 0).count();
        let mut free = (0..LOCATIONS).filter(|location| self.outputs.locations() >> location & 1 == 0);
        free.nth(legacy).map(|location| GENERIC + 16 * location)
    }
}

impl Tessellation {
    /// Whether it makes lines or points, which Metal cannot.
    #[doc(hidden)]
    pub fn is_not_triangles(self) -> bool {
        self.topology() != InputTopology::Triangles
    }
}

/// A word of the table that each step gets. Places in the scratch buffer count words.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the first are fields of `DrawCall`")]
pub enum Word {
    Count,
    Instances,
    BaseVertex,
    BaseInstance,
    DrawIndex,
    IndexBytes,
    RestartIndex,
    PatchVertices,
    /// Bytes from the start of the bound indices.
    IndexOffset,
    /// The invocations that have work, or the workgroups if each takes a patch.
    Items,
    /// The most primitives that one instance can make.
    PrimitivesPerInstance,
    /// The records that the step reads, and those that it writes.
    Input,
    Output,
    /// What [`Role::FindStrips`] writes: the number of strips, then three lists of `Count + 2` words.
    Strips,
    /// What [`Role::CountTessellation`] writes: the primitives before each patch, then all.
    PatchSums,
    /// The most patches, and the tessellated primitives for which there is room.
    Patches,
    TessellatedPrimitives,
    /// The invocations of the geometry program.
    Invocations,
    /// What [`Role::CountCaptures`] writes: its header, then for each stream the primitives before each invocation.
    Captures,
    /// From here on, [`BUFFER_WORDS`] for each buffer of transform feedback, and then for each vertex buffer.
    Buffers,
}

/// A buffer's offset from the start of what is bound, its bytes, its stride and its divisor.
pub const BUFFER_WORDS: u32 = 4;

/// The library's own storage buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnBuffer {
    /// The table of [`Word`]s.
    Table,
    /// The scratch buffer, which also holds shared memory that the host has no room for.
    Scratch,
    /// The draw's indices.
    Indices,
    /// The bytes that each buffer of transform feedback holds so far.
    Counters,
    /// One of the draw's buffers, in the order of [`Word::Buffers`].
    Draw(u32),
}

impl OwnBuffer {
    /// The passes of callers have the numbers below.
    const FIRST: u32 = 1 << 31;
    const FIXED: [Self; 4] = [Self::Table, Self::Scratch, Self::Indices, Self::Counters];

    /// The draw's buffer for a vertex buffer.
    pub const fn vertices(buffer: u32) -> Self {
        Self::Draw(STREAMS + buffer)
    }

    /// Its [`StorageBuffer::own`](crate::StorageBuffer::own).
    pub fn number(self) -> u32 {
        let further = if let Self::Draw(buffer) = self { buffer } else { 0 };
        Self::FIRST + Self::FIXED.iter().take_while(|&&fixed| fixed != self).count() as u32 + further
    }

    /// The inverse of [`number`](Self::number).
    pub fn from_number(number: u32) -> Option<Self> {
        let index = number.checked_sub(Self::FIRST)?;
        Some(Self::FIXED.get(index as usize).copied().unwrap_or_else(|| Self::Draw(index - Self::FIXED.len() as u32)))
    }
}
