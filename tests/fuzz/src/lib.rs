//! The fuzz targets. Each takes any bytes, and panics if an invariant is broken.
//!
//! With debug assertions, the IR is verified after each pass. A target gives back what it has made, for
//! `spirv-val` and glslang.

#![allow(clippy::expect_used, clippy::panic, clippy::missing_panics_doc, reason = "a target fails by panicking")]

mod cache;
mod choices;
mod decompiler;
mod guest;
mod host;
mod made;
mod mutation;
mod oracle;
mod parsers;
mod pipelines;
mod registers;
mod seeds;
mod well_formed;

use maxrec::Snapshot;

pub use crate::cache::cache;
use crate::choices::{Choices, split};
pub use crate::decompiler::decompiler;
pub use crate::made::{Made, Output};
pub use crate::mutation::{Mutator, changed_seed};
pub use crate::parsers::{assembly, containers, stored};
pub use crate::pipelines::pipelines;
pub use crate::registers::registers;
pub use crate::seeds::seeds;

/// A function that fuzzers call.
pub type Target = fn(&[u8]) -> Made;

/// Each target, by its name.
pub const TARGETS: [(&str, Target); 10] = [
    ("assembly", assembly),
    ("c_interface", c_interface),
    ("cache", cache),
    ("containers", containers),
    ("decompiler", decompiler),
    ("instructions", instructions),
    ("pipelines", pipelines),
    ("registers", registers),
    ("stored", stored),
    ("translate", translate),
];

/// Any code and header, with any request, answers and profile.
pub fn translate(bytes: &[u8]) -> Made {
    let (mut choices, code) = split(bytes);
    let (request, profile) = (host::request(&mut choices), host::profile(&mut choices));
    oracle::translate(&request, &guest::Random::new(Snapshot::new(code), &mut choices), profile, &mut choices)
}

/// As [`translate`], for a program of instructions from the table.
pub fn instructions(bytes: &[u8]) -> Made {
    let (mut choices, code) = split(bytes);
    let (mut request, profile) = (host::request(&mut choices), host::profile(&mut choices));
    request.address = 0;
    let code = well_formed::program(&request, &mut Choices::new(code));
    oracle::translate(&request, &guest::Random::new(Snapshot::new(code), &mut choices), profile, &mut choices)
}

/// Any code through the C interface, with any words in its structs and its callbacks' answers.
pub fn c_interface(bytes: &[u8]) -> Made {
    let (mut choices, code) = split(bytes);
    let record = maxrec_capi::fuzzing::translate(code, &mut || choices.word())?;
    oracle::replay(&record)
}
