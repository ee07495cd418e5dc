//! 64-bit atomics on a host that lacks them are made of words.

use maxrec_interface::{ApproximationKind, Error, Features, ImageFormat};
use maxrec_ir::{AtomicOp, Bits, Build, FloatMode, Inst, Op, Space, Traits, Value, View, Width};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};
use crate::wide::Wide;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "split_atomics",
    matches: Ops::of(&[Op::LongAtomic]),
    applies: |_, cx| !cx.has(ON_ALL_MEMORY),
    run,
};

const ON_IMAGES: Features = Features::INT64.union(Features::IMAGE_INT64_ATOMICS);
const ON_ALL_MEMORY: Features = ON_IMAGES
    .union(View::U64.features(Space::Device))
    .union(View::U64.features(Space::Shared))
    .union(Features::BUFFER_ALIASING);

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    let extracts = rw.f.body().iter().map(|&value| rw.f[value]).filter(|inst| inst.op == Op::Extract);
    l.memory.extracted.clear();
    l.memory.extracted.extend(extracts.map(|inst| inst.args[0]));
    rw.visit_all(Traits::ACCESS, |rw, atomic, inst| {
        let address = rw.f[inst.args[0]];
        let needed = match (address.op, address.immediate()) {
            _ if inst.op != Op::LongAtomic => return Outcome::Keep,
            (Op::TexelPointer, _) => ON_IMAGES,
            (Op::Address, space @ Space::Buffer(_)) => View::U64.features(space) | Features::BUFFER_ALIASING,
            (Op::Address, space @ (Space::Shared | Space::Device)) => View::U64.features(space),
            _ => return Outcome::Keep,
        };
        let is_read = l.memory.extracted.contains(&atomic);
        (!l.has(needed)).then(|| split_atomic(l, rw, atomic, l.cx.lacking(needed), is_read)).into()
    })
}

/// What a 64-bit atomic stores.
fn new_i64(rw: &mut Rewriter, old: &Wide, value: &Wide, expected: &Wide, op: AtomicOp) -> Wide {
    let each = |rw: &mut Rewriter, op, other: &Wide| {
        Wide(old.0.iter().zip(&other.0).map(|(&a, &b)| rw.build(op, [a, b, Value::NONE], 0)).collect())
    };
    let takes_value = match op {
        AtomicOp::Add => return old.plus(rw, value, Value::FALSE),
        AtomicOp::And => return each(rw, Op::And, value),
        AtomicOp::Or => return each(rw, Op::Or, value),
        AtomicOp::Xor => return each(rw, Op::Xor, value),
        AtomicOp::Exchange => Value::TRUE,
        AtomicOp::CompareSwap => each(rw, Op::Xor, expected).is_zero(rw),
        AtomicOp::UMin | AtomicOp::UMax | AtomicOp::SMin | AtomicOp::SMax => {
            let sign = if matches!(op, AtomicOp::SMin | AtomicOp::SMax) { 1u32 << 31 } else { 0 };
            let [old, value] = [old, value].map(|wide| wide.clone().with_top(rw.xor(wide.top(), sign)));
            if matches!(op, AtomicOp::UMin | AtomicOp::SMin) {
                value.is_less(rw, &old)
            } else {
                old.is_less(rw, &value)
            }
        }
        // Maxwell has no other on 64 bits.
        _ => Value::FALSE,
    };
    Wide::select(rw, takes_value, value, old)
}

/// A sum or a bitwise operation leaves the right contents word by word, whoever else does the same. Its result may
/// be torn, and the other operations may lose an update.
fn split_atomic(l: &mut Lowering, rw: &mut Rewriter, atomic: Value, lacking: Features, is_read: bool) -> Value {
    rw.f.program.uses |= Op::LongAtomic.uses();
    let Inst { args: [target, value, expected], .. } = rw.f[atomic];
    let (address, op) = (rw.f[target], rw.f[atomic].immediate::<AtomicOp>());
    let value = l.bits_of(rw, value, FloatMode::LOOSE);
    let expected = l.bits_of(rw, expected, FloatMode::LOOSE);
    let by_words =
        address.op == Op::Address && matches!(op, AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor);
    if !by_words || is_read {
        rw.f.approximate_without(lacking, ApproximationKind::SplitAtomic);
    }
    if address.op == Op::TexelPointer {
        let [image, coordinates, _] = address.args;
        let number = rw.f[image].imm as usize;
        rw.f.program.images[number].format = Some(ImageFormat::Rg32Uint);
        let texel = rw.image_load(image, coordinates, Bits(Op::COHERENT));
        let old = l.bits_of(rw, texel, FloatMode::LOOSE);
        let new = new_i64(rw, &old, &value, &expected, op).resized(4);
        let new = rw.vector(&new.0);
        rw.image_store(image, coordinates, new, Bits(Op::COHERENT));
        return rw.vector(&old.0);
    }
    let words = [0, 4].map(|further| l.element(rw, address, View::U32, further));
    if by_words {
        let (low, mut high) = (rw.atomic(words[0], value.0[0], None, op), value.top());
        if op == AtomicOp::Add {
            let sum = rw.iadd(low, value.0[0]);
            let carries = rw.ult(sum, low);
            let carry = rw.select(carries, 1, 0);
            high = rw.iadd(high, carry);
        }
        let high = rw.atomic(words[1], high, None, op);
        return rw.vector(&[low, high]);
    }
    let coherent = Width::WORD.coherent_if(true);
    let old = Wide(words.iter().map(|&word| rw.load(word, coherent)).collect());
    let new = new_i64(rw, &old, &value, &expected, op);
    words.into_iter().zip(new.0).for_each(|(word, new)| _ = rw.store(word, new, coherent));
    rw.vector(&old.0)
}
