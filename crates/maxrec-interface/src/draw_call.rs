//! The values of one draw, which an emulated stage cannot take from the host's own draw command.

/// A buffer of vertices or of transform feedback, in the guest's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawBuffer {
    /// Its first byte.
    pub address: u64,
    /// Its length.
    pub bytes: u32,
    /// For vertices: the bytes from one to the next.
    pub stride: u32,
    /// For vertices: the instances that share one. With 0, each vertex of the draw has its own.
    pub divisor: u32,
}

impl DrawBuffer {
    /// A buffer that has no stride yet.
    pub fn new(address: u64, bytes: u32) -> Self {
        Self { address, bytes, ..Self::default() }
    }
}

/// The values of one draw.
///
/// ```
/// let mut draw = maxrec::DrawCall::new(36, 1);
/// draw.base_vertex = 100;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCall {
    /// The vertices or the indices of each instance.
    pub count: u32,
    /// The number of instances.
    pub instances: u32,
    /// The first vertex, or what is added to each index.
    pub base_vertex: u32,
    /// The first instance.
    pub base_instance: u32,
    /// The draw's number within a multi-draw.
    pub draw_index: u32,
    /// The bytes of an index: 1, 2 or 4. With 0, the draw is not indexed.
    pub index_bytes: u32,
    /// The address of the draw's first index.
    pub indices: u64,
    /// The index that starts a new strip, if the state has `primitive_restart`. Only as many bits count as an index has.
    pub restart_index: u32,
    /// The vertices of a patch.
    pub patch_vertices: u32,
    /// The vertex buffers.
    pub vertex_buffers: [DrawBuffer; 32],
    /// The buffers of transform feedback.
    pub feedback_buffers: [DrawBuffer; 4],
    /// The scratch memory that tessellated primitives may take, as their number is not known in advance. Those that do
    /// not fit are dropped. The default is 64 MiB.
    pub tessellation_bytes: u32,
}

impl DrawCall {
    /// A draw that is not indexed, from vertex 0 and instance 0.
    pub fn new(count: u32, instances: u32) -> Self {
        Self {
            count,
            instances,
            base_vertex: 0,
            base_instance: 0,
            draw_index: 0,
            index_bytes: 0,
            indices: 0,
            restart_index: u32::MAX,
            patch_vertices: 3,
            vertex_buffers: Default::default(),
            feedback_buffers: Default::default(),
            tessellation_bytes: 64 << 20,
        }
    }
}

impl Default for DrawCall {
    fn default() -> Self {
        Self::new(0, 1)
    }
}
