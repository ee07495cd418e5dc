//! LDC, which reads constant memory at a computed address.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS};
use maxrec_ir::{Build, Field, Value};
use maxrec_isa::modifiers::{ConstantMode, Size};
use maxrec_isa::ops;

use super::word_count;
use crate::state::Lift;

const OFFSET_MASK: u32 = CONSTANT_BUFFER_BYTES - 1;
/// The slots that `LDC.ISL` can read.
const LIMITED_SLOTS: u32 = 14;

impl Lift<'_> {
    pub(crate) fn load_constant(&mut self, op: ops::Ldc) {
        let (size, mut base, mut displacement) = (op.size(), self.guarded_reg(op.a()), op.offset().cast_unsigned());
        if size.bytes() > 8 {
            self.reserved();
        }
        // Without a register, the displacement is unsigned and reaches the whole buffer.
        if op.a().is_zero() {
            displacement &= OFFSET_MASK;
        }
        let mut slot = None;
        if op.mode() != ConstantMode::Offset {
            if op.mode() == ConstantMode::SegmentedLimited {
                self.unconfirmed();
            }
            // The high half of the address adds to the slot: the sum's if it is linear, else the register's.
            if op.mode() == ConstantMode::Linear {
                (base, displacement) = (self.iadd(base, displacement), 0);
            }
            let step = self.ushr(base, 16);
            slot = Some(self.iadd(step, op.slot()));
            base = self.and(base, OFFSET_MASK);
        }
        let mut words = [Value::ZERO; 2];
        for (index, word) in (0..).zip(&mut words).take(word_count(size)) {
            let displacement = displacement.wrapping_add(4 * index);
            *word = match slot {
                Some(slot) => self.constant_in_any_slot(slot, base, displacement, op.mode()),
                None if op.slot() < CONSTANT_SLOTS.into() => self.constant_at(base, displacement, op.slot()),
                None => Value::ZERO,
            };
        }
        if size.bytes() < 4 {
            let address = self.iadd(base, displacement);
            words[0] = self.narrow_constant(words[0], address, size);
        }
        self.set_regs(op.dest(), &words[..word_count(size).min(2)]);
    }

    /// The byte or the half that an address names within its word.
    fn narrow_constant(&mut self, word: Value, address: Value, size: Size) -> Value {
        let byte = self.and(address, 4 - size.bytes());
        let shift = self.shl(byte, 3);
        let (shifted, field) = (self.ushr(word, shift), Field::new(0, 8 * size.bytes()));
        if size.is_signed() { self.sfield(shifted, field) } else { self.ufield(shifted, field) }
    }

    fn constant_in_any_slot(&mut self, slot: Value, base: Value, displacement: u32, mode: ConstantMode) -> Value {
        let slots = if mode == ConstantMode::SegmentedLimited { LIMITED_SLOTS } else { CONSTANT_SLOTS.into() };
        let bound = self.cx.bound_slots().unwrap_or(u32::MAX);
        (0..slots).filter(|candidate| bound >> candidate & 1 != 0).fold(Value::ZERO, |otherwise, candidate: u32| {
            let (is_meant, word) = (self.ieq(slot, candidate), self.constant_at(base, displacement, candidate));
            self.select(is_meant, word, otherwise)
        })
    }
}
