//! Tests of the translator, on programs that are written in assembly.
//!
//! Expected values come from what the instructions mean, and never from a translation.

#![cfg(test)]

mod arithmetic;
mod attributes;
mod coverage;
mod errors;
mod fallbacks;
mod faults;
mod flow;
mod handles;
mod info;
mod memory;
mod options;
mod own_cases;
mod pixels;
mod quads;
mod random_words;
mod snapshots;
mod sparse;
mod support;
mod surfaces;
mod textures;
mod warps;
