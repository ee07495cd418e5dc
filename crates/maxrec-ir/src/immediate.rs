//! The typed forms of an instruction's 32-bit immediate.

use maxrec_interface::{ConstantWord, ImageFormat, Parameter, TextureKind, Uses};

/// How the text form writes an immediate.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Syntax {
    Absent,
    Decimal,
    Hexadecimal,
    Constant,
    Port,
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

    /// A buffer of words that the caller fills for the slow paths.
    Table {
        /// The page table.
        Pages "pages",
        /// The pool's directory.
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

/// Bits whose meaning the operation states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits(pub u32);
wrapper!(Bits, Syntax::Hexadecimal);

/// A variable, which carries a value from block to block until the SSA pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(u32);
wrapper!(Variable, Syntax::Decimal);

impl Variable {
    /// The number of variables.
    pub const COUNT: usize = 320;
    const FIRST_FLAG: u32 = 288;
    /// The word in which structuring says how far a break goes.
    pub const EXIT_SELECTOR: Self = Self(256);
    /// The word in which structuring says which entry of a loop is meant.
    pub const ENTRY_SELECTOR: Self = Self(257);
    /// The word that counts the rounds of all loops.
    pub const ROUNDS: Self = Self(258);

    /// One of 256 variables that hold words.
    #[inline]
    pub const fn word(number: u8) -> Self {
        Self(number as u32)
    }

    /// One of 32 variables that hold truths.
    #[inline]
    pub const fn flag(number: u8) -> Self {
        Self(Self::FIRST_FLAG + number as u32 % 32)
    }

    /// Its number, below [`COUNT`](Self::COUNT) in a function that verifies.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it holds a truth.
    #[inline]
    pub const fn is_flag(self) -> bool {
        self.0 >= Self::FIRST_FLAG
    }
}

/// A word that an invocation keeps to itself. It starts as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note(u32);
wrapper!(Note, Syntax::Decimal);

impl Note {
    /// It is never written, which no compiler of a module's text takes for granted.
    pub const ZERO: Self = Self(256);
    /// The fragment is discarded, but runs on.
    pub const DISCARDED: Self = Self(257);
    /// The alpha of target 0.
    pub const ALPHA: Self = Self(258);
    /// The vertices that a geometry program has emitted.
    pub const EMITTED: Self = Self(259);

    /// The last value that was written to an output.
    pub const fn output(address: u32) -> Self {
        Self(address / 4 % 256)
    }

    /// What the first half of a vertex program has written to an output.
    pub const fn handed_on(address: u32) -> Self {
        Self(512 + address / 4 % 256)
    }
}

/// A run of bits within a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field(u32);
wrapper!(Field, Syntax::Hexadecimal);

impl Field {
    /// `count` bits from bit `low` up, cut to at least one and to those that the word has.
    #[inline]
    pub fn new(low: u32, count: u32) -> Self {
        let low = low.min(31);
        Self(count.clamp(1, 32 - low) << 8 | low)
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

/// What an instruction says of the texture or image that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup {
    /// For a bound handle, its word in the guest's slot.
    pub word: u16,
    /// The kind, if the instruction states one.
    pub kind: Option<TextureKind>,
    /// A one-dimensional kind may also be a buffer.
    pub may_be_buffer: bool,
    /// The coordinates are floats, and go through a sampler.
    pub filters: bool,
    /// Depths are compared.
    pub compare: bool,
    /// A sample is named.
    pub multisample: bool,
    /// For an image, the format of the raw bits that are moved.
    pub format: Option<ImageFormat>,
}

impl Immediate for Lookup {
    #[inline]
    fn encode(self) -> u32 {
        let kind = self.kind.map_or(15, |kind| kind as u32);
        let format = self.format.map_or(0, |format| format as u32);
        let flags = u32::from(self.may_be_buffer)
            | u32::from(self.compare) << 1
            | u32::from(self.multisample) << 2
            | u32::from(self.filters) << 3;
        u32::from(self.word) | kind << 16 | flags << 20 | format << 24
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self {
            word: bits as u16,
            kind: TextureKind::ALL.get(bits as usize >> 16 & 15).copied(),
            format: ImageFormat::from_number(bits >> 24),
            may_be_buffer: bits >> 20 & 1 != 0,
            compare: bits >> 21 & 1 != 0,
            multisample: bits >> 22 & 1 != 0,
            filters: bits >> 23 & 1 != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lookup_survives_encoding() {
        for kind in TextureKind::ALL.map(Some).into_iter().chain([None]) {
            for format in ImageFormat::ALL.iter().copied().map(Some).chain([None]) {
                let lookup = Lookup { word: 0x1fff, kind, format, compare: true, ..Lookup::default() };
                assert_eq!(Lookup::decode(lookup.encode()), lookup);
            }
        }
    }
}
