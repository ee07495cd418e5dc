//! Floats that the host computes otherwise than Maxwell, or lacks.

pub(crate) mod denormal_mode;
mod directed;
pub(crate) mod double;
pub(crate) mod exact;
pub(crate) mod flushing;
pub(crate) mod half;
pub(crate) mod int64;
pub(crate) mod nearest;
pub(crate) mod rounding;
pub(crate) mod saturating;
pub(crate) mod soft_float;
pub(crate) mod software;
