//! Scheduling words: every fourth word, from the first after the header, is not an instruction.
//!
//! Addresses count bytes from that first word.

/// The bytes of a scheduling word and its three instructions.
pub const BUNDLE_BYTES: u32 = 32;

/// A scheduling word that asks nothing of its three instructions.
pub const NEUTRAL: u64 = 0x7e0 | 0x7e0 << 21 | 0x7e0 << 42;

/// Whether the word at `address` is a scheduling word.
#[inline]
pub const fn is_scheduling_word(address: u32) -> bool {
    address.is_multiple_of(BUNDLE_BYTES)
}

/// The instruction that a branch to `address` reaches.
#[inline]
pub const fn instruction_at(address: u32) -> u32 {
    if is_scheduling_word(address) { address + 8 } else { address }
}

/// The instruction after the one at `address`.
#[inline]
pub const fn next_instruction(address: u32) -> u32 {
    instruction_at(address.wrapping_add(8))
}
