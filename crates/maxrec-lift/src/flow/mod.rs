//! Control-flow discovery, in two steps. [`Code`] follows the code by address alone, reading each word once, and finds
//! where runs of instructions start. [`Graph`] then walks those runs with the control stack, and has a node for each
//! run and stack, which resolves the pops and inlines the calls.

mod code;
mod control;
mod discover;
mod explore;
mod graph;
mod liveness;
mod runs;
mod stack;
mod table;

pub(crate) use code::Code;
pub(crate) use control::Control;
pub(crate) use discover::discover;
pub(crate) use graph::{Destination, Exit, Graph, Node};
pub use runs::{Edge, Run};
