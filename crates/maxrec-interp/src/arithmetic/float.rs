//! Single and double precision.

use maxrec_isa::modifiers::FloatType::{F32, F64};
use maxrec_isa::modifiers::{Denormals, Function, Rounding, Scale};
use maxrec_isa::ops;

use super::ieee::{Exact, compare, factors, flush, saturate, to_bits, with_signs};
use crate::Doubts;
use crate::lane::{Lane, combine};

fn single_result(lane: &Lane<'_>, exact: Exact, rounding: Rounding, ftz: bool, sat: bool) -> f64 {
    saturate(flush(lane.round(exact, F32, rounding), F32, ftz), sat)
}

/// The operands `a` and `b` with their signs.
macro_rules! operands {
    ($lane:ident.$read:ident($op:ident $(, $ftz:expr)?)) => {(
        with_signs($lane.$read($op.a() $(, $ftz)?), $op.neg_a(), $op.abs_a()),
        with_signs($lane.$read($op.b() $(, $ftz)?), $op.neg_b(), $op.abs_b()),
    )};
}

pub(crate) fn fadd(lane: &mut Lane<'_>, op: ops::Fadd) {
    let (a, b) = operands!(lane.single(op, op.ftz()));
    lane.set_float(op.dest(), single_result(lane, Exact::Sum(a, b), op.rounding(), op.ftz(), op.sat()), F32, op.cc());
}

pub(crate) fn fmul(lane: &mut Lane<'_>, op: ops::Fmul) {
    let ftz = op.denormals() != Denormals::Keep;
    let scale = match op.scale() {
        Scale::None | Scale::Reserved => 1.0,
        Scale::Div2 => 0.5,
        Scale::Div4 => 0.25,
        Scale::Div8 => 0.125,
        Scale::Mul8 => 8.0,
        Scale::Mul4 => 4.0,
        Scale::Mul2 => 2.0,
    };
    let a = lane.single(op.a(), ftz) * scale;
    let a = single_result(lane, Exact::Value(a), Rounding::Nearest, ftz, false);
    let (a, b) = factors(a, with_signs(lane.single(op.b(), ftz), op.neg_b(), false), op.denormals() == Denormals::Fmz);
    lane.set_float(op.dest(), single_result(lane, Exact::Product(a, b), op.rounding(), ftz, op.sat()), F32, op.cc());
}

pub(crate) fn ffma(lane: &mut Lane<'_>, op: ops::Ffma) {
    let ftz = op.denormals() != Denormals::Keep;
    let a = with_signs(lane.single(op.a(), ftz), op.neg_a(), false);
    let b = with_signs(lane.single(op.b(), ftz), op.neg_b(), false);
    let c = with_signs(lane.single(op.c(), ftz), op.neg_c(), false);
    let (a, b) = factors(a, b, op.denormals() == Denormals::Fmz);
    lane.set_float(op.dest(), single_result(lane, Exact::Fused(a, b, c), op.rounding(), ftz, op.sat()), F32, op.cc());
}

pub(crate) fn fmnmx(lane: &mut Lane<'_>, op: ops::Fmnmx) {
    let (a, b) = operands!(lane.single(op, op.ftz()));
    lane.set_float(op.dest(), lane.min_max(a, b, lane.holds(op.condition())), F32, op.cc());
}

pub(crate) fn fcmp(lane: &mut Lane<'_>, op: ops::Fcmp) {
    let first = compare(op.compare(), lane.single(op.c(), op.ftz()), 0.0);
    lane.put(op.dest(), if first { lane.peek(op.a()) } else { lane.peek(op.b()) });
}

pub(crate) fn fset(lane: &mut Lane<'_>, op: ops::Fset) {
    let (a, b) = operands!(lane.single(op, op.ftz()));
    let result = combine(op.combine(), compare(op.compare(), a, b), lane.holds(op.condition()));
    lane.set_bool(op.dest(), result, op.bool_float(), op.cc());
}

pub(crate) fn fsetp(lane: &mut Lane<'_>, op: ops::Fsetp) {
    let (a, b) = operands!(lane.single(op, op.ftz()));
    let result = compare(op.compare(), a, b);
    lane.set_combined([op.dest_pred(), op.dest_pred2()], [result, !result], op.combine(), op.condition());
}

/// The slow path is right for all operands, so it is taken unless both are far from the ends of the range.
pub(crate) fn fchk(lane: &mut Lane<'_>, op: ops::Fchk) {
    let (a, b) = operands!(lane.single(op, false));
    let [a, b] = [a, b].map(|value| ((value as f32).to_bits() >> 23 & 0xff).cast_signed() - 127);
    let is_easy = a.abs().max(b.abs()) <= 47;
    lane.doubt(Doubts::BY_NAME);
    lane.set_pred(op.dest_pred(), !is_easy);
}

pub(crate) fn fswzadd(lane: &mut Lane<'_>, op: ops::Fswzadd) {
    let operation = |place: u32| op.operations() >> (2 * place) & 3;
    let place = lane.number % 4;
    // Derivatives are settled by their use in compilers.
    let is_settled = operation(place) == operation(3 - place) || matches!(op.operations(), 0x99 | 0x66 | 0xa5 | 0x5a);
    lane.doubt_if(!is_settled, Doubts::QUAD_ORDER);
    let (a, b) = (lane.single(op.a(), op.ftz()), lane.single(op.b(), op.ftz()));
    let sum =
        [Exact::Sum(a, b), Exact::Sum(-a, b), Exact::Sum(a, -b), Exact::Sum(0.0, b)][operation(3 - place) as usize];
    lane.set_float(op.dest(), single_result(lane, sum, op.rounding(), op.ftz(), false), F32, op.cc());
}

pub(crate) fn mufu(lane: &mut Lane<'_>, op: ops::Mufu) {
    let is_double = matches!(op.function(), Function::Rcp64H | Function::Rsq64H);
    let a = if is_double {
        flush(f64::from_bits(u64::from(lane.get(op.a())) << 32), F64, true)
    } else {
        lane.single(op.a(), true)
    };
    let a = with_signs(a, op.neg_a(), op.abs_a());
    let value = match op.function() {
        Function::Cos => a.cos(),
        Function::Sin => a.sin(),
        Function::Ex2 => a.exp2(),
        Function::Lg2 => a.log2(),
        Function::Rcp | Function::Rcp64H => a.recip(),
        Function::Rsq | Function::Rsq64H => a.sqrt().recip(),
        Function::Sqrt | Function::Reserved => a.sqrt(),
    };
    lane.doubt(Doubts::MUFU);
    if is_double {
        lane.set(op.dest(), (to_bits(saturate(flush(value, F64, true), op.sat()), F64) >> 32) as u32);
    } else {
        let result = single_result(lane, Exact::Value(value), Rounding::Nearest, true, op.sat());
        lane.set_float(op.dest(), result, F32, false);
    }
}

/// The hardware's reduced form means something only to MUFU, which here takes the operand itself.
pub(crate) fn rro(lane: &mut Lane<'_>, op: ops::Rro) {
    lane.doubt(Doubts::MUFU);
    lane.set_float(op.dest(), with_signs(lane.single(op.b(), false), op.neg_b(), op.abs_b()), F32, false);
}

pub(crate) fn dadd(lane: &mut Lane<'_>, op: ops::Dadd) {
    let (a, b) = operands!(lane.double(op));
    lane.set_float(op.dest(), lane.round(Exact::Sum(a, b), F64, op.rounding()), F64, op.cc());
}

pub(crate) fn dmul(lane: &mut Lane<'_>, op: ops::Dmul) {
    let product = Exact::Product(lane.double(op.a()), with_signs(lane.double(op.b()), op.neg_b(), false));
    lane.set_float(op.dest(), lane.round(product, F64, op.rounding()), F64, op.cc());
}

pub(crate) fn dfma(lane: &mut Lane<'_>, op: ops::Dfma) {
    let b = with_signs(lane.double(op.b()), op.neg_b(), false);
    let c = with_signs(lane.double(op.c()), op.neg_c(), false);
    lane.set_float(op.dest(), lane.round(Exact::Fused(lane.double(op.a()), b, c), F64, op.rounding()), F64, op.cc());
}

pub(crate) fn dmnmx(lane: &mut Lane<'_>, op: ops::Dmnmx) {
    let (a, b) = operands!(lane.double(op));
    lane.set_float(op.dest(), lane.min_max(a, b, lane.holds(op.condition())), F64, op.cc());
}

pub(crate) fn dset(lane: &mut Lane<'_>, op: ops::Dset) {
    let (a, b) = operands!(lane.double(op));
    let result = combine(op.combine(), compare(op.compare(), a, b), lane.holds(op.condition()));
    lane.set_bool(op.dest(), result, op.bool_float(), op.cc());
}

pub(crate) fn dsetp(lane: &mut Lane<'_>, op: ops::Dsetp) {
    let (a, b) = operands!(lane.double(op));
    let result = compare(op.compare(), a, b);
    lane.set_combined([op.dest_pred(), op.dest_pred2()], [result, !result], op.combine(), op.condition());
}
