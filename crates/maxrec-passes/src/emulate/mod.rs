//! Runs the stages before the rasterizer as compute. [`maxrec_interface::emulation`] has what the modules agree on.

mod assembly;
mod capture;
mod draw;
mod fetch;
pub(crate) mod helper;
mod kernel;
pub(crate) mod pass_through;
mod primitives;
pub(crate) mod program;
mod tessellator;
