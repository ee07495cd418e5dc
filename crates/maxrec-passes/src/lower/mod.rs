//! Lowering: what SPIR-V or the host lacks is replaced with what they have, by one [fallback] for each thing.

pub(crate) mod driver;
pub(crate) mod expand;
pub(crate) mod fallback;
pub(crate) mod float;
pub(crate) mod lanes;
pub(crate) mod lowering;
pub(crate) mod memory;
pub(crate) mod narrow_integers;
pub(crate) mod ops;
pub(crate) mod stage;
pub(crate) mod texture;
