//! The name of an instruction.

/// An instruction of one [`Function`](crate::Function), and the value that it yields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    /// An absent operand.
    pub const NONE: Self = Self(0);
    /// False.
    pub const FALSE: Self = Self(1);
    /// True.
    pub const TRUE: Self = Self(2);
    /// The literal 0.
    pub const ZERO: Self = Self(3);

    /// True or false.
    #[inline]
    pub const fn from_bool(holds: bool) -> Self {
        Self(1 + holds as u32)
    }

    /// The value with this [`index`](Self::index).
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its index in a side table of [`Function::value_count`](crate::Function::value_count) entries.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// `None` for an absent operand.
    #[inline]
    pub fn present(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}
