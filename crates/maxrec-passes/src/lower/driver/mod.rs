//! What a driver gets wrong, and what naga misreads.

pub(crate) mod bit_fields;
pub(crate) mod clamp;
pub(crate) mod constant_bounds;
pub(crate) mod double_rounding;
pub(crate) mod exp_log_nans;
pub(crate) mod front_facing;
pub(crate) mod gather_rounding;
pub(crate) mod literal_halves;
pub(crate) mod loop_exits;
pub(crate) mod naga;
pub(crate) mod vector_index;
pub(crate) mod wgsl;
