//! What the opcode table says of an operation.

use maxrec_interface::{Features, Uses};

use crate::row::Row;
use crate::table::{ROWS, TRAITS};
use crate::{Op, Traits, Type, Value};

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
