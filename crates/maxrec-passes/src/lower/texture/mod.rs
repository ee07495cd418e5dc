//! Textures and images.

pub(crate) mod descriptor_arrays;
pub(crate) mod far_offsets;
pub(crate) mod image_formats;
pub(crate) mod lod_clamp;
pub(crate) mod one_row;
pub(crate) mod operands;
pub(crate) mod promote_1d;
pub(crate) mod quad_gradients;
pub(crate) mod queries;
pub(crate) mod rectangles;
pub(crate) mod residency;
pub(crate) mod scale;
pub(crate) mod snorm_buffers;
