//! Every fold, in the [notation](super::notation) of rules. The first that applies wins.
//!
//! Each gives the same bits, except that the perspective multiply and its inverse cancel without their rounding.

use maxrec_ir::Op::*;
use maxrec_ir::{
    Builtin, Field, FloatMode, Immediate, Inst, IoSlot, Op, ShuffleMode, Traits, Value, possible_bits, upper_bound,
};

use super::constant::{binary, evaluated, fixed_constant, select_evaluated, unary};
use super::idiom::{self, ALONG_X, ALONG_Y, CROSS_TERM, HIGH_TERM, SHORT_HIGH_TERM};
use super::level::Folding;
use super::notation::{Builder, Definition, operand, operands, rules};
use crate::conditions::inverse;
use crate::float_range::FloatRange;
use crate::quad::QUAD_CONTROL;
use crate::xmad::expand_xmad;

const ONES: u32 = u32::MAX;
const NEGATIVE_ZERO: u32 = 1 << 31;
const FLUSH: u32 = FloatMode::FLUSH.bits();
const LOOSE: u32 = FloatMode::LOOSE.bits();
/// A fragment's 1 / w.
const W: u32 = IoSlot::builtin(Builtin::FragCoord, 3).bits();
/// The mode of the comparison with which FMZ tests for a zero.
const IS_ZERO: u32 = FloatMode::FLUSH.with_relations(FloatMode::EQUAL).bits();

rules! { |b, root|
    /// An operation on a literal is computed.
    Constants unary_literal: (unary!(), [x]) => evaluated(b, root, x, 0)?;
    /// So is one on two.
    Constants binary_literals: (binary!(), [x] [y]) => evaluated(b, root, x, y)?;
    /// `op(c ? j : k) = c ? op(j) : op(k)`, which is how a comparison reaches a register.
    All unary_of_select: (unary!(), (Select, c [j] [k])) => select_evaluated(b, root, c, [j, k], 0)?;

    /// A field beside an inserted one is the base's. A texture's offsets must be seen to be literals, even where they
    /// share a word with its layer.
    Constants field_beside_insert: (op @ (UField | SField), (insert: Insert, base _))
        if root.immediate::<Field>().mask() & insert.immediate::<Field>().mask() == 0
        => b.build(op, [base, Value::NONE, Value::NONE], root.imm);
    /// A field within an inserted one is part of what was inserted.
    Constants field_within_insert: (op @ (UField | SField), (insert: Insert, _ bits))
        if root.immediate::<Field>().mask() & !insert.immediate::<Field>().mask() == 0
        => {
            let (wanted, inserted) = (root.immediate::<Field>(), insert.immediate::<Field>());
            let field = Field::new(wanted.low() - inserted.low(), wanted.count());
            b.build(op, [bits, Value::NONE, Value::NONE], field.encode())
        };
    /// The top bits are a shift.
    All top_field: (op @ (UField | SField), x) if root.immediate::<Field>().mask() >> 31 == 1 => {
        let low = root.immediate::<Field>().low();
        if op == UField { b.ushr(x, low) } else { b.sshr(x, low) }
    };
    /// The low bits are a mask.
    All low_field: (UField, x) if root.immediate::<Field>().low() == 0 => b.and(x, root.immediate::<Field>().mask());

    /// `~~x = x`, and so of a float's sign and of a bool.
    All involution: (op @ (Not | FNeg | Negate), (= op, x)) => x;
    /// `|-x| = ||x|| = |x|`
    All magnitude: (FAbs, (FNeg | FAbs, x)) => b.fabs(x);
    /// `x + -y = x - y`
    All fadd_negated: (FAdd, x (FNeg, y)) => b.fsub(x, y, root.immediate());
    /// `-x + y = y - x`
    All negated_fadd: (FAdd, (FNeg, x) y) => b.fsub(y, x, root.immediate());

    /// `x - 0 = x`, which compilers write to take a magnitude, if `x` is flushed already.
    All subtract_zero: (FSub, x 0) if idiom::is_flushed(b.function(), x) => x;
    /// `2 ^ -0 = 2 ^ 0`, so `pow` with a literal exponent needs nothing for FMZ.
    All power_of_fused: (FExp2, (product: FFma, x y 0)) => {
        let product = b.fmul(x, y, product.immediate());
        b.fexp2(product)
    };
    /// The same on a host that does not fuse.
    All power_of_guarded: (FExp2, (Select, (FCompare = IS_ZERO, x 0) 0 (product: FMul = FLUSH, {x} [k])))
        if f32::from_bits(k).is_finite() => b.fexp2(product.value);
    /// The same if both factors are seen to be finite.
    All power_of_finite: (FExp2, (Select, (FCompare = IS_ZERO, (FMin, (FAbs, x) (FAbs, y)) 0) 0 (product: FMul = FLUSH, {x} {y})))
        if [y, x].into_iter().all(|factor| FloatRange::of(b.function(), factor).is_finite()) => b.fexp2(product.value);
    /// A literal goes last, where the rules below look for it.
    All literal_last: (op @ binary!(), (k: Literal,) x) if op.traits().contains(Traits::COMMUTES)
        => b.build(op, [x, k.value, Value::NONE], 0);
    /// `0 << x = 0`
    All shifted_zero: (Shl | UShr | SShr, 0 _) => Value::ZERO;
    /// `x + 0 = x`
    All neutral_zero: (IAdd | ISub | Or | Xor | Shl | UShr | SShr | UMax, x 0) => x;
    /// `x * 1 = x`
    All neutral_one: (IMul | UDiv, x 1) => x;
    /// `min(x, ~0) = x`
    All neutral_ones: (UMin, x [= ONES]) => x;
    /// `x * 0 = 0`
    All absorbing_zero: (IMul | UMulHigh | SMulHigh | And | UMin, _ 0) => Value::ZERO;
    /// `x | ~0 = ~0`
    All absorbing_ones: (Or, _ [= ONES]) => root.args[1];
    /// Nothing is below 0.
    All below_zero: (ULt, _ 0) => Value::FALSE;
    /// `x ^ ~0 = ~x`
    All xor_ones: (Xor, x [= ONES]) => b.not(x);
    /// `x - k = x + -k`
    All subtract_literal: (ISub, x [k]) => b.iadd(x, k.wrapping_neg());
    /// `x / 2^n = x >> n`
    All divide_by_power: (UDiv, x [k]) if k.is_power_of_two() => b.ushr(x, k.trailing_zeros());
    /// `(x + j) + k = x + (j + k)`
    All reassociate: (op @ (IAdd | IMul | And | Or | Xor), (= op, x [j]) [k]) => {
        let joined = evaluated(b, root, j, k)?;
        b.build(op, [x, joined, Value::NONE], 0)
    };
    /// `x << j << k = x << (j + k)`
    All join_shifts: (op @ (Shl | UShr), (= op, x [j]) [k]) if j.saturating_add(k) < 32 => {
        let joined = b.literal(j + k);
        b.build(op, [x, joined, Value::NONE], 0)
    };
    /// `(c ? i : j) + k = c ? i + k : j + k`
    All binary_of_select: (binary!(), (Select, c [i] [j]) [k]) => select_evaluated(b, root, c, [i, j], k)?;
    /// A mask that keeps all the bits that may be set does nothing, and one that keeps none gives 0.
    All known_mask: (And, x [k]) => match possible_bits(b.function(), x) {
        possible if possible & !k == 0 => x,
        possible => (possible & k == 0).then_some(Value::ZERO)?,
    };
    /// A bound that cannot be passed does nothing.
    All known_minimum: (UMin, x [k]) if upper_bound(b.function(), x) <= k => x;
    /// A bound that cannot be reached is above.
    All known_below: (ULt, x [k]) if upper_bound(b.function(), x) < k => Value::TRUE;
    /// So is one that cannot be passed.
    All known_within: (ULe, x [k]) if upper_bound(b.function(), x) <= k => Value::TRUE;
    /// `(x | y) & k = x & k` if `y` has none of those bits, which is how a thread's packed id is taken apart.
    All mask_of_packed: (And, (Or, x y) [k]) => {
        let part = idiom::only_part(b.function(), [x, y], k)?;
        b.and(part, k)
    };
    /// The same of a field.
    All field_of_packed: (UField, (Or, x y)) => {
        let part = idiom::only_part(b.function(), [x, y], root.immediate::<Field>().mask())?;
        b.ufield(part, root.immediate())
    };
    /// A field of what was shifted into it.
    All field_of_shifted: (UField, (Shl, x [k])) if k <= root.immediate::<Field>().low() => {
        let field = root.immediate::<Field>();
        b.ufield(x, Field::new(field.low() - k, field.count()))
    };
    /// `n < i = n + 1 <= i` if `n` has 31 bits. Mesa's loop analysis never ends on a counter that must pass such a bound.
    Constants pass_halved_bound: (ULt, (n: UShr, _ 1) (i: Phi | IAdd,)) => idiom::reaches_next(b, n.value, i.value);
    /// The same, of a bound that has lost its top bit.
    Constants pass_masked_bound: (ULt, (n: And | UMin, _ [= ONES >> 1]) (i: Phi | IAdd,))
        => idiom::reaches_next(b, n.value, i.value);

    /// `x & x = x`
    All idempotent: (And | Or | UMin | UMax | SMin | SMax | Both | Either, x {x}) => x;
    /// `x - x = 0`
    All cancel: (ISub | Xor, x {x}) => Value::ZERO;
    /// `x == x`
    All reflexive: (IEq | ULe | SLe, x {x}) => Value::TRUE;
    /// `!(x != x)`
    All irreflexive: (INe | ULt | SLt | Differ, x {x}) => Value::FALSE;
    /// `x + (0 - y) = x - y`
    All add_negated: (IAdd, x (ISub, 0 y)) => b.isub(x, y);
    /// `(0 - x) + y = y - x`
    All negated_add: (IAdd, (ISub, 0 x) y) => b.isub(y, x);
    /// `(x + y) - y = x`
    All subtract_second_term: (ISub, (IAdd, x y) {y}) => x;
    /// `(x + y) - x = y`
    All subtract_first_term: (ISub, (IAdd, x y) {x}) => y;
    /// Logic on two bools that were widened to the same mask is logic on the bools.
    All logic_of_masks: (op @ (And | Or | Xor), (Select, p [mask] 0) (Select, q [= mask] 0)) if mask != 0 => {
        let joined = if op == And { b.logical_and(p, q) } else if op == Or { b.logical_or(p, q) } else { b.logical_xor(p, q) };
        b.select(joined, mask, 0)
    };
    /// So is their comparison.
    All compare_masks: (op @ (IEq | INe), (Select, p [mask] 0) (Select, q [= mask] 0)) if mask != 0 => {
        let differ = b.logical_xor(p, q);
        if op == IEq { b.logical_not(differ) } else { differ }
    };

    /// `!true = false`
    Constants not_literal: (Negate, (p: Truth,)) => Value::from_bool(p.imm == 0);
    /// `p && true = p`
    Constants and_true: (Both, p true) => p;
    /// `p || false = p`
    Constants or_false: (Either | Differ, p false) => p;
    /// `p && false = false`
    Constants and_false: (Both, _ false) => Value::FALSE;
    /// `p || true = true`
    Constants or_true: (Either, _ true) => Value::TRUE;
    /// `p ^ true = !p`
    Constants xor_true: (Differ, p true) => b.logical_not(p);
    /// A literal goes last, where one of those takes it.
    Constants bool_literal_last: (op @ (Both | Either | Differ), (k: Truth,) p)
        => b.build(op, [p, k.value, Value::NONE], 0);
    /// `!(x == y) = x != y`, `!(x < y) = y <= x`, and floats fail a comparison if they stand in another relation.
    All not_compare: (Negate, (test: IEq | INe | ULt | ULe | SLt | SLe | FCompare | DCompare, _ _)) => {
        let (op, operands, mode) = inverse(&b.function()[test.value])?;
        b.build(op, operands, mode)
    };

    /// `true ? x : y = x`
    Constants select_literal: (Select | SelectFlag, (c: Truth,) x y) => if c.imm != 0 { x } else { y };
    /// `c ? x : x = x`
    All select_same: (Select | SelectFlag, _ x {x}) => x;
    /// `c ? true : p = c || p`
    All select_true: (SelectFlag, c true p) => b.logical_or(c, p);
    /// `c ? p : false = c && p`
    All select_false: (SelectFlag, c p false) => b.logical_and(c, p);
    /// `c ? false : true = !c`
    All select_opposite: (SelectFlag, c false true) => b.logical_not(c);
    /// `!c ? x : y = c ? y : x`
    All select_not: (op @ (Select | SelectFlag), (Negate, c) x y) => b.build(op, [c, y, x], 0);
    /// `c ? (c ? x : _) : y = c ? x : y`
    All select_in_first_arm: (op @ (Select | SelectFlag), c (= op, {c} x _) y) => b.build(op, [c, x, y], 0);
    /// `c ? x : (c ? _ : y) = c ? x : y`
    All select_in_second_arm: (op @ (Select | SelectFlag), c x (= op, {c} _ y)) => b.build(op, [c, x, y], 0);
    /// `p ? (q ? k : x) : x = p && q ? k : x`, which is the AND of two masks.
    All select_both: (Select, p (Select, q (k: Literal,) x) {x}) => {
        let both = b.logical_and(p, q);
        b.select(both, k.value, x)
    };

    /// A component of a vector that was just gathered.
    Constants extract_gathered: (Extract, (vector: Vector,))
        => *b.function().operands(vector.value).get(root.imm as usize)?;
    /// A word of a double that was just packed.
    Constants unpack_packed: (Extract, (Halves, (Double, low high))) => *[low, high].get(root.imm as usize)?;
    /// A double that was just unpacked.
    Constants pack_unpacked: (Double, (Extract = 0, (words: Halves, x)) (Extract = 1, {words.value})) => x;
    /// No condition is needed to trace a word of constant memory.
    Constants assume_constant: (Assume, _ (word: Constant,)) => word.value;
    /// A texture's offset has turned out to be a literal.
    Constants literal_offset: (ComputedOffset, (offset: Literal,)) => offset.value;
    /// So have all its components.
    Constants literal_offsets: (ComputedOffset, (offsets: Vector,))
        if b.function().operands(offsets.value).iter().all(|&offset| b.function()[offset].op == Literal)
        => offsets.value;
    /// A constant at a literal offset is a fixed one.
    Constants literal_constant: (ConstantAt, [base] [displacement])
        => fixed_constant(b, root.imm, base.wrapping_add(displacement));

    /// A product of literals is computed from its parts.
    Constants xmad_literals: (Xmad, (Literal,) (Literal,) _) => expand_xmad(b, root);
    /// Three XMADs are `x * y + z`.
    All multiply_add: (Xmad = HIGH_TERM, x (Xmad = CROSS_TERM, {x} y 0) (Xmad = 0, {x} {y} z))
        => idiom::multiply_add(b, x, y, z);
    /// Two are enough if `y` has 16 bits.
    All short_multiply_add: (Xmad = SHORT_HIGH_TERM, x y (Xmad = 0, {x} {y} z))
        if possible_bits(b.function(), y) <= 0xffff => idiom::multiply_add(b, x, y, z);
    /// `c ? x * w : y * w = (c ? x : y) * w`, so that the perspective multiply of a computed input cancels too.
    All select_of_interpolated: (Select, c (product: FMul = LOOSE, x (w: Input = W,)) (FMul = LOOSE, y {w.value})) => {
        let input = b.select(c, x, y);
        b.fmul(input, w.value, product.immediate())
    };
    /// The same where the address may name no input.
    All select_of_interpolated_or_zero: (Select, c (product: FMul = LOOSE, (x: Input | Interpolate,) (w: Input = W,)) 0) => {
        let input = b.select(c, x.value, 0);
        b.fmul(input, w.value, product.immediate())
    };
    /// `input * w * (1 / w) = input`. Maxwell interpolates `value / w`, which the lifter gets from the host's value, and
    /// programs multiply that out again.
    All perspective: (FMul | FFma, (FMul, (input: Input | Interpolate | Select,) (w: Input | ShiftedW,)) (FRcp, (v: Input | ShiftedW,)) z)
        if idiom::are_same_w(b.function(), w, v) => idiom::plus_addend(b, input.value, z, root);
    /// The same, with the factors swapped.
    All swapped_perspective: (FMul | FFma, (FRcp, (v: Input | ShiftedW,)) (FMul, (input: Input | Interpolate | Select,) (w: Input | ShiftedW,)) z)
        if idiom::are_same_w(b.function(), w, v) => idiom::plus_addend(b, input.value, z, root);
    /// NVIDIA's compiler rounds that product towards zero.
    All directed_perspective: (FFmaRounded, (FRcp, (v: Input | ShiftedW,)) (FMul, (input: Input | Interpolate | Select,) (w: Input | ShiftedW,)) [= NEGATIVE_ZERO])
        if idiom::are_same_w(b.function(), w, v) => input.value;
    /// The same, with the factors swapped.
    All swapped_directed_perspective: (FFmaRounded, (FMul, (input: Input | Interpolate | Select,) (w: Input | ShiftedW,)) (FRcp, (v: Input | ShiftedW,)) [= NEGATIVE_ZERO])
        if idiom::are_same_w(b.function(), w, v) => input.value;
    /// The difference to the pixel beside this one is a derivative.
    All derivative_x: (SwizzleAdd, (other: Shuffle = ShuffleMode::Butterfly.encode(), x 1 [= QUAD_CONTROL]) {x})
        if idiom::is_derivative(b.function(), root, ALONG_X, other) => b.ddx(x);
    /// So is that to the pixel above or below.
    All derivative_y: (SwizzleAdd, (other: Shuffle = ShuffleMode::Butterfly.encode(), x 2 [= QUAD_CONTROL]) {x})
        if idiom::is_derivative(b.function(), root, ALONG_Y, other) => b.ddy(x);
}
