//! What the writer keeps track of as it goes.

pub(crate) mod flow;
pub(crate) mod values;
pub(crate) mod variables;
