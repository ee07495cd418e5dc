//! The columns of the opcode table.

use maxrec_interface::{Features, Uses};

use crate::immediate::Syntax;

/// The type of an operand or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// No value.
    Void,
    /// True or false.
    Bool,
    /// 32 bits, used as an integer.
    U32,
    /// 32 bits, used as a float.
    F32,
    /// 32 bits that are only moved.
    Word,
    /// A double.
    F64,
    /// Two to four words.
    Vector,
    /// A word or a vector.
    Words,
    /// A place in memory or in an image.
    Pointer,
    /// A texture with its sampler.
    Texture,
    /// A storage image.
    Image,
}

impl Type {
    /// Whether a value of type `given` may stand where this type is wanted.
    pub fn accepts(self, given: Self) -> bool {
        let is_word = |ty| matches!(ty, Self::U32 | Self::F32 | Self::Word);
        match self {
            Self::Words => is_word(given) || given == Self::Vector,
            _ => self == given || is_word(self) && is_word(given),
        }
    }
}

bitflags::bitflags! {
    /// The effects and classes of an operation. One with none is pure: it may be removed, or run needlessly.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// It must run even if its result is unused.
        const EFFECT = 1 << 0;
        /// It may be removed, but must not run on a path where the program does not run it.
        const PINNED = 1 << 1;
        /// Equal operands give an equal result, and programs repeat it often enough to look for an earlier one.
        const CSE = 1 << 2;
        /// Its first two operands may be swapped.
        const COMMUTES = 1 << 3;
        /// It has a list of operands, not a fixed three at most.
        const LIST = 1 << 4;
        /// It shapes control flow.
        const FLOW = 1 << 5;
        /// Control never goes on to the next instruction.
        const TERMINATOR = 1 << 6;
        /// It belongs to labelled blocks, which structuring removes.
        const UNSTRUCTURED = 1 << 7;
        /// It uses a variable, which the SSA pass removes.
        const VARIABLE = 1 << 8;
        /// It names a resource by address or handle, which tracing removes.
        const UNTRACED = 1 << 9;
        /// It has no equal in SPIR-V, and lowering removes it.
        const COMPOUND = 1 << 10;
        /// Its result depends on how denormal floats are treated, as its [`FloatMode`](crate::FloatMode) says.
        const FLOAT = 1 << 11;
        /// It reads or writes through the pointer that is its first operand.
        const ACCESS = 1 << 12;
        /// It uses a resource or a slot, which the reflection must list.
        const REFLECTED = 1 << 13;
        /// Hosts differ in it: its row names features that it needs, or what it uses.
        const OPTIONAL = 1 << 14;
        /// It writes a variable.
        const ASSIGNS = 1 << 15;
    }
}

/// One row of the opcode table.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) operands: &'static [(Type, bool)],
    pub(crate) result: Type,
    #[cfg_attr(not(feature = "text"), allow(dead_code))]
    pub(crate) immediate: Syntax,
    pub(crate) features: Features,
    pub(crate) uses: Uses,
}
