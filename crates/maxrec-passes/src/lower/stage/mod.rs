//! What concerns single stages and their built-ins.

pub(crate) mod clip_distances;
pub(crate) mod deferred_discard;
pub(crate) mod demote;
pub(crate) mod draw_parameters;
pub(crate) mod helper_lanes;
pub(crate) mod layer;
pub(crate) mod patch;
pub(crate) mod vertices;
pub(crate) mod viewport_mask;
