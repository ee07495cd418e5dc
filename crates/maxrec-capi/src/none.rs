//! How C says `None`.

/// An optional number that is absent.
pub const MAXREC_NONE: u32 = 0xffff_ffff;
