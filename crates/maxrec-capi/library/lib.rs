//! The C interface under the name `maxrec`. A DLL holds its own name, so it cannot be renamed after it is linked.

pub use maxrec_capi::*;
