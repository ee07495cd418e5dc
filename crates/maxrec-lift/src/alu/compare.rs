//! Comparisons, and logic on predicates.

use maxrec_ir::{Build, FloatMode, Immediate, Op, Value};
use maxrec_isa::modifiers::{BoolOp, FloatCompare, IntCompare};
use maxrec_isa::{Condition, Pred, Reg, Source, ops};

use super::ONE;
use crate::state::{Flag, Lift};

impl Lift<'_> {
    #[inline]
    pub(super) fn combine(&mut self, op: BoolOp, a: Value, condition: Condition) -> Value {
        if (op, condition) == (BoolOp::And, Condition::ALWAYS) {
            return a;
        }
        let b = self.condition(condition);
        match op {
            BoolOp::And => self.logical_and(a, b),
            BoolOp::Or => self.logical_or(a, b),
            BoolOp::Xor => self.logical_xor(a, b),
            BoolOp::Reserved => self.reserved(),
        }
    }

    /// Writes a bool and its negation, each combined with a condition.
    #[inline]
    pub(super) fn set_predicates(&mut self, dests: [Pred; 2], holds: Value, op: BoolOp, condition: Condition) {
        let first = self.combine(op, holds, condition);
        if !dests[1].is_true() {
            let fails = self.logical_not(holds);
            let second = self.combine(op, fails, condition);
            self.set_pred(dests[0], first);
            return self.set_pred(dests[1], second);
        }
        self.set_pred(dests[0], first);
    }

    fn set_mask(&mut self, dest: Reg, holds: Value, as_float: bool, cc: bool) {
        let mask = self.select(holds, if as_float { ONE } else { u32::MAX }, 0);
        self.integer_result(dest, mask, cc);
    }

    /// Compares two floats, or with [`Op::DCompare`] two doubles.
    pub(super) fn compare_floats(
        &mut self,
        op: Op,
        [a, b]: [Value; 2],
        compare: FloatCompare,
        mode: FloatMode,
    ) -> Value {
        match compare {
            FloatCompare::False | FloatCompare::True => Value::from_bool(compare == FloatCompare::True),
            FloatCompare::Num | FloatCompare::Nan => {
                let [a, b] =
                    [a, b].map(|value| if op == Op::DCompare { self.dis_nan(value) } else { self.fis_nan(value) });
                let has_nan = self.logical_or(a, b);
                if compare == FloatCompare::Nan { has_nan } else { self.logical_not(has_nan) }
            }
            // Maxwell numbers the other comparisons by their relations, as the IR does.
            _ => self.build(op, [a, b, Value::NONE], mode.with_relations(compare as u32).encode()),
        }
    }

    /// The comparison that follows from `a < b` and `a == b`.
    pub(super) fn compare_from(&mut self, compare: IntCompare, is_less: Value, is_equal: Value) -> Value {
        let holds = match compare {
            IntCompare::False | IntCompare::True => Value::FALSE,
            IntCompare::Lt | IntCompare::Ge => is_less,
            IntCompare::Eq | IntCompare::Ne => is_equal,
            IntCompare::Le | IntCompare::Gt => self.logical_or(is_less, is_equal),
        };
        if compare as u8 >= IntCompare::Gt as u8 { self.logical_not(holds) } else { holds }
    }

    #[inline]
    fn compare_integers(&mut self, a: Value, b: Value, compare: IntCompare, signed: bool, x: bool) -> Value {
        if x {
            return self.compare_extended(a, b, compare, signed);
        }
        let (less, at_most) = if signed { (Op::SLt, Op::SLe) } else { (Op::ULt, Op::ULe) };
        let (op, a, b) = match compare {
            IntCompare::False | IntCompare::True => return Value::from_bool(compare == IntCompare::True),
            IntCompare::Eq => (Op::IEq, a, b),
            IntCompare::Ne => (Op::INe, a, b),
            IntCompare::Lt => (less, a, b),
            IntCompare::Le => (at_most, a, b),
            IntCompare::Gt => (less, b, a),
            IntCompare::Ge => (at_most, b, a),
        };
        self.build(op, [a, b, Value::NONE], 0)
    }

    /// Goes on with a subtraction whose lower words have set the condition codes.
    #[cold]
    fn compare_extended(&mut self, a: Value, b: Value, compare: IntCompare, signed: bool) -> Value {
        let no_borrow = self.read_cc(Flag::Carry);
        let [less, at_most] =
            [IntCompare::Lt, IntCompare::Le].map(|compare| self.compare_integers(a, b, compare, signed, false));
        let (difference, borrow) = (self.isub(a, b), self.select(no_borrow, 0, 1));
        let difference = self.isub(difference, borrow);
        let (is_less, is_equal) = (self.select_bool(no_borrow, less, at_most), self.is_zero(difference, true));
        self.compare_from(compare, is_less, is_equal)
    }

    pub(crate) fn lift_isetp(&mut self, op: ops::Isetp) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let holds = self.compare_integers(a, b, op.compare(), op.signed(), op.x());
        self.set_predicates([op.dest_pred(), op.dest_pred2()], holds, op.combine(), op.condition());
    }

    pub(crate) fn lift_iset(&mut self, op: ops::Iset) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let holds = self.compare_integers(a, b, op.compare(), op.signed(), op.x());
        let holds = self.combine(op.combine(), holds, op.condition());
        if op.cc() && op.x() {
            self.unconfirmed();
        }
        self.set_mask(op.dest(), holds, op.bool_float(), op.cc());
    }

    pub(crate) fn lift_icmp(&mut self, op: ops::Icmp) {
        let (a, b, c) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let holds = self.compare_integers(c, Value::ZERO, op.compare(), op.signed(), false);
        let result = self.select(holds, a, b);
        self.set_reg(op.dest(), result);
    }

    pub(crate) fn lift_fcmp(&mut self, op: ops::Fcmp) {
        let (a, b, c) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let holds = self.compare_floats(Op::FCompare, [c, Value::ZERO], op.compare(), FloatMode::flush_if(op.ftz()));
        let result = self.select(holds, a, b);
        self.set_reg(op.dest(), result);
    }

    pub(crate) fn lift_fsetp(&mut self, op: ops::Fsetp) {
        let operands =
            [self.float(Source::Register(op.a()), op.abs_a(), op.neg_a()), self.float(op.b(), op.abs_b(), op.neg_b())];
        let holds = self.compare_floats(Op::FCompare, operands, op.compare(), FloatMode::flush_if(op.ftz()));
        self.set_predicates([op.dest_pred(), op.dest_pred2()], holds, op.combine(), op.condition());
    }

    pub(crate) fn lift_fset(&mut self, op: ops::Fset) {
        let operands =
            [self.float(Source::Register(op.a()), op.abs_a(), op.neg_a()), self.float(op.b(), op.abs_b(), op.neg_b())];
        let holds = self.compare_floats(Op::FCompare, operands, op.compare(), FloatMode::flush_if(op.ftz()));
        let holds = self.combine(op.combine(), holds, op.condition());
        self.set_mask(op.dest(), holds, op.bool_float(), op.cc());
    }

    pub(crate) fn lift_dsetp(&mut self, op: ops::Dsetp) {
        let operands = [
            self.double_source(Source::Register(op.a()), op.abs_a(), op.neg_a()),
            self.double_source(op.b(), op.abs_b(), op.neg_b()),
        ];
        let holds = self.compare_floats(Op::DCompare, operands, op.compare(), FloatMode::KEEP);
        self.set_predicates([op.dest_pred(), op.dest_pred2()], holds, op.combine(), op.condition());
    }

    pub(crate) fn lift_dset(&mut self, op: ops::Dset) {
        let operands = [
            self.double_source(Source::Register(op.a()), op.abs_a(), op.neg_a()),
            self.double_source(op.b(), op.abs_b(), op.neg_b()),
        ];
        let holds = self.compare_floats(Op::DCompare, operands, op.compare(), FloatMode::KEEP);
        let holds = self.combine(op.combine(), holds, op.condition());
        self.set_mask(op.dest(), holds, op.bool_float(), op.cc());
    }

    pub(crate) fn lift_pset(&mut self, op: ops::Pset) {
        let a = self.condition(op.a());
        let holds = self.combine(op.op(), a, op.b());
        let holds = self.combine(op.combine(), holds, op.condition());
        self.set_mask(op.dest(), holds, op.bool_float(), op.cc());
    }

    pub(crate) fn lift_psetp(&mut self, op: ops::Psetp) {
        let a = self.condition(op.a());
        let [first, second] = [a, self.logical_not(a)].map(|a| {
            let holds = self.combine(op.op(), a, op.b());
            self.combine(op.combine(), holds, op.condition())
        });
        self.set_pred(op.dest_pred(), first);
        self.set_pred(op.dest_pred2(), second);
    }

    pub(crate) fn lift_cset(&mut self, op: ops::Cset) {
        let holds = self.flow_test(op.test());
        let holds = self.combine(op.combine(), holds, op.condition());
        self.set_mask(op.dest(), holds, op.bool_float(), op.cc());
    }

    pub(crate) fn lift_csetp(&mut self, op: ops::Csetp) {
        let holds = self.flow_test(op.test());
        self.set_predicates([op.dest_pred(), op.dest_pred2()], holds, op.combine(), op.condition());
    }
}
