//! Arithmetic on bytes and halves, which is exact until its result is cut or clamped.

use maxrec_ir::{Build, Field, Value};
use maxrec_isa::modifiers::{BytesA, BytesB, IntCompare, IntType, Select, VideoOp, VideoReduce, VideoScale};
use maxrec_isa::{Reg, Source, ops};

use super::int64::I64;
use super::parts::int_type;
use crate::state::Lift;

/// How a result reaches its register.
struct Output {
    dest: Reg,
    c: Reg,
    op: VideoOp,
    signed: bool,
    sat: bool,
    cc: bool,
}

macro_rules! operands {
    ($this:ident, $op:ident) => {
        (
            $this.video_operand(Source::Register($op.a()), $op.type_a(), $op.select_a()),
            $this.video_operand($op.b(), $op.type_b(), $op.select_b()),
        )
    };
}

macro_rules! output {
    ($op:ident) => {
        Output { dest: $op.dest(), c: $op.c(), op: $op.op(), signed: $op.signed_dest(), sat: $op.sat(), cc: $op.cc() }
    };
}

/// The bytes of `b:a` that each value of VABSDIFF4's selectors takes, the first lane's lowest.
const BYTES_A: [u32; BytesA::Reserved as usize] =
    [0x0000, 0x1111, 0x2222, 0x3333, 0x3210, 0x4321, 0x5432, 0x6543, 0x3201, 0x3012, 0x0213, 0x3120, 0x1230, 0x2310];
const BYTES_B: [u32; BytesB::Reserved as usize] =
    [0x4444, 0x5555, 0x6666, 0x7777, 0x7654, 0x6543, 0x5432, 0x4321, 0x4567, 0x6745, 0x5467];

impl Lift<'_> {
    fn video_operand(&mut self, source: Source, ty: IntType, select: Select) -> I64 {
        let byte = match select {
            Select::H0 | Select::Word => 0,
            Select::H1 => 2,
            Select::Reserved => return I64 { low: self.reserved(), high: Value::ZERO },
            byte => byte as u32,
        };
        let word = self.source(source);
        let part = self.part(word, ty, byte);
        self.widen(part, ty.is_signed())
    }

    /// Sources disagree on the order of a negative number and an unsigned word.
    fn note_order(&mut self, types: [IntType; 2]) {
        if types.contains(&IntType::U32) && types.into_iter().any(IntType::is_signed) {
            self.unconfirmed();
        }
    }

    fn video_result(&mut self, value: I64, output: Output) {
        let c = self.reg(output.c);
        let field = match output.op {
            VideoOp::Merge16High => Some(Field::new(16, 16)),
            VideoOp::Merge16Low => Some(Field::new(0, 16)),
            VideoOp::Merge8B0 => Some(Field::new(0, 8)),
            VideoOp::Merge8B2 => Some(Field::new(16, 8)),
            _ => None,
        };
        if output.cc || output.sat && field.is_some() {
            self.unconfirmed();
        }
        let value = if output.sat {
            let clamped = self.i64_saturate(value, field.map_or(32, Field::count), output.signed);
            self.widen(clamped, output.signed)
        } else {
            value
        };
        let result = match (field, output.op) {
            (Some(field), _) => self.insert(c, value.low, field),
            (_, VideoOp::Accumulate) => self.iadd(value.low, c),
            (_, VideoOp::Min) if output.signed => self.smin(value.low, c),
            (_, VideoOp::Max) if output.signed => self.smax(value.low, c),
            (_, VideoOp::Min) => self.umin(value.low, c),
            (_, VideoOp::Max) => self.umax(value.low, c),
            _ => value.low,
        };
        self.integer_result(output.dest, result, output.cc);
    }

    /// `a + b`, with the modifiers that negate one of them or add one.
    fn video_sum(&mut self, a: I64, b: I64, [neg_a, neg_b, plus_one]: [bool; 3]) -> I64 {
        let a = if neg_a { self.i64_negate(a) } else { a };
        let b = if neg_b { self.i64_negate(b) } else { b };
        let (sum, one) = (self.i64_add(a, b), self.i64_literal(1));
        if plus_one { self.i64_add(sum, one) } else { sum }
    }

    pub(crate) fn lift_vadd(&mut self, op: ops::Vadd) {
        let (a, b) = operands!(self, op);
        let sum = self.video_sum(a, b, [op.neg_a(), op.neg_b(), op.plus_one()]);
        self.video_result(sum, output!(op));
    }

    pub(crate) fn lift_vabsdiff(&mut self, op: ops::Vabsdiff) {
        let (a, b) = operands!(self, op);
        let difference = self.video_sum(a, b, [false, true, false]);
        let is_negative = self.slt(difference.high, 0);
        let distance = self.i64_negate_if(is_negative, difference);
        self.video_result(distance, output!(op));
    }

    pub(crate) fn lift_vmnmx(&mut self, op: ops::Vmnmx) {
        self.note_order([op.type_a(), op.type_b()]);
        let (a, b) = operands!(self, op);
        let is_less = self.i64_less(a, b);
        let chosen = if op.max() { self.i64_select(is_less, b, a) } else { self.i64_select(is_less, a, b) };
        self.video_result(chosen, output!(op));
    }

    pub(crate) fn lift_vmad(&mut self, op: ops::Vmad) {
        let ((a, b), c) = (operands!(self, op), self.reg(op.c()));
        let (signed_a, signed_b) = (op.type_a().is_signed(), op.type_b().is_signed());
        let signed = signed_a || signed_b || op.neg_a() || op.neg_c();
        let product =
            I64 { low: self.imul(a.low, b.low), high: self.high_product((a.low, signed_a), (b.low, signed_b)) };
        let c = self.widen(c, signed);
        let mut sum = self.video_sum(product, c, [op.neg_a(), op.neg_c(), op.plus_one()]);
        let shift = match op.scale() {
            VideoScale::None => None,
            VideoScale::Shr7 => Some(self.literal(7)),
            VideoScale::Shr15 => Some(self.literal(15)),
            VideoScale::Reserved => Some(self.reserved()),
        };
        if let Some(shift) = shift {
            sum = self.i64_shift_right(sum, shift, signed);
        }
        let result = match (op.sat(), signed) {
            (false, _) => sum.low,
            (true, true) => self.i64_saturate(sum, 32, true),
            (true, false) => {
                let fits = self.ieq(sum.high, 0);
                self.select(fits, sum.low, u32::MAX)
            }
        };
        if op.cc() || signed && (op.sat() || op.scale() != VideoScale::None) {
            self.unconfirmed();
        }
        self.integer_result(op.dest(), result, op.cc());
    }

    fn video_compare(&mut self, (a, b): (I64, I64), compare: IntCompare) -> Value {
        let (same_low, same_high) = (self.ieq(a.low, b.low), self.ieq(a.high, b.high));
        let (is_less, is_equal) = (self.i64_less(a, b), self.logical_and(same_low, same_high));
        self.compare_from(compare, is_less, is_equal)
    }

    pub(crate) fn lift_vset(&mut self, op: ops::Vset) {
        self.unconfirmed();
        let operands = operands!(self, op);
        let holds = self.video_compare(operands, op.compare());
        let value = I64 { low: self.select(holds, 1, 0), high: Value::ZERO };
        self.video_result(
            value,
            Output { dest: op.dest(), c: op.c(), op: op.op(), signed: false, sat: false, cc: op.cc() },
        );
    }

    pub(crate) fn lift_vsetp(&mut self, op: ops::Vsetp) {
        self.note_order([op.type_a(), op.type_b()]);
        let operands = operands!(self, op);
        let holds = self.video_compare(operands, op.compare());
        self.set_predicates([op.dest_pred(), op.dest_pred2()], holds, op.combine(), op.condition());
    }

    fn video_amount(&mut self, amount: I64, wrap: bool) -> Value {
        self.unconfirmed();
        if wrap { self.and(amount.low, 31) } else { self.umin(amount.low, 32) }
    }

    pub(crate) fn lift_vshl(&mut self, op: ops::Vshl) {
        let (a, b) = operands!(self, op);
        let amount = self.video_amount(b, op.wrap());
        let mut shifted = self.i64_shift_left(a, amount);
        if !op.type_a().is_signed() {
            shifted.high = self.umin(shifted.high, 1);
        }
        self.video_result(shifted, output!(op));
    }

    pub(crate) fn lift_vshr(&mut self, op: ops::Vshr) {
        let (a, b) = operands!(self, op);
        let amount = self.video_amount(b, op.wrap());
        let shifted = self.i64_shift_right(a, amount, true);
        self.video_result(shifted, output!(op));
    }

    pub(crate) fn lift_vabsdiff4(&mut self, op: ops::Vabsdiff4) {
        self.unconfirmed();
        let (words, mut result) = ([self.reg(op.a()), self.reg(op.b())], self.reg(op.c()));
        let (Some(&bytes_a), Some(&bytes_b), false) = (
            BYTES_A.get(op.bytes_a() as usize),
            BYTES_B.get(op.bytes_b() as usize),
            op.reduce() == VideoReduce::Reserved,
        ) else {
            self.reserved();
            return;
        };
        for lane in (0..4).filter(|lane| op.lanes() >> lane & 1 != 0) {
            let [a, b] = [(bytes_a, op.signed_a()), (bytes_b, op.signed_b())].map(|(bytes, signed)| {
                let byte = bytes >> (4 * lane) & 7;
                self.part(words[byte as usize / 4], int_type(8, signed), byte % 4)
            });
            let difference = self.isub(a, b);
            let distance = self.sabs(difference);
            let distance =
                if op.sat() { self.umin(distance, if op.signed_dest() { 127u32 } else { 255 }) } else { distance };
            result = match op.reduce() {
                VideoReduce::Accumulate => self.iadd(result, distance),
                _ => self.insert(result, distance, Field::new(8 * lane, 8)),
            };
        }
        self.integer_result(op.dest(), result, op.cc());
    }
}
