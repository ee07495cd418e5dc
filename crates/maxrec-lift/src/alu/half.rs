//! Pairs of half-precision numbers. They are computed as floats, whose 24 bits make a second rounding of a sum or a
//! product harmless.

use maxrec_ir::{Build, Field, FloatMode, Op, Value};
use maxrec_isa::modifiers::{BoolOp, Denormals, FloatCompare, Merge, Swizzle};
use maxrec_isa::{Condition, Reg, Source, ops};

use super::{EXPONENT_BIAS, FRACTION_BITS, ONE, SIGN};
use crate::state::Lift;

const HALF_ONE: u32 = 0x3c00;
const HALF_EXPONENT: u32 = 0x7c00;
const HALF_FRACTION: u32 = 0x03ff;
/// 2^-14, as a float.
const LEAST_NORMAL_HALF: u32 = (EXPONENT_BIAS - 14) << FRACTION_BITS;

type Pair = [Value; 2];

/// An operand with its swizzle, absolute value and negation.
type Operand = (Source, Swizzle, bool, bool);

impl Lift<'_> {
    fn flush_half2(&mut self, pair: Value) -> Value {
        [0, 16].into_iter().fold(pair, |pair, place| {
            let (exponent, cleared) =
                (self.and(pair, HALF_EXPONENT << place), self.and(pair, !(HALF_FRACTION << place)));
            let is_tiny = self.ieq(exponent, 0);
            self.select(is_tiny, cleared, pair)
        })
    }

    pub(super) fn half_to_float(&mut self, pair: Value, high: bool) -> Value {
        let floats = self.unpack_half2(pair);
        self.extract(floats, high.into())
    }

    pub(crate) fn pack_pair(&mut self, pair: Pair) -> Value {
        let floats = self.vector(&pair);
        self.pack_half2(floats)
    }

    /// An operand in single precision is taken as it is, but FTZ flushes it where it would a half.
    fn single_as_half(&mut self, word: Value, ftz: bool) -> Value {
        if !ftz {
            return word;
        }
        let (magnitude, sign) = (self.and(word, !SIGN), self.and(word, SIGN));
        let is_tiny = self.ult(magnitude, LEAST_NORMAL_HALF);
        self.select(is_tiny, sign, word)
    }

    /// Whether rounding to a float first may give the wrong half, and the request forbids that.
    fn must_round_once(&self, swizzles: [Swizzle; 2]) -> bool {
        self.cx.options().exact && swizzles.contains(&Swizzle::F32)
    }

    fn rounded_once(&mut self, a: Value, b: Value, c: Value) -> Value {
        let half = self.hfma(a, b, c);
        self.half_to_float(half, false)
    }

    fn half_pair(&mut self, (source, swizzle, abs, neg): Operand, ftz: bool) -> Pair {
        let word = self.source(source);
        let pair = if swizzle == Swizzle::F32 {
            [self.single_as_half(word, ftz); 2]
        } else {
            let word = if ftz { self.flush_half2(word) } else { word };
            [swizzle == Swizzle::H1H1, swizzle != Swizzle::H0H0].map(|high| self.half_to_float(word, high))
        };
        pair.map(|value| self.with_sign(value, abs, neg))
    }

    /// The factors of each half. Under FMZ, zero times anything is +0.
    fn half_factors(&mut self, a: Operand, b: Operand, denormals: Denormals) -> [Pair; 2] {
        let [a, b] = [a, b].map(|operand| self.half_pair(operand, denormals != Denormals::Keep));
        [0, 1].map(|half| self.factors([a[half], b[half]], denormals).0)
    }

    fn half_result(&mut self, dest: Reg, results: Pair, merge: Merge, sat: bool, ftz: bool) {
        let results = results.map(|result| if sat { self.fsaturate(result, FloatMode::LOOSE) } else { result });
        let packed = self.pack_pair(results);
        let packed = if ftz { self.flush_half2(packed) } else { packed };
        let result = match merge {
            Merge::Both => packed,
            Merge::F32 => self.half_to_float(packed, false),
            Merge::H0 | Merge::H1 => {
                let old = self.reg(dest);
                let (high, low) = if merge == Merge::H0 { (old, packed) } else { (packed, old) };
                self.insert(high, low, Field::new(0, 16))
            }
        };
        self.set_reg(dest, result);
    }

    pub(crate) fn lift_hadd2(&mut self, op: ops::Hadd2) {
        let a = self.half_pair((Source::Register(op.a()), op.swizzle_a(), op.abs_a(), op.neg_a()), op.ftz());
        let b = self.half_pair((op.b(), op.swizzle_b(), op.abs_b(), op.neg_b()), op.ftz());
        let sums = if self.must_round_once([op.swizzle_a(), op.swizzle_b()]) {
            let one = self.literal(ONE);
            [0, 1].map(|half| self.rounded_once(a[half], one, b[half]))
        } else {
            [0, 1].map(|half| self.fadd(a[half], b[half], FloatMode::LOOSE))
        };
        self.half_result(op.dest(), sums, op.merge(), op.sat(), op.ftz());
    }

    pub(crate) fn lift_hmul2(&mut self, op: ops::Hmul2) {
        let a = (Source::Register(op.a()), op.swizzle_a(), op.abs_a(), op.neg_a());
        let factors = self.half_factors(a, (op.b(), op.swizzle_b(), op.abs_b(), op.neg_b()), op.denormals());
        let products = if self.must_round_once([op.swizzle_a(), op.swizzle_b()]) {
            let zero = self.literal(SIGN);
            factors.map(|[a, b]| self.rounded_once(a, b, zero))
        } else {
            factors.map(|[a, b]| self.fmul(a, b, FloatMode::LOOSE))
        };
        self.half_result(op.dest(), products, op.merge(), op.sat(), op.denormals() != Denormals::Keep);
    }

    pub(crate) fn lift_hfma2(&mut self, op: ops::Hfma2) {
        let ftz = op.denormals() != Denormals::Keep;
        let a = (Source::Register(op.a()), op.swizzle_a(), false, false);
        let factors = self.half_factors(a, (op.b(), op.swizzle_b(), false, op.neg_b()), op.denormals());
        let c = self.half_pair((op.c(), op.swizzle_c(), false, op.neg_c()), ftz);
        let sums = [0, 1].map(|half| {
            let [a, b] = factors[half];
            if !self.cx.options().exact {
                return self.ffma(a, b, c[half], FloatMode::LOOSE);
            }
            // A sum that is first rounded to a float can then round to the wrong half.
            self.rounded_once(a, b, c[half])
        });
        self.half_result(op.dest(), sums, op.merge(), op.sat(), ftz);
    }

    fn compare_half2(&mut self, a: Operand, b: Operand, compare: FloatCompare, ftz: bool) -> Pair {
        // Only an operand in single precision can be a denormal float.
        let mode = if !ftz && [a.1, b.1].contains(&Swizzle::F32) { FloatMode::KEEP } else { FloatMode::LOOSE };
        let [a, b] = [a, b].map(|operand| self.half_pair(operand, ftz));
        [0, 1].map(|half| self.compare_floats(Op::FCompare, [a[half], b[half]], compare, mode))
    }

    pub(crate) fn lift_hset2(&mut self, op: ops::Hset2) {
        let a = (Source::Register(op.a()), op.swizzle_a(), op.abs_a(), op.neg_a());
        let holds = self.compare_half2(a, (op.b(), op.swizzle_b(), op.abs_b(), op.neg_b()), op.compare(), op.ftz());
        let [low, high] = [0, 1].map(|half| {
            let holds = self.combine(op.combine(), holds[half], op.condition());
            self.select(holds, (if op.bool_float() { HALF_ONE } else { 0xffff }) << (16 * half), 0)
        });
        let result = self.or(low, high);
        self.set_reg(op.dest(), result);
    }

    pub(crate) fn lift_hsetp2(&mut self, op: ops::Hsetp2) {
        let a = (Source::Register(op.a()), op.swizzle_a(), op.abs_a(), op.neg_a());
        let holds = self.compare_half2(a, (op.b(), op.swizzle_b(), op.abs_b(), op.neg_b()), op.compare(), op.ftz());
        if op.both() {
            if (op.combine(), op.condition()) != (BoolOp::And, Condition::ALWAYS) {
                self.unconfirmed();
            }
            let both = self.logical_and(holds[0], holds[1]);
            return self.set_predicates([op.dest_pred(), op.dest_pred2()], both, op.combine(), op.condition());
        }
        let [low, high] = holds.map(|holds| self.combine(op.combine(), holds, op.condition()));
        self.set_pred(op.dest_pred(), low);
        self.set_pred(op.dest_pred2(), high);
    }
}
