//! The open constructs.

use maxrec_ir::{Op, Value};

use crate::module::Id;

/// The block that an edge leaves, and the place in the body where a cast for a phi can go.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub(crate) block: Id,
    pub(crate) end: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub(crate) op: Op,
    pub(crate) merge: Id,
    /// A loop's head, or the label of a switch's next arm.
    pub(crate) head: Id,
    pub(crate) continue_target: Id,
    /// For an `if` that has had no `else`: the edge that skips it, and the word that names its target.
    pub(crate) skip: Option<(Edge, usize)>,
    pub(crate) exits: Vec<Edge>,
    pub(crate) continues: Vec<Edge>,
    /// The phis of a loop's head, each with the word that will name its value from the continue block.
    pub(crate) phis: Vec<(Value, usize)>,
    pub(crate) casts_before: usize,
    pub(crate) innermost_breakable: usize,
    pub(crate) innermost_loop: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    /// The open constructs, above a frame for the function. Frames past `depth` are kept for their memory.
    pub(crate) frames: Vec<Frame>,
    pub(crate) depth: usize,
    /// The block being written, or 0 after a terminator.
    pub(crate) block: Id,
    /// The edges into the block being written, for its phis.
    pub(crate) merged: Vec<Edge>,
    pub(crate) most_cases: usize,
}
