//! Where a module's descriptors and parameters go.

use crate::Binding;

data! {
    /// Where a module's descriptors and parameters go.
    ///
    /// Bindings count up from `set` and `first`, through the classes in the order of the fields. A class that has a
    /// place of its own starts there, and those after it count on from its end.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Bindings {
        /// The descriptor set of the constant buffers.
        pub set: u32,
        /// The first binding.
        pub first: u32,
        /// The constant buffer in slot `n` has binding `first + n`, and the next class starts after the last slot.
        pub by_slot: bool,
        /// Where storage buffers start.
        pub storage_buffers: Option<Binding>,
        /// Where uniform texel buffers start.
        pub texel_buffers: Option<Binding>,
        /// Where storage texel buffers start.
        pub storage_texel_buffers: Option<Binding>,
        /// Where the other textures start.
        pub textures: Option<Binding>,
        /// Where the other images start.
        pub images: Option<Binding>,
        /// Where the samplers that are bound apart from their textures start.
        pub samplers: Option<Binding>,
        /// Where the library's own buffers start: the parameters, the page table, the descriptor table, then
        /// those that passes have asked for.
        pub own_buffers: Option<Binding>,
        /// From this set on, each array of textures or images has a set to itself, at binding 0.
        pub array_sets: Option<u32>,
        /// The offset in bytes of the first push constant, a multiple of 4.
        pub first_push_constant: u32,
        /// What is added to a parameter's number to give its `SpecId`.
        pub first_specialization: u32,
    }
}
