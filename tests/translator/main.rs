//! Tests of the translator, on programs that are written in assembly.
//!
//! Expected values come from what the instructions mean, and never from a translation.

#![cfg(test)]

mod arithmetic;
mod attributes;
mod bindings;
mod cost;
mod coverage;
mod decompiler;
mod defined;
mod emulation;
mod errors;
mod fallbacks;
mod faults;
mod flow;
mod fragment_state;
mod fuzzed;
mod games;
mod handles;
mod hardware;
mod info;
mod linking;
mod memory;
mod options;
mod own_cases;
mod pipeline;
mod pipelines;
mod pixels;
mod pointers;
mod quads;
mod random_words;
mod record_fields;
mod records;
mod relaxed;
mod reports;
mod scaling;
mod shared_records;
mod simplified;
mod snapshots;
mod sparse;
mod stored;
mod support;
mod surfaces;
mod textures;
mod vertex_state;
mod warps;
