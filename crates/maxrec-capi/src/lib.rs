//! maxrec for C and C++. `cargo xtask header` writes `include/maxrec.h` from this crate.
//!
//! A field without a comment has that of the field that it mirrors, which the header repeats.
//!
//! # Safety
//!
//! Every function relies on the *pointer rule*: a pointer is null, or is aligned and valid for the call. One to a
//! struct that starts with `size` is valid for that many bytes, and one to text for its length or up to its NUL.

#![allow(unsafe_code, reason = "this is the C interface")]
#![allow(missing_docs, reason = "mirrored fields take their comments from maxrec-interface")]
#![allow(clippy::missing_safety_doc, reason = "all functions share the rule above")]

mod cache;
mod command;
mod convert;
mod decompile;
mod descriptors;
mod engine;
mod error;
/// cbindgen:ignore
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod growable;
mod guest;
mod host;
mod layout;
mod none;
mod pipeline;
mod profile;
mod programs;
mod record;
mod reflection;
mod request;
mod resource;
mod resources;
mod state;
mod tables;
mod text;
mod translator;
mod values;

pub use {
    cache::*, command::*, decompile::*, descriptors::*, engine::*, error::*, guest::*, host::*, layout::*, none::*,
    pipeline::*, profile::*, programs::*, record::*, reflection::*, request::*, resource::*, resources::*, state::*,
    tables::*, text::*, translator::*, values::*,
};
