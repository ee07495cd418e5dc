//! Setting and testing the condition codes.

use maxrec_ir::{Build, FloatMode, Value};
use maxrec_isa::Reg;
use maxrec_isa::modifiers::FlowTest;

use crate::state::{Flag, Lift};

impl Lift<'_> {
    fn note_cc(&mut self, guessed: u32, read: u32) {
        let uses = &mut self.cc_uses;
        (uses.guessed, uses.read) = (uses.guessed | guessed, uses.read | read);
        if uses.guessed & uses.read != 0 {
            self.unconfirmed();
        }
    }

    pub(super) fn guess_cc(&mut self, flags: [Flag; 2]) {
        self.note_cc(1 << flags[0] as u32 | 1 << flags[1] as u32, 0);
    }

    #[inline]
    pub(super) fn read_cc(&mut self, flag: Flag) -> Value {
        let value = self.flag(flag);
        if !self.cc_uses.carries.contains(&value) {
            self.note_cc(0, 1 << flag as u32);
        }
        value
    }

    /// Sets the condition codes of an instruction that has no carry or overflow.
    pub(super) fn set_zero_and_sign(&mut self, zero: Value, sign: Value) {
        self.set_cc([zero, sign, Value::FALSE, Value::FALSE]);
        self.guess_cc([Flag::Carry, Flag::Overflow]);
    }

    pub(super) fn set_cc(&mut self, [zero, sign, carry, overflow]: [Value; 4]) {
        self.set_cc_flag(Flag::Zero, zero);
        self.set_cc_flag(Flag::Sign, sign);
        self.set_cc_flag(Flag::Carry, carry);
        self.set_cc_flag(Flag::Overflow, overflow);
    }

    /// Whether a result is 0 and, if it is `chained`, the lower words were too.
    pub(super) fn is_zero(&mut self, result: Value, chained: bool) -> Value {
        let is_zero = self.ieq(result, 0);
        if !chained {
            return is_zero;
        }
        let lower = self.read_cc(Flag::Zero);
        self.logical_and(is_zero, lower)
    }

    #[inline(never)]
    pub(super) fn integer_cc(&mut self, result: Value, chained: bool) {
        let (zero, sign) = (self.is_zero(result, chained), self.slt(result, 0));
        self.set_zero_and_sign(zero, sign);
    }

    /// A NaN sets both Z and S.
    #[inline(never)]
    pub(super) fn float_cc(&mut self, result: Value, mode: FloatMode) {
        let [zero, sign] = [FloatMode::EQUAL, FloatMode::LESS]
            .map(|relation| self.fcompare(result, 0, mode.denormals().with_relations(relation | FloatMode::UNORDERED)));
        self.set_zero_and_sign(zero, sign);
        self.guess_cc([Flag::Zero, Flag::Sign]);
    }

    /// Writes an integer result, and the condition codes if `cc` is set.
    #[inline(always)]
    pub(super) fn integer_result(&mut self, dest: Reg, result: Value, cc: bool) {
        self.set_reg(dest, result);
        if cc {
            self.integer_cc(result, false);
        }
    }

    pub(crate) fn flow_test(&mut self, test: FlowTest) -> Value {
        use FlowTest::*;
        let (negated, opposite) = match test {
            Gt => (true, Leu),
            Ne => (true, Equ),
            Ge => (true, Ltu),
            Num => (true, Nan),
            Gtu => (true, Le),
            Neu => (true, Eq),
            Geu => (true, Lt),
            Off => (true, Oft),
            Lo => (true, Hs),
            Sff => (true, Sft),
            Ls => (true, Hi),
            Rgt => (true, Rle),
            _ => (false, test),
        };
        let reads = [
            (Flag::Zero, matches!(opposite, Lt | Eq | Le | Nan | Equ | Leu | Hi | Rle)),
            (Flag::Sign, matches!(opposite, Lt | Eq | Le | Nan | Ltu | Leu | Sft | Rle)),
            (Flag::Carry, matches!(opposite, Hi | Hs)),
            (Flag::Overflow, matches!(opposite, Lt | Le | Ltu | Leu | Oft)),
        ];
        let [zero, sign, carry, overflow] =
            reads.map(|(flag, is_read)| if is_read { self.read_cc(flag) } else { Value::FALSE });
        let holds = match opposite {
            True => Value::TRUE,
            False => Value::FALSE,
            Lt => {
                let only_sign = self.select_bool(zero, false, sign);
                self.logical_xor(only_sign, overflow)
            }
            Eq => self.select_bool(sign, false, zero),
            Le => {
                let either = self.logical_or(zero, overflow);
                self.logical_xor(sign, either)
            }
            Nan => self.logical_and(sign, zero),
            Ltu => self.logical_xor(sign, overflow),
            Equ => zero,
            Leu => {
                let less = self.logical_xor(sign, overflow);
                self.logical_or(less, zero)
            }
            Hi => self.select_bool(zero, false, carry),
            Sft => sign,
            Hs => carry,
            Oft => overflow,
            Rle => self.logical_or(sign, zero),
            // Early culling never happens here, so the tests of its outcome never hold.
            _ => {
                self.unconfirmed();
                Value::FALSE
            }
        };
        if negated { self.logical_not(holds) } else { holds }
    }
}
