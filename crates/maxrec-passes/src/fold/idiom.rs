//! The parts of the sequences that compilers write for one operation which Maxwell lacks.

use maxrec_interface::Stage;
use maxrec_ir::{
    Build, Builtin, FloatMode, Function, Inst, IoSlot, Op, Rounding, Traits, Value, XmadMode, possible_bits,
};

use super::notation::Definition;

/// The XMADs of a 32-bit product, after the one of the low halves.
pub(super) const CROSS_TERM: u32 = XmadMode::HIGH_B.union(XmadMode::MERGE).bits();
pub(super) const SHORT_HIGH_TERM: u32 = XmadMode::HIGH_A.union(XmadMode::SHIFT).bits();
pub(super) const HIGH_TERM: u32 = SHORT_HIGH_TERM | XmadMode::HIGH_B.union(XmadMode::ADD_B).bits();

/// FSWZADD's operations that subtract the left pixel from the right one, and the upper from the lower.
pub(super) const ALONG_X: u32 = 0x99;
pub(super) const ALONG_Y: u32 = 0xa5;
/// How many instructions back a derivative's shuffle is looked for.
const SHUFFLE_REACH: usize = 256;

pub(super) fn multiply_add(b: &mut impl Build, x: Value, y: Value, addend: Value) -> Value {
    let product = b.imul(x, y);
    if addend == Value::ZERO { product } else { b.iadd(product, addend) }
}

/// The operand of an OR that alone can have some bits.
pub(super) fn only_part(f: &Function, [x, y]: [Value; 2], bits: u32) -> Option<Value> {
    [(x, y), (y, x)].into_iter().find(|&(_, other)| possible_bits(f, other) & bits == 0).map(|(part, _)| part)
}

/// Whether a float, but for its sign, comes from arithmetic that flushes denormals.
pub(super) fn is_flushed(f: &Function, float: Value) -> bool {
    let source = &f[if matches!(f[float].op, Op::FAbs | Op::FNeg) { f[float].args[0] } else { float }];
    matches!(source.op, Op::FAdd | Op::FSub | Op::FMul | Op::FFma)
        && source.immediate::<FloatMode>() == FloatMode::FLUSH
}

/// `bound + 1 <= counter`
pub(super) fn reaches_next(b: &mut impl Build, bound: Value, counter: Value) -> Value {
    let next = b.iadd(bound, 1);
    b.ule(next, counter)
}

/// Whether both are a fragment's 1 / w, at the same position.
pub(super) fn are_same_w(f: &Function, a: Definition, b: Definition) -> bool {
    let is_w = a.op == Op::ShiftedW || a.immediate::<IoSlot>() == IoSlot::builtin(Builtin::FragCoord, 3);
    is_w && (a.op, a.imm, f[a.value].args) == (b.op, b.imm, f[b.value].args)
}

/// What is left of a product or a multiply-add whose product is known.
pub(super) fn plus_addend(b: &mut impl Build, product: Value, addend: Value, root: &Inst) -> Value {
    addend.present().map_or(product, |addend| b.fadd(product, addend, root.immediate()))
}

/// Whether a swizzled sum has these operations, and may become a derivative. That needs the neighbour to be active
/// where it stands, and past a branch after the shuffle it may not be.
pub(super) fn is_derivative(f: &Function, sum: &Inst, operations: u32, shuffle: Definition) -> bool {
    let earlier = f.body().iter().rev().take(SHUFFLE_REACH);
    sum.imm >> 8 == operations
        && sum.immediate::<FloatMode>().rounding() == Rounding::Nearest
        && f.program.stage == Stage::Fragment
        && earlier.take_while(|&&value| !f[value].traits.contains(Traits::FLOW)).any(|&value| value == shuffle.value)
}
