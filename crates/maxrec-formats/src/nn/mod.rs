//! The shader files of Nintendo's libraries.

pub(crate) mod bfsha;
mod binary;
pub(crate) mod bnsh;
mod reader;
mod replace;

pub(crate) use reader::Reader;
pub(crate) use replace::replace;
