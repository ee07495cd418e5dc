//! Info collection: one walk over a lowered function finds all that it uses, which becomes the reflection.

mod bindings;
pub(crate) mod collect;
mod collector;
mod floats;
mod io;
mod locations;
mod resources;
