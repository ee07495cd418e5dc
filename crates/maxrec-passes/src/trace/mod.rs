//! Resource tracing: pointers and handles are followed back to the words of constant memory that they come from.
//! A renderer reads those words before each draw, and binds what they name. What cannot be followed is looked up as the
//! program runs.

mod bases;
pub(crate) mod bindless;
mod buffer;
mod declare;
mod descriptor;
mod handle;
mod index;
mod origins;
mod pointer;
pub(crate) mod resources;
mod spill;
mod untraced;
pub(crate) mod walk;
