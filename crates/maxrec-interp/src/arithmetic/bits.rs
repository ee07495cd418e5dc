//! Logic, shifts and bit fields.

use maxrec_isa::modifiers::{Extended, FunnelType, LogicOp, Permute, ResultTest};
use maxrec_isa::{Pred, Reg, ops};

use super::extend;
use crate::Doubts;
use crate::lane::{Flag, Lane};

fn invert_if(value: u32, invert: bool) -> u32 {
    if invert { !value } else { value }
}

/// `x` only chains Z from the word before.
fn write(lane: &mut Lane<'_>, dest: Reg, value: u32, x: bool, cc: bool, flag_doubts: Doubts) {
    lane.doubt_if(x, Doubts::EXTENDED);
    lane.set(dest, value);
    if cc {
        lane.doubt(flag_doubts);
        lane.set_zero_and_sign(value == 0 && (!x || lane.flag(Flag::Zero)), value.cast_signed() < 0);
    }
}

fn write_test(lane: &mut Lane<'_>, dest: Pred, test: ResultTest, value: u32, x: bool) {
    lane.doubt_if(x, Doubts::EXTENDED);
    let result = match test {
        ResultTest::False => false,
        ResultTest::True => true,
        ResultTest::Zero => value == 0,
        ResultTest::NonZero => value != 0,
    };
    lane.set_pred(dest, result);
}

pub(crate) fn lop(lane: &mut Lane<'_>, op: ops::Lop) {
    let a = || invert_if(lane.get(op.a()), op.not_a());
    let b = invert_if(lane.get(op.b()), op.not_b());
    let value = match op.op() {
        LogicOp::And => a() & b,
        LogicOp::Or => a() | b,
        LogicOp::Xor => a() ^ b,
        LogicOp::PassB => b,
    };
    write_test(lane, op.dest_pred(), op.test(), value, op.x());
    write(lane, op.dest(), value, op.x(), op.cc(), Doubts::empty());
}

pub(crate) fn lop3(lane: &mut Lane<'_>, op: ops::Lop3) {
    let (a, b, c) = (lane.get(op.a()), lane.get(op.b()), lane.get(op.c()));
    let term = |row: u32| invert_if(a, row & 4 == 0) & invert_if(b, row & 2 == 0) & invert_if(c, row & 1 == 0);
    let value = (0..8).filter(|row| op.table() >> row & 1 != 0).fold(0, |value, row| value | term(row));
    write_test(lane, op.dest_pred(), op.test(), value, op.x());
    write(lane, op.dest(), value, op.x(), op.cc(), Doubts::empty());
}

pub(super) fn amount(amount: u32, width: u32, wrap: bool) -> u32 {
    if wrap { amount % width } else { amount.min(width) }
}

pub(crate) fn shl(lane: &mut Lane<'_>, op: ops::Shl) {
    let value = lane.get(op.a()).unbounded_shl(amount(lane.get(op.b()), 32, op.wrap()));
    write(lane, op.dest(), value, op.x(), op.cc(), Doubts::CONDITION_CODES);
}

fn reverse_if(value: u32, reverse: bool) -> u32 {
    if reverse { value.reverse_bits() } else { value }
}

pub(crate) fn shr(lane: &mut Lane<'_>, op: ops::Shr) {
    let a = extend(reverse_if(lane.get(op.a()), op.reverse()), 32, op.signed());
    let value = (a >> amount(lane.get(op.b()), 32, op.wrap())) as u32;
    write(lane, op.dest(), value, op.extended() != Extended::None, op.cc(), Doubts::CONDITION_CODES);
}

pub(crate) fn shf(lane: &mut Lane<'_>, op: ops::Shf) {
    let wide = u64::from(lane.get(op.c())) << 32 | u64::from(lane.get(op.a()));
    let wide = extend(wide, 64, op.funnel_type() == FunnelType::S64);
    let amount = amount(lane.get(op.b()), if op.funnel_type() == FunnelType::U32 { 32 } else { 64 }, op.wrap());
    let shifted = if op.right() { wide >> amount } else { wide << amount };
    let value = (shifted >> if op.high() || !op.right() { 32 } else { 0 }) as u32;
    write(lane, op.dest(), value, op.x(), op.cc(), Doubts::CONDITION_CODES);
}

/// The position and the length of a bit field.
fn field(control: u32) -> (u32, u32) {
    ((control & 0xff).min(32), (control >> 8 & 0xff).min(32))
}

pub(crate) fn bfe(lane: &mut Lane<'_>, op: ops::Bfe) {
    let a = extend(reverse_if(lane.get(op.a()), op.reverse()), 32, op.signed());
    let (position, length) = field(lane.get(op.b()));
    let value = if length == 0 { 0 } else { extend(a >> position, length, op.signed()) };
    lane.set_with_flags(op.dest(), value as u32, op.cc());
}

pub(crate) fn bfi(lane: &mut Lane<'_>, op: ops::Bfi) {
    let (position, length) = field(lane.get(op.b()));
    let mask = (!u32::MAX.unbounded_shl(length)).unbounded_shl(position);
    let value = lane.get(op.a()).unbounded_shl(position) & mask | lane.get(op.c()) & !mask;
    lane.set_with_flags(op.dest(), value, op.cc());
}

pub(crate) fn flo(lane: &mut Lane<'_>, op: ops::Flo) {
    let b = invert_if(lane.get(op.b()), op.not_b());
    let position = invert_if(b, op.signed() && b.cast_signed() < 0).checked_ilog2();
    let value = position.map_or(u32::MAX, |position| if op.shift() { 31 - position } else { position });
    write(lane, op.dest(), value, false, op.cc(), Doubts::CONDITION_CODES);
}

pub(crate) fn popc(lane: &mut Lane<'_>, op: ops::Popc) {
    lane.set(op.dest(), invert_if(lane.get(op.b()), op.not_b()).count_ones());
}

pub(crate) fn prmt(lane: &mut Lane<'_>, op: ops::Prmt) {
    let bytes = (u64::from(lane.get(op.c())) << 32 | u64::from(lane.get(op.a()))).to_le_bytes();
    let control = lane.get(op.b());
    let first = control & 3;
    let result = [0, 1, 2, 3].map(|place: u32| {
        let selector = match op.mode() {
            Permute::Index | Permute::Reserved => control >> (4 * place) & 15,
            Permute::F4e => first + place,
            Permute::B4e => first.wrapping_sub(place) % 8,
            Permute::Rc8 => first,
            Permute::Ecl => first.max(place),
            Permute::Ecr => first.min(place),
            Permute::Rc16 => first % 2 * 2 + place % 2,
        };
        let byte = bytes[selector as usize % 8];
        if selector < 8 { byte } else { (byte.cast_signed() >> 7).cast_unsigned() }
    });
    lane.set(op.dest(), u32::from_le_bytes(result));
}
