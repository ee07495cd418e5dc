//! Applies the pipeline state.

pub(crate) mod apply;
mod constants;
mod defaults;
mod feedback;
mod fragment;
mod inputs;
mod patch;
mod survey;
mod vertex;
