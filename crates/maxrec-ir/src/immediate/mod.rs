//! The typed forms of an instruction's 32-bit immediate.

mod arithmetic;
mod choice;
mod lookup;
mod variable;

pub use arithmetic::{Field, FloatMode, XmadMode};
pub use choice::{AtomicOp, HalfOp, Rounding, Scope, ShuffleMode, Table};
pub use lookup::Lookup;
use maxrec_interface::{ConstantWord, Parameter};
pub use variable::{PrivateVariable, Variable};

/// How the text form writes an immediate.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Syntax {
    Absent,
    Decimal,
    Hexadecimal,
    Constant,
    IoSlot,
    /// Named fields, each with its mask and its value under that mask.
    Names(&'static [(&'static str, u32, u32)]),
}

/// A value that fits an instruction's immediate.
pub trait Immediate: Copy {
    #[doc(hidden)]
    const SYNTAX: Syntax = Syntax::Hexadecimal;

    /// The immediate's bits.
    fn encode(self) -> u32;

    /// The inverse of [`encode`](Self::encode).
    fn decode(bits: u32) -> Self;
}

impl Immediate for u32 {
    const SYNTAX: Syntax = Syntax::Decimal;

    #[inline]
    fn encode(self) -> u32 {
        self
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        bits
    }
}

impl Immediate for ConstantWord {
    const SYNTAX: Syntax = Syntax::Constant;

    #[inline]
    fn encode(self) -> u32 {
        u32::from(self.slot) << 16 | self.offset & 0xfffc
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self { slot: (bits >> 16) as u8, offset: bits & 0xfffc }
    }
}

impl Immediate for Parameter {
    const SYNTAX: Syntax = Syntax::Decimal;

    fn encode(self) -> u32 {
        self as u32
    }

    fn decode(bits: u32) -> Self {
        Self::ALL.get(bits as usize).copied().unwrap_or(Self::ALL[0])
    }
}

macro_rules! wrapper {
    ($name:ident, $syntax:expr) => {
        impl Immediate for $name {
            const SYNTAX: Syntax = $syntax;

            #[inline]
            fn encode(self) -> u32 {
                self.0
            }

            #[inline]
            fn decode(bits: u32) -> Self {
                Self(bits)
            }
        }
    };
}
pub(crate) use wrapper;

/// Bits whose meaning the operation states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits(pub u32);
wrapper!(Bits, Syntax::Hexadecimal);
