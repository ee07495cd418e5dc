//! The values that operand fields hold.

use std::fmt;

/// A general register: `R0` to `R254`, or `RZ`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u8);

impl Reg {
    /// `RZ`, which reads as zero and drops what is written to it.
    pub const ZERO: Self = Self(255);

    /// Whether this is `RZ`.
    #[inline]
    pub const fn is_zero(self) -> bool {
        self.0 == Self::ZERO.0
    }

    /// The register `count` places on, in a pair or vector. Every part of `RZ` is `RZ`.
    #[inline]
    pub const fn plus(self, count: u8) -> Self {
        Self(self.0.saturating_add(count))
    }
}

/// A predicate register: `P0` to `P6`, or `PT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pred(pub u8);

impl Pred {
    /// `PT`, which reads as true and drops what is written to it.
    pub const TRUE: Self = Self(7);

    /// Whether this is `PT`.
    #[inline]
    pub const fn is_true(self) -> bool {
        self.0 == Self::TRUE.0
    }
}

/// A predicate that is read, perhaps negated: a guard or a source operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition(u8);

impl Condition {
    /// `PT`.
    pub const ALWAYS: Self = Self(7);
    /// `!PT`.
    pub const NEVER: Self = Self(15);

    /// The condition with the predicate in bits 0-2 and the negation in bit 3.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits as u8 & 15)
    }

    /// The predicate.
    #[inline]
    pub const fn pred(self) -> Pred {
        Pred(self.0 & 7)
    }

    /// Whether the condition holds when the predicate is false.
    #[inline]
    pub const fn negated(self) -> bool {
        self.0 & 8 != 0
    }
}

/// A source operand whose kind depends on the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A register, or the first of a pair.
    Register(Reg),
    /// A word of a constant buffer, or the first of two.
    Constant {
        /// The buffer, 0 to 31.
        slot: u8,
        /// The offset in bytes.
        offset: u16,
    },
    /// A value widened to 32 bits: the high word of a double, or two packed halves.
    Immediate(u32),
}

/// Where a branch goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A byte offset from the next word.
    Relative(i32),
    /// An offset from the start of the GPU's code segment; a signed one when a register is added to it.
    Absolute(u32),
    /// A word of a constant buffer holds the offset.
    Constant {
        /// The buffer, 0 to 31.
        slot: u8,
        /// The offset in bytes.
        offset: u16,
    },
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() { f.write_str("RZ") } else { write!(f, "R{}", self.0) }
    }
}

impl fmt::Display for Pred {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_true() { f.write_str("PT") } else { write!(f, "P{}", self.0) }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negated() { "!" } else { "" }, self.pred())
    }
}
