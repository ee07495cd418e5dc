//! All that stands before the functions. Each global is declared at its first use.

mod bindings;
mod buffers;
mod constants;
mod descriptors;
mod globals;
mod head;
mod identifiers;
mod io;

pub(crate) use constants::Reads;
pub(crate) use descriptors::sampler_type;
pub(crate) use globals::Globals;
pub(crate) use io::Variable;
