//! The names that earlier releases used. Each stays for good.

use crate::doubts::Doubts;

impl Doubts {
    #[doc(hidden)]
    #[deprecated(note = "the hardware confirms this meaning, so no value carries the doubt")]
    pub const HALF_OPERAND: Self = Self::from_bits_retain(1 << 9);

    #[doc(hidden)]
    #[deprecated(note = "the hardware confirms this meaning, so no value carries the doubt")]
    pub const SCALE: Self = Self::from_bits_retain(1 << 13);
}
