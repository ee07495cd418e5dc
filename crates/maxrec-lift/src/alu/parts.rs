//! The bytes and halves of a word, as integers.

use maxrec_ir::{Build, Field, Immediate, Op, Value};
use maxrec_isa::modifiers::IntType;

use crate::state::Lift;

pub(super) fn int_type(bits: u32, signed: bool) -> IntType {
    use IntType::*;
    [[U8, S8], [U16, S16], [U32, S32]][(bits / 16).min(2) as usize][usize::from(signed)]
}

impl Lift<'_> {
    /// The integer of up to 32 bits that starts at a byte of a word, extended to a word.
    pub(super) fn part(&mut self, word: Value, ty: IntType, byte: u32) -> Value {
        if !(8 * byte).is_multiple_of(ty.bits()) {
            self.unconfirmed();
            let shifted = if ty.bits() < 32 { self.ushr(word, 8 * byte) } else { word };
            return self.part(shifted, ty, 0);
        }
        let field = Field::new(8 * byte, ty.bits());
        match (ty.bits(), ty.is_signed()) {
            (32.., _) => word,
            (_, true) => self.sfield(word, field),
            (_, false) => self.ufield(word, field),
        }
    }

    /// As `part`, but it counts as a use of the narrow type.
    pub(super) fn converted_part(&mut self, word: Value, ty: IntType, byte: u32) -> Value {
        let op = match (ty.bits(), ty.is_signed()) {
            (32.., _) => return self.part(word, ty, byte),
            (8, false) => Op::UByte,
            (8, true) => Op::SByte,
            (_, false) => Op::UShort,
            (_, true) => Op::SShort,
        };
        let is_aligned = (8 * byte).is_multiple_of(ty.bits());
        let (word, low) = if is_aligned { (word, 8 * byte) } else { (self.part(word, ty, byte), 0) };
        self.build(op, [word, Value::NONE, Value::NONE], Field::new(low, ty.bits()).encode())
    }
}
