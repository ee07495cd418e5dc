//! What the opcode table says of an operation.

use maxrec_interface::{Features, Uses};

use crate::Value;
use crate::immediate::Syntax;
pub use crate::table::Op;
use crate::table::{ROWS, TRAITS};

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

impl Op {
    #[inline]
    pub(crate) const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The name in the text form.
    pub fn name(self) -> &'static str {
        self.row().name.trim_end_matches('_')
    }

    /// Whether it is a phi, of either type.
    #[inline]
    pub const fn is_phi(self) -> bool {
        matches!(self, Self::Phi | Self::PhiFlag)
    }

    /// The type of the result.
    #[inline]
    pub const fn result(self) -> Type {
        self.row().result
    }

    /// The types of the operands, each with whether it may be absent. In a list, the last type repeats.
    pub const fn operands(self) -> &'static [(Type, bool)] {
        self.row().operands
    }

    /// The effects and classes.
    #[inline]
    pub const fn traits(self) -> Traits {
        TRAITS[self as usize]
    }

    /// The host features that it needs whatever its operands are.
    #[inline]
    pub const fn features(self) -> Features {
        self.row().features
    }

    /// What a program that has it uses, whatever its operands are.
    #[inline]
    pub const fn uses(self) -> Uses {
        self.row().uses
    }
}

/// The operands of [`Op::Sample`], [`Op::SampleLevel`], [`Op::Fetch`] and [`Op::Gather`]. Absent ones are
/// [`Value::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureOperands {
    /// The texture.
    pub texture: Value,
    /// The coordinates, then the layer.
    pub coordinates: Value,
    /// The bias of a sample, or the level of an explicit sample or a fetch. For a multisample fetch, the sample.
    pub level: Value,
    /// The depth to compare with.
    pub reference: Value,
    /// Signed offsets in texels.
    pub offset: Value,
    /// The coordinates' derivatives along x.
    pub ddx: Value,
    /// The coordinates' derivatives along y.
    pub ddy: Value,
    /// The lowest level of detail.
    pub min_level: Value,
}

impl TextureOperands {
    /// The operand list of the instruction.
    pub fn to_list(self) -> [Value; 8] {
        [self.texture, self.coordinates, self.level, self.reference, self.offset, self.ddx, self.ddy, self.min_level]
    }

    /// The inverse of [`to_list`](Self::to_list).
    pub fn from_list(list: &[Value]) -> Self {
        let [texture, coordinates, level, reference, offset, ddx, ddy, min_level] = list.try_into().unwrap_or_default();
        Self { texture, coordinates, level, reference, offset, ddx, ddy, min_level }
    }
}
