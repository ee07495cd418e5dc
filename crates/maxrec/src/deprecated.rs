//! The names that earlier releases used. Each stays for good.

#![allow(deprecated, reason = "it exports them again")]

#[doc(hidden)]
pub use maxrec_interface::{DepthPromise, Faults};
