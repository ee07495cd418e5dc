//! The modifiers of integer and float operations.

use super::{Immediate, Rounding, Syntax, wrapper};

/// A run of bits within a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(u32);
wrapper!(Field, Syntax::Hexadecimal);

impl Field {
    /// `count` bits from bit `low` up, cut to at least one and to those that the word has.
    #[inline]
    pub const fn new(low: u32, count: u32) -> Self {
        let low = if low < 32 { low } else { 31 };
        let count = if count > 32 - low {
            32 - low
        } else if count == 0 {
            1
        } else {
            count
        };
        Self(count << 8 | low)
    }

    /// The lowest bit's place.
    #[inline]
    pub const fn low(self) -> u32 {
        self.0 & 31
    }

    /// The number of bits.
    #[inline]
    pub const fn count(self) -> u32 {
        self.0 >> 8
    }

    /// The bits, in place.
    pub const fn mask(self) -> u32 {
        !u32::MAX.unbounded_shl(self.count()) << self.low()
    }
}

/// The modifiers of a float operation: the treatment of denormals, a rounding direction, and relations to test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode(u32);
wrapper!(
    FloatMode,
    Syntax::Names(&[
        ("down", 3, 1),
        ("up", 3, 2),
        ("zero", 3, 3),
        ("flush", 12, 4),
        ("loose", 12, 8),
        ("less", 16, 16),
        ("equal", 32, 32),
        ("greater", 64, 64),
        ("unordered", 128, 128),
    ])
);

impl FloatMode {
    /// Denormals are kept.
    pub const KEEP: Self = Self(0);
    /// Denormal operands and results become zeros of the same sign.
    pub const FLUSH: Self = Self(4);
    /// Denormals cannot arise, or make no difference.
    pub const LOOSE: Self = Self(8);
    /// The relation `a < b`.
    pub const LESS: u32 = 1;
    /// The relation `a == b`.
    pub const EQUAL: u32 = 2;
    /// The relation `a > b`.
    pub const GREATER: u32 = 4;
    /// The relation of a NaN to anything.
    pub const UNORDERED: u32 = 8;

    /// [`FLUSH`](Self::FLUSH) or [`KEEP`](Self::KEEP).
    #[inline]
    pub const fn flush_if(flush: bool) -> Self {
        Self((flush as u32) << 2)
    }

    /// [`Immediate::encode`], in a constant.
    #[doc(hidden)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Only the treatment of denormals.
    #[inline]
    pub const fn denormals(self) -> Self {
        Self(self.0 & 12)
    }

    /// This mode with the treatment of denormals of `other`.
    pub const fn with_denormals(self, other: Self) -> Self {
        Self(self.0 & !12 | other.0 & 12)
    }

    /// This mode with a rounding direction.
    #[inline]
    pub const fn with_rounding(self, rounding: Rounding) -> Self {
        Self(self.0 & !3 | rounding as u32)
    }

    /// The rounding direction.
    #[inline]
    pub fn rounding(self) -> Rounding {
        Rounding::decode(self.0 & 3)
    }

    /// This mode with a set of relations.
    #[inline]
    pub const fn with_relations(self, relations: u32) -> Self {
        Self(self.0 & 15 | (relations & 15) << 4)
    }

    /// The set of relations.
    #[inline]
    pub const fn relations(self) -> u32 {
        self.0 >> 4 & 15
    }
}

bitflags::bitflags! {
    /// The modifiers of [`Op::Xmad`](crate::Op::Xmad).
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct XmadMode: u32 {
        /// The first factor is the high half of `a`, not the low.
        const HIGH_A = 1 << 0;
        /// The second factor is the high half of `b`, not the low.
        const HIGH_B = 1 << 1;
        /// The first factor is signed.
        const SIGNED_A = 1 << 2;
        /// The second factor is signed.
        const SIGNED_B = 1 << 3;
        /// The product moves 16 bits left.
        const SHIFT = 1 << 4;
        /// `b << 16` is added too.
        const ADD_B = 1 << 5;
        /// The high half of the result is replaced with the low half of `b`.
        const MERGE = 1 << 6;
    }
}

impl Immediate for XmadMode {
    #[inline]
    fn encode(self) -> u32 {
        self.bits()
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self::from_bits_retain(bits)
    }
}
