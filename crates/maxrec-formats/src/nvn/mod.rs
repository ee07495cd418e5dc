//! Programs for NVN, NVIDIA's driver for games.
//!
//! The program blob holds the header, the code and the compiler's constants. The control blob says where they are,
//! and adds the stage and the launch.

mod control;
mod partners;
mod read;
mod replace;

pub(crate) use partners::Partners;
pub(crate) use read::{CONTROL_MAGIC, from_blobs, has_program, has_signature, read};
pub(crate) use replace::{replace, replace_in_file};
