//! The immediates that name what an invocation keeps.

use super::{Immediate, Syntax, wrapper};

/// A variable, which carries a value from block to block until the SSA pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(u32);
wrapper!(Variable, Syntax::Decimal);

impl Variable {
    /// The number of variables.
    #[doc(hidden)]
    pub const COUNT: usize = 320;
    const FIRST_FLAG: u32 = 288;
    /// The word in which structuring says how far a break goes.
    #[doc(hidden)]
    pub const EXIT_SELECTOR: Self = Self(256);
    /// The word in which structuring says which entry of a loop is meant.
    #[doc(hidden)]
    pub const ENTRY_SELECTOR: Self = Self(257);
    /// The word that counts the iterations of all loops.
    #[doc(hidden)]
    pub const ITERATIONS: Self = Self(258);
    /// The word in which structuring says which of a run of merges is meant.
    #[doc(hidden)]
    pub const MERGE_SELECTOR: Self = Self(259);

    /// One of 256 variables that hold words.
    #[inline]
    pub const fn word(number: u8) -> Self {
        Self(number as u32)
    }

    /// One of 32 variables that hold bools.
    #[inline]
    pub const fn bool(number: u8) -> Self {
        Self(Self::FIRST_FLAG + number as u32 % 32)
    }

    /// Its number, below [`COUNT`](Self::COUNT) in a function that verifies.
    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it holds a bool.
    #[inline]
    pub const fn is_bool(self) -> bool {
        self.0 >= Self::FIRST_FLAG
    }
}

/// A word that an invocation keeps to itself. It starts as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrivateVariable(u32);
wrapper!(PrivateVariable, Syntax::Decimal);

impl PrivateVariable {
    /// It is never written, which no compiler of a module's text takes for granted.
    pub const ZERO: Self = Self(256);
    /// The fragment is discarded, but runs on.
    pub const DISCARDED: Self = Self(257);
    /// The alpha of target 0.
    pub const ALPHA: Self = Self(258);
    /// The vertices that a geometry program has emitted.
    pub const EMITTED: Self = Self(259);

    /// The vertices of an emulated geometry program's strip so far.
    #[doc(hidden)]
    pub const STRIP: Self = Self(260);

    /// The primitives that an emulated geometry program has emitted to a stream.
    #[doc(hidden)]
    pub const fn primitives(stream: u32) -> Self {
        Self(264 + stream % 4)
    }

    /// What an emulated stage will write to an output's word of its record.
    #[doc(hidden)]
    pub const fn emulated_output(address: u32) -> Self {
        Self(768 + address / 4 % 256)
    }

    /// The last value that was written to an output.
    pub const fn output(address: u32) -> Self {
        Self(address / 4 % 256)
    }

    /// What the first half of a vertex program has written to an output.
    pub const fn handed_on(address: u32) -> Self {
        Self(512 + address / 4 % 256)
    }
}
