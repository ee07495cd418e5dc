//! Fields of the hardware's structures.

/// The bits from `high` down to `low` of some words, as NVIDIA's headers count them. They lie in one word.
pub(crate) const fn bits(words: &[u32], high: usize, low: usize) -> u32 {
    words[low / 32] >> (low % 32) & u32::MAX >> (31 - (high - low))
}

pub(crate) const fn address(high: u32, low: u32) -> u64 {
    (high as u64) << 32 | low as u64
}
