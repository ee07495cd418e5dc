//! Differential testing: seeded random programs, run on the interpreter and through the translator.
//!
//! [`Program::generate`] draws a program from the instruction table, and [`Program::generate_nvidia`] one in the style
//! of NVIDIA's compiler. [`check`] compares its runs, and [`shrink`] makes one that fails small.
//! `docs/testing.md` says what is compared.

mod compare;
mod flow;
mod forms;
mod generate;
mod generator;
mod geometry;
mod instruction;
mod memory;
mod nvidia;
mod program;
mod shrink;
mod values;

pub use compare::{Cause, Failure, Tally, check};
pub use forms::Coverage;
pub use geometry::{compare_emulation, geometry_pipeline};
pub use program::Program;
pub use shrink::shrink;
