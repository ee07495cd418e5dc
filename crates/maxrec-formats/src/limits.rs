//! What bounds the memory that a file can take.

/// The size of the largest file that is read, and of all the programs in one. A cache may be of any size.
pub const MAX_FILE_BYTES: usize = 64 << 20;
