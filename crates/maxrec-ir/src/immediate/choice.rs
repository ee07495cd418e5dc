//! The immediates that are one of a few names.

use maxrec_interface::Uses;

use super::{Immediate, Syntax};

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $text:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl Immediate for $name {
            const SYNTAX: Syntax = Syntax::Names(&[$(($text, u32::MAX, Self::$variant as u32)),*]);

            #[inline]
            fn encode(self) -> u32 {
                self as u32
            }

            #[inline]
            fn decode(bits: u32) -> Self {
                const ALL: &[$name] = &[$($name::$variant),*];
                ALL.get(bits as usize).copied().unwrap_or(ALL[0])
            }
        }
    )*};
}

choices! {
    /// A direction of rounding.
    Rounding {
        /// To the nearest, and to the even one from a tie.
        Nearest "nearest",
        /// Towards minus infinity.
        Down "down",
        /// Towards plus infinity.
        Up "up",
        /// Towards zero.
        Zero "zero",
    }

    /// What an atomic stores, given the old contents and a value.
    AtomicOp {
        /// The sum.
        Add "add",
        /// The unsigned minimum.
        UMin "umin",
        /// The unsigned maximum.
        UMax "umax",
        /// The signed minimum.
        SMin "smin",
        /// The signed maximum.
        SMax "smax",
        /// Their AND.
        And "and",
        /// Their OR.
        Or "or",
        /// Their XOR.
        Xor "xor",
        /// The value.
        Exchange "exchange",
        /// The value, if the contents are the expected ones.
        CompareSwap "compare_swap",
        /// `old >= value ? 0 : old + 1`. Lowering makes loops of this and of those below that the host lacks.
        Increment "increment",
        /// `old == 0 || old > value ? value : old - 1`.
        Decrement "decrement",
        /// The float sum, flushing denormals.
        FloatAdd "float_add",
        /// The sums of two half-precision numbers.
        HalfAdd "half_add",
        /// The minima of two half-precision numbers.
        HalfMin "half_min",
        /// The maxima of two half-precision numbers.
        HalfMax "half_max",
    }

    /// An operation on half-precision numbers.
    HalfOp {
        /// `a + b`.
        Add "add",
        /// `a - b`.
        Sub "sub",
        /// `a * b`.
        Mul "mul",
        /// `a * b + c`.
        Fma "fma",
        /// The minimum.
        Min "min",
        /// The maximum.
        Max "max",
    }

    /// A buffer of words that the caller fills for the pointers and handles that are not traced.
    Table {
        /// The page table.
        Pages "pages",
        /// The descriptor table of the bindless heap.
        Directory "directory",
    }

    /// How a shuffle finds its source lane.
    ShuffleMode {
        /// By number.
        Index "index",
        /// By subtracting from this lane's number.
        Up "up",
        /// By adding to it.
        Down "down",
        /// By XOR with it.
        Butterfly "butterfly",
    }

    /// The invocations for which a fence orders accesses.
    Scope {
        /// Those of the workgroup.
        Workgroup "workgroup",
        /// All on the device.
        Device "device",
    }
}

impl AtomicOp {
    /// Whether SPIR-V has it on every host.
    pub fn is_native(self) -> bool {
        self as u32 <= Self::CompareSwap as u32
    }

    /// What a program that has it, in shared memory or elsewhere, uses.
    pub fn uses(self, is_shared: bool) -> Uses {
        match self {
            Self::Increment if is_shared => Uses::SHARED_INCREMENT,
            Self::Decrement if is_shared => Uses::SHARED_DECREMENT,
            Self::Increment => Uses::GLOBAL_INCREMENT,
            Self::Decrement => Uses::GLOBAL_DECREMENT,
            Self::FloatAdd => Uses::FLOAT32_ATOMIC_ADD,
            Self::HalfAdd => Uses::FLOAT16_ATOMIC_ADD | Uses::FLOAT16,
            Self::HalfMin => Uses::FLOAT16_ATOMIC_MIN | Uses::FLOAT16,
            Self::HalfMax => Uses::FLOAT16_ATOMIC_MAX | Uses::FLOAT16,
            _ => Uses::empty(),
        }
    }
}
