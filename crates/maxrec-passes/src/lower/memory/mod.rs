//! Loads, stores and atomics.

pub(crate) mod atomic_loops;
pub(crate) mod bounds;
pub(crate) mod constant_rows;
pub(crate) mod elements;
pub(crate) mod float_atomics;
pub(crate) mod shared_size;
pub(crate) mod split_atomics;
pub(crate) mod word_accesses;
pub(crate) mod zero_shared;
