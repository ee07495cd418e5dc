//! Pairs of half-precision floats, low one first.

use maxrec_isa::modifiers::FloatType::{F16, F32};
use maxrec_isa::modifiers::{Denormals, Merge, Rounding, Swizzle};
use maxrec_isa::{Reg, ops};

use super::ieee::{Exact, compare, factors, flush, saturate, to_bits, with_signs};
use crate::Doubts;
use crate::lane::{Lane, Operand, combine};

const BOTH: [usize; 2] = [0, 1];

fn halves(lane: &Lane<'_>, source: impl Operand, swizzle: Swizzle, [neg, abs]: [bool; 2], ftz: bool) -> [f64; 2] {
    let half = |shift: u32| lane.number((lane.get(source) >> shift).into(), F16);
    let values = match swizzle {
        Swizzle::H1H0 => [half(0), half(16)],
        Swizzle::H0H0 => [half(0); 2],
        Swizzle::H1H1 => [half(16); 2],
        Swizzle::F32 => [lane.single(source, false); 2],
    };
    values.map(|value| with_signs(flush(value, F16, ftz), neg, abs))
}

/// The operands `a` and `b` with their swizzles and signs.
macro_rules! operands {
    ($lane:ident, $op:ident, $ftz:expr) => {
        (
            halves($lane, $op.a(), $op.swizzle_a(), [$op.neg_a(), $op.abs_a()], $ftz),
            halves($lane, $op.b(), $op.swizzle_b(), [$op.neg_b(), $op.abs_b()], $ftz),
        )
    };
}

fn write(lane: &mut Lane<'_>, dest: Reg, results: [Exact; 2], merge: Merge, ftz: bool, sat: bool) {
    let [low, high] = results.map(|exact| saturate(flush(lane.round(exact, F16, Rounding::Nearest), F16, ftz), sat));
    let bits = |value: f64| {
        lane.doubt_if(value.is_nan(), Doubts::HOST_FLOAT);
        to_bits(value, F16) as u32
    };
    let word = match merge {
        Merge::Both => bits(high) << 16 | bits(low),
        Merge::H0 => lane.get(dest) & 0xffff_0000 | bits(low),
        Merge::H1 => bits(high) << 16 | lane.get(dest) & 0xffff,
        Merge::F32 => return lane.set_float(dest, low, F32, false),
    };
    lane.set(dest, word);
}

pub(crate) fn hadd2(lane: &mut Lane<'_>, op: ops::Hadd2) {
    let (a, b) = operands!(lane, op, op.ftz());
    write(lane, op.dest(), BOTH.map(|half| Exact::Sum(a[half], b[half])), op.merge(), op.ftz(), op.sat());
}

pub(crate) fn hmul2(lane: &mut Lane<'_>, op: ops::Hmul2) {
    let ftz = op.denormals() != Denormals::Keep;
    let (a, b) = operands!(lane, op, ftz);
    let products = BOTH.map(|half| factors(a[half], b[half], op.denormals() == Denormals::Fmz));
    write(lane, op.dest(), products.map(|(a, b)| Exact::Product(a, b)), op.merge(), ftz, op.sat());
}

pub(crate) fn hfma2(lane: &mut Lane<'_>, op: ops::Hfma2) {
    let ftz = op.denormals() != Denormals::Keep;
    let a = halves(lane, op.a(), op.swizzle_a(), [false; 2], ftz);
    let b = halves(lane, op.b(), op.swizzle_b(), [op.neg_b(), false], ftz);
    let c = halves(lane, op.c(), op.swizzle_c(), [op.neg_c(), false], ftz);
    let results = BOTH.map(|half| {
        let (a, b) = factors(a[half], b[half], op.denormals() == Denormals::Fmz);
        Exact::Fused(a, b, c[half])
    });
    write(lane, op.dest(), results, op.merge(), ftz, op.sat());
}

pub(crate) fn hset2(lane: &mut Lane<'_>, op: ops::Hset2) {
    let (a, b) = operands!(lane, op, op.ftz());
    let result = if op.bool_float() { to_bits(1.0, F16) as u32 } else { 0xffff };
    let holds =
        |half: usize| combine(op.combine(), compare(op.compare(), a[half], b[half]), lane.holds(op.condition()));
    let [low, high] = BOTH.map(|half| if holds(half) { result } else { 0 });
    lane.set(op.dest(), high << 16 | low);
}

pub(crate) fn hsetp2(lane: &mut Lane<'_>, op: ops::Hsetp2) {
    let (a, b) = operands!(lane, op, op.ftz());
    let mut results = BOTH.map(|half| compare(op.compare(), a[half], b[half]));
    if op.both() {
        let combined = |result| combine(op.combine(), result, lane.holds(op.condition()));
        let (both, combined_first) = (results[0] && results[1], combined(results[0]) && combined(results[1]));
        results = [both, !both];
        lane.doubt_if(results.map(combined) != [combined_first, !combined_first], Doubts::HALF_AND);
    }
    lane.set_combined([op.dest_pred(), op.dest_pred2()], results, op.combine(), op.condition());
}
