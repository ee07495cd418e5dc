//! Scalar and vector types.

use maxrec_interface::NumberType;
use maxrec_ir::{Type, View};

/// A scalar or vector type: the kind of its components, and in the low two bits their number less one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ty(u32);

impl Default for Ty {
    fn default() -> Self {
        Self::VOID
    }
}

impl Ty {
    pub(crate) const VOID: Self = Self(40);
    pub(crate) const BOOL: Self = Self(4);
    pub(crate) const U32: Self = Self(8);
    pub(crate) const I32: Self = Self(12);
    pub(crate) const F32: Self = Self(16);
    pub(crate) const F64: Self = Self(20);
    pub(crate) const U64: Self = Self(24);
    pub(crate) const F16: Self = Self(28);
    pub(crate) const U8: Self = Self(32);
    pub(crate) const U16: Self = Self(36);

    /// The type with `count` components of this kind.
    pub(crate) const fn times(self, count: u32) -> Self {
        Self(self.0 & !3 | count.wrapping_sub(1) & 3)
    }

    pub(crate) const fn scalar(self) -> Self {
        self.times(1)
    }

    pub(crate) const fn count(self) -> u32 {
        (self.0 & 3) + 1
    }

    /// The type for a scalar type of the IR.
    pub(crate) const fn of(ty: Type) -> Self {
        match ty {
            Type::Bool => Self::BOOL,
            Type::U32 => Self::U32,
            Type::F32 => Self::F32,
            Type::F64 => Self::F64,
            _ => Self::VOID,
        }
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize % 64
    }
}

impl From<NumberType> for Ty {
    fn from(number: NumberType) -> Self {
        match number {
            NumberType::Float => Self::F32,
            NumberType::Signed => Self::I32,
            NumberType::Unsigned => Self::U32,
        }
    }
}

impl From<View> for Ty {
    fn from(view: View) -> Self {
        match view {
            View::U8 => Self::U8,
            View::U16 => Self::U16,
            View::U64 => Self::U64,
            View::F32 => Self::F32,
            View::F16 => Self::F16,
            words => Self::U32.times(words.bytes() / 4),
        }
    }
}
