//! Applies the pipeline state.

pub(crate) mod apply;
mod constants;
mod feedback;
mod fragment;
mod inputs;
mod survey;
mod vertex;
