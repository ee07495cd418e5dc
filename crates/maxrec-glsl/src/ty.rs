//! GLSL's types.

use std::fmt;

use maxrec_interface::NumberType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Double,
    /// An array, a block, a sampler or nothing. No variable holds one.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ty {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: usize,
}

impl Scalar {
    pub(crate) fn times(self, lanes: usize) -> Ty {
        Ty { scalar: self, lanes }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    /// What stands before `vec`, `sampler` and `image`.
    pub(crate) fn prefix(self) -> &'static str {
        ["", "i", "u", "b", "d", ""][self as usize]
    }
}

impl From<NumberType> for Scalar {
    fn from(number: NumberType) -> Self {
        match number {
            NumberType::Float => Self::Float,
            NumberType::Signed => Self::Int,
            NumberType::Unsigned => Self::Uint,
        }
    }
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        scalar.times(1)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            1 => f.write_str(["float", "int", "uint", "bool", "double", "void"][self.scalar as usize]),
            lanes => write!(f, "{}vec{lanes}", self.scalar.prefix()),
        }
    }
}
