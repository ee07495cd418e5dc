//! Moves between registers, predicates and condition codes.

use maxrec_ir::{Build, Value};
use maxrec_isa::{Pred, ops};

use crate::state::{Flag, Lift};

const CONDITION_CODES: [Flag; 4] = [Flag::Zero, Flag::Sign, Flag::Carry, Flag::Overflow];
const ALL_LANES: u32 = 15;

/// The bits of a byte that stand for the condition codes, or else for the predicates.
fn bit_count(of_cc: bool) -> u8 {
    if of_cc { CONDITION_CODES.len() as u8 } else { Pred::TRUE.0 }
}

impl Lift<'_> {
    fn has_bit(&mut self, word: Value, place: u32) -> Value {
        let bit = self.and(word, 1u32 << place);
        self.ine(bit, 0)
    }

    #[inline(always)]
    pub(crate) fn lift_mov(&mut self, op: ops::Mov) {
        let value = self.source(op.b());
        let value = if op.lanes() == ALL_LANES { value } else { self.in_some_lanes(op, value) };
        self.set_reg(op.dest(), value);
    }

    #[cold]
    fn in_some_lanes(&mut self, op: ops::Mov, value: Value) -> Value {
        let (lane, old) = (self.quad_lane(), self.reg(op.dest()));
        let shifted = self.ushr(op.lanes(), lane);
        let takes_part = self.has_bit(shifted, 0);
        self.select(takes_part, value, old)
    }

    pub(crate) fn lift_sel(&mut self, op: ops::Sel) {
        let (a, b, condition) = (self.reg(op.a()), self.source(op.b()), self.condition(op.condition()));
        let result = self.select(condition, a, b);
        self.set_reg(op.dest(), result);
    }

    pub(crate) fn lift_p2r(&mut self, op: ops::P2r) {
        let (base, mask, shift) = (self.reg(op.a()), self.source(op.b()), 8 * op.byte());
        let may_move = self.f.as_literal(mask).unwrap_or(u32::MAX);
        let places = (0..bit_count(op.flags())).filter(|place| may_move >> place & 1 != 0);
        let bits = places.fold(Value::ZERO, |bits, place: u8| {
            let holds =
                if op.flags() { self.read_cc(CONDITION_CODES[usize::from(place)]) } else { self.pred(Pred(place)) };
            let bit = self.select(holds, 1u32 << (shift + u32::from(place)), 0);
            self.or(bits, bit)
        });
        let mask = self.and(mask, 0xff);
        let (mask, changes) = (self.shl(mask, shift), self.xor(base, bits));
        let changes = self.and(changes, mask);
        let result = self.xor(base, changes);
        self.set_reg(op.dest(), result);
    }

    pub(crate) fn lift_r2p(&mut self, op: ops::R2p) {
        let (bits, mask) = (self.reg(op.a()), self.source(op.b()));
        for place in 0..bit_count(op.flags()) {
            let code = op.flags().then(|| CONDITION_CODES[usize::from(place)]);
            let old = if let Some(code) = code { self.flag(code) } else { self.pred(Pred(place)) };
            let (is_marked, new) =
                (self.has_bit(mask, place.into()), self.has_bit(bits, 8 * op.byte() + u32::from(place)));
            let value = self.select_bool(is_marked, new, old);
            if let Some(code) = code { self.set_cc_flag(code, value) } else { self.set_pred(Pred(place), value) }
        }
    }
}
