//! The fuzz targets. Each takes any bytes, and panics if an invariant is broken.
//!
//! With debug assertions, the IR is verified after each pass. A target gives back the module that it made, if any, for
//! `spirv-val`.

#![allow(clippy::expect_used, clippy::panic, clippy::missing_panics_doc, reason = "a target fails by panicking")]

mod choices;
mod guest;
mod host;
mod mutation;
mod oracle;
mod parsers;
mod seeds;
mod well_formed;

use maxrec::Snapshot;

use crate::choices::Choices;
pub use crate::mutation::Mutator;
pub use crate::oracle::Made;
pub use crate::parsers::{assembly, containers, stored};
pub use crate::seeds::{programs_in, seeds};

/// The bytes at the start of an input that choose all but the code.
const SETTINGS_BYTES: usize = 192;

/// A function that fuzzers call.
pub type Target = fn(&[u8]) -> Made;

/// Each target, by its name.
pub const TARGETS: [(&str, Target); 6] = [
    ("assembly", assembly),
    ("c_interface", c_interface),
    ("containers", containers),
    ("instructions", instructions),
    ("stored", stored),
    ("translate", translate),
];

fn split(bytes: &[u8]) -> (Choices<'_>, &[u8]) {
    let (settings, rest) = bytes.split_at(SETTINGS_BYTES.min(bytes.len()));
    (Choices::new(settings), rest)
}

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
