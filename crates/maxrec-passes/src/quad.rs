//! What several passes know of quads.

/// The control operand that keeps a shuffle within its quad.
pub(crate) const QUAD_CONTROL: u32 = 0x1c03;
