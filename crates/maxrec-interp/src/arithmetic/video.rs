//! Arithmetic on parts of words. Results are exact until they are saturated, or reach the second operation as a word.

use maxrec_isa::modifiers::{IntType, VideoOp, VideoReduce, VideoScale};
use maxrec_isa::{Reg, ops};

use super::bits::amount;
use super::{accepts, clamp, extend, negate_if, part};
use crate::Doubts;
use crate::lane::Lane;

/// The selected parts of `a` and `b`.
macro_rules! operands {
    ($lane:ident, $op:ident) => {
        (
            part($lane.get($op.a()), $op.select_a(), $op.type_a().is_signed()),
            part($lane.get($op.b()), $op.select_b(), $op.type_b().is_signed()),
        )
    };
}

/// The stage after the operation itself.
macro_rules! output {
    ($op:ident) => {
        output!($op, $op.signed_dest(), $op.sat())
    };
    ($op:ident, $signed:expr, $sat:expr) => {
        Output { op: $op.op(), signed: $signed, sat: $sat, c: $op.c(), dest: $op.dest(), cc: $op.cc() }
    };
}

struct Output {
    op: VideoOp,
    signed: bool,
    sat: bool,
    c: Reg,
    dest: Reg,
    cc: bool,
}

impl Output {
    fn write(self, lane: &mut Lane<'_>, value: i128) {
        let (shift, bits) = match self.op {
            VideoOp::Merge16High => (16, 16),
            VideoOp::Merge16Low => (0, 16),
            VideoOp::Merge8B0 => (0, 8),
            VideoOp::Merge8B2 => (16, 8),
            _ => (0, 32),
        };
        let value = if self.sat {
            let narrow = clamp(value, bits, self.signed);
            lane.doubt_if(narrow != clamp(value, 32, self.signed), Doubts::VIDEO);
            narrow
        } else {
            value
        };
        let c = || extend(lane.get(self.c), 32, self.signed);
        let result = match self.op {
            VideoOp::Pass => value,
            VideoOp::Accumulate => value + c(),
            VideoOp::Min | VideoOp::Max => {
                let word = extend(value, 32, self.signed);
                if self.op == VideoOp::Min { word.min(c()) } else { word.max(c()) }
            }
            _ => c() & !(((1 << bits) - 1) << shift) | extend(value, bits, false) << shift,
        };
        write(lane, self.dest, result, self.cc);
    }
}

fn write(lane: &mut Lane<'_>, dest: Reg, value: i128, cc: bool) {
    lane.set(dest, value as u32);
    if cc {
        lane.doubt(Doubts::CONDITION_CODES);
        lane.set_zero_and_sign(value as u32 == 0, (value as i32) < 0);
    }
}

/// Sources disagree where the signs differ and 32 bits cannot hold both operands.
fn doubt_mixed(lane: &Lane<'_>, a: i128, b: i128) {
    lane.doubt_if(a.min(b) < 0 && a.max(b) > i32::MAX.into(), Doubts::VIDEO);
}

pub(crate) fn vadd(lane: &mut Lane<'_>, op: ops::Vadd) {
    let (a, b) = operands!(lane, op);
    output!(op).write(lane, negate_if(a, op.neg_a()) + negate_if(b, op.neg_b()) + i128::from(op.plus_one()));
}

pub(crate) fn vabsdiff(lane: &mut Lane<'_>, op: ops::Vabsdiff) {
    let (a, b) = operands!(lane, op);
    output!(op).write(lane, (a - b).abs());
}

pub(crate) fn vmnmx(lane: &mut Lane<'_>, op: ops::Vmnmx) {
    let (a, b) = operands!(lane, op);
    doubt_mixed(lane, a, b);
    output!(op).write(lane, if op.max() { a.max(b) } else { a.min(b) });
}

pub(crate) fn vmad(lane: &mut Lane<'_>, op: ops::Vmad) {
    let (a, b) = operands!(lane, op);
    let signed = [op.type_a(), op.type_b()].into_iter().any(IntType::is_signed) || op.neg_a() || op.neg_c();
    let c = extend(lane.get(op.c()), 32, signed);
    let shift = match op.scale() {
        VideoScale::None | VideoScale::Reserved => 0,
        VideoScale::Shr7 => 7,
        VideoScale::Shr15 => 15,
    };
    lane.doubt_if(signed && (shift != 0 || op.sat()), Doubts::VIDEO);
    let value = (negate_if(a * b, op.neg_a()) + negate_if(c, op.neg_c()) + i128::from(op.plus_one())) >> shift;
    write(lane, op.dest(), if op.sat() { clamp(value, 32, signed) } else { value }, op.cc());
}

pub(crate) fn vset(lane: &mut Lane<'_>, op: ops::Vset) {
    let (a, b) = operands!(lane, op);
    lane.doubt(Doubts::VIDEO);
    output!(op, false, false).write(lane, accepts(op.compare(), a.cmp(&b)).into());
}

pub(crate) fn vsetp(lane: &mut Lane<'_>, op: ops::Vsetp) {
    let (a, b) = operands!(lane, op);
    doubt_mixed(lane, a, b);
    let result = accepts(op.compare(), a.cmp(&b));
    lane.set_combined([op.dest_pred(), op.dest_pred2()], [result, !result], op.combine(), op.condition());
}

pub(crate) fn vshl(lane: &mut Lane<'_>, op: ops::Vshl) {
    let (a, b) = operands!(lane, op);
    lane.doubt(Doubts::VIDEO);
    output!(op).write(lane, a << amount(b as u32, 32, op.wrap()));
}

pub(crate) fn vshr(lane: &mut Lane<'_>, op: ops::Vshr) {
    let (a, b) = operands!(lane, op);
    lane.doubt(Doubts::VIDEO);
    output!(op).write(lane, a >> amount(b as u32, 32, op.wrap()));
}

/// The bytes that each selector takes, a nibble for each, as its name spells them.
const BYTES_A: [u16; 15] =
    [0x0000, 0x1111, 0x2222, 0x3333, 0x3210, 0x4321, 0x5432, 0x6543, 0x3201, 0x3012, 0x0213, 0x3120, 0x1230, 0x2310, 0];
const BYTES_B: [u16; 12] = [0x4444, 0x5555, 0x6666, 0x7777, 0x7654, 0x6543, 0x5432, 0x4321, 0x4567, 0x6745, 0x5467, 0];

pub(crate) fn vabsdiff4(lane: &mut Lane<'_>, op: ops::Vabsdiff4) {
    let bytes = u64::from(lane.get(op.b())) << 32 | u64::from(lane.get(op.a()));
    let byte = |selector: u16, place: u32, signed| extend(bytes >> (8 * (selector >> (4 * place) & 7)), 8, signed);
    let mut result = i128::from(lane.get(op.c()));
    for place in (0..4).filter(|place| op.lanes() >> place & 1 != 0) {
        let a = byte(BYTES_A[op.bytes_a() as usize], place, op.signed_a());
        let difference = (a - byte(BYTES_B[op.bytes_b() as usize], place, op.signed_b())).abs();
        let difference = if op.sat() { clamp(difference, 8, op.signed_dest()) } else { difference };
        result = match op.reduce() {
            VideoReduce::Accumulate => result + difference,
            _ => result & !(0xff << (8 * place)) | (difference & 0xff) << (8 * place),
        };
    }
    lane.doubt(Doubts::VIDEO);
    write(lane, op.dest(), result, op.cc());
}
