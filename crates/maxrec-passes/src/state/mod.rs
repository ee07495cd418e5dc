//! Applies the pipeline state.

pub(crate) mod apply;
mod constants;
mod defaults;
pub(crate) mod feedback;
mod fragment;
mod inputs;
mod legacy;
mod patch;
pub(crate) mod survey;
mod vertex;
