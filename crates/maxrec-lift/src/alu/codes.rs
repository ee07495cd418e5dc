//! Setting and testing the condition codes.

use maxrec_ir::{Build, FloatMode, Value};
use maxrec_isa::Reg;
use maxrec_isa::modifiers::FlowTest;

use crate::state::{Flag, Lift};

impl Lift<'_> {
    pub(super) fn set_codes(&mut self, [zero, sign, carry, overflow]: [Value; 4]) {
        self.set_code(Flag::Zero, zero);
        self.set_code(Flag::Sign, sign);
        self.set_code(Flag::Carry, carry);
        self.set_code(Flag::Overflow, overflow);
    }

    /// Whether a result is 0 and, if it is `chained`, the lower words were too.
    pub(super) fn is_zero(&mut self, result: Value, chained: bool) -> Value {
        let is_zero = self.ieq(result, 0);
        if !chained {
            return is_zero;
        }
        let lower = self.flag(Flag::Zero);
        self.both(is_zero, lower)
    }

    #[inline(never)]
    pub(super) fn integer_codes(&mut self, result: Value, chained: bool) {
        let codes = [self.is_zero(result, chained), self.slt(result, 0), Value::FALSE, Value::FALSE];
        self.set_codes(codes);
    }

    /// A NaN sets both Z and S.
    #[inline(never)]
    pub(super) fn float_codes(&mut self, result: Value, mode: FloatMode) {
        let [zero, sign] = [FloatMode::EQUAL, FloatMode::LESS]
            .map(|relation| self.fcompare(result, 0, mode.denormals().with_relations(relation | FloatMode::UNORDERED)));
        self.set_codes([zero, sign, Value::FALSE, Value::FALSE]);
    }

    /// Writes an integer result, and the codes if `cc` is set.
    #[inline(always)]
    pub(super) fn integer_result(&mut self, dest: Reg, result: Value, cc: bool) {
        self.set_reg(dest, result);
        if cc {
            self.integer_codes(result, false);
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
        let [zero, sign, carry, overflow] =
            [Flag::Zero, Flag::Sign, Flag::Carry, Flag::Overflow].map(|flag| self.flag(flag));
        let holds = match opposite {
            True => Value::TRUE,
            Lt => {
                let only_sign = self.select_flag(zero, false, sign);
                self.differ(only_sign, overflow)
            }
            Eq => self.select_flag(sign, false, zero),
            Le => {
                let either = self.either(zero, overflow);
                self.differ(sign, either)
            }
            Nan => self.both(sign, zero),
            Ltu => self.differ(sign, overflow),
            Equ => zero,
            Leu => {
                let less = self.differ(sign, overflow);
                self.either(less, zero)
            }
            Hi => self.select_flag(zero, false, carry),
            Sft => sign,
            Hs => carry,
            Oft => overflow,
            Rle => self.either(sign, zero),
            // Early culling never happens here, so the tests of its outcome never hold.
            _ => Value::FALSE,
        };
        if negated { self.negate(holds) } else { holds }
    }
}
