//! Warps on the host's subgroups.

pub(crate) mod ballots;
pub(crate) mod exchange;
pub(crate) mod lane_ids;
pub(crate) mod lane_order;
pub(crate) mod lockstep;
pub(crate) mod predication;
pub(crate) mod shuffles;
pub(crate) mod subgroup;
pub(crate) mod swizzle_add;
mod warp_sync;
pub(crate) mod wide_warps;
