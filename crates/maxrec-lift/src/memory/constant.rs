//! LDC, which reads constant memory at a computed address.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS};
use maxrec_ir::{Build, Field, Value, possible_bits, upper_bound};
use maxrec_isa::modifiers::{ConstantMode, Size};
use maxrec_isa::ops;
use smallvec::{SmallVec, smallvec};

use super::word_count;
use crate::state::Lift;

const OFFSET_MASK: u32 = CONSTANT_BUFFER_BYTES - 1;
/// The slots that `LDC.ISL` can read.
const LIMITED_SLOTS: u32 = 14;

const MOST_READ_TOGETHER: usize = 4;

type Candidates<T> = SmallVec<[T; 2 * CONSTANT_SLOTS as usize + 1]>;

impl Lift<'_> {
    pub(crate) fn load_constant(&mut self, op: ops::Ldc) {
        let (size, mut base, mut displacement) = (op.size(), self.guarded_reg(op.a()), op.displacement());
        if size.bytes() > 8 {
            self.reserved();
        }
        let mut step = None;
        if op.mode() != ConstantMode::Offset {
            if op.mode() == ConstantMode::SegmentedLimited {
                self.unconfirmed();
            }
            // The high half of the address adds to the slot: the sum's if it is linear, else the register's.
            if op.mode() == ConstantMode::Linear {
                (base, displacement) = (self.iadd(base, displacement), 0);
            }
            step = Some(self.ushr(base, 16));
            base = self.and(base, OFFSET_MASK);
        }
        let count = word_count(size).min(2);
        let read = |this: &mut Self, slot: u32| {
            std::array::from_fn(|index| match index < count && slot < CONSTANT_SLOTS.into() {
                true => this.constant_at(base, displacement.wrapping_add(4 * index as u32), slot),
                false => Value::ZERO,
            })
        };
        let mut words = match step {
            Some(step) => self.in_any_slot(step, op, read),
            None => read(self, op.slot()),
        };
        if size.bytes() < 4 {
            let address = self.iadd(base, displacement);
            words[0] = self.narrow_constant(words[0], address, size);
        }
        self.set_regs(op.dest(), &words[..count]);
    }

    /// The byte or the half that an address names within its word.
    fn narrow_constant(&mut self, word: Value, address: Value, size: Size) -> Value {
        let byte = self.and(address, 4 - size.bytes());
        let shift = self.shl(byte, 3);
        let (shifted, field) = (self.ushr(word, shift), Field::new(0, 8 * size.bytes()));
        if size.is_signed() { self.sfield(shifted, field) } else { self.ufield(shifted, field) }
    }

    /// Reads from the slot that lies `step` after the instruction's. Each slot has a binding of its own, so a few are all
    /// read, and among more a switch chooses.
    #[cold]
    fn in_any_slot(&mut self, step: Value, op: ops::Ldc, read: impl Fn(&mut Self, u32) -> [Value; 2]) -> [Value; 2] {
        let slots = if op.mode() == ConstantMode::SegmentedLimited { LIMITED_SLOTS } else { CONSTANT_SLOTS.into() };
        let (bound, bits, most) =
            (self.cx.bound_slots().unwrap_or(u32::MAX), possible_bits(self.f, step), upper_bound(self.f, step));
        let is_possible = |step: &u32| step & !bits == 0 && *step <= most && bound >> (op.slot() + step) & 1 != 0;
        let steps: Candidates<u32> = (0..slots.saturating_sub(op.slot())).filter(is_possible).collect();
        if steps.len() <= MOST_READ_TOGETHER {
            return steps.into_iter().fold([Value::ZERO; 2], |otherwise, candidate| {
                let (is_meant, words) = (self.ieq(step, candidate), read(self, op.slot() + candidate));
                [0, 1].map(|index| self.select(is_meant, words[index], otherwise[index]))
            });
        }
        let mut operands: Candidates<_> = smallvec![step];
        (1..).zip(&steps).for_each(|(arm, &candidate)| operands.extend([self.literal(candidate), self.literal(arm)]));
        self.switch(&operands, steps.len() as u32);
        let mut arms: Candidates<_> = smallvec![[Value::ZERO; 2]];
        for candidate in steps {
            self.case();
            arms.push(read(self, op.slot() + candidate));
        }
        self.end();
        [0, 1].map(|index| self.phi(&arms.iter().map(|words| words[index]).collect::<Candidates<_>>()))
    }
}
