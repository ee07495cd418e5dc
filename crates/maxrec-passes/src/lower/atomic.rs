//! Atomics that the host lacks: loops round a compare-and-swap, and 64-bit ones made of words.

use maxrec_interface::{ApproximationKind, Error, ErrorKind, Features, ImageFormat};
use maxrec_ir::{Array, AtomicOp, Bits, Build, Field, FloatMode, HalfOp, Inst, Op, Space, Value, View, Width};

use super::Lowering;
use super::wide::Wide;
use crate::rewrite::{Outcome, Rewriter};

const LONG_ATOMICS: Features = Features::INT64
    .union(Features::BUFFER_INT64_ATOMICS)
    .union(Features::BUFFER_ALIASING)
    .union(Features::SHARED_INT64_ATOMICS)
    .union(Features::WORKGROUP_LAYOUT);

/// What a 64-bit atomic stores.
fn new_long(rw: &mut Rewriter, old: &Wide, value: &Wide, expected: &Wide, op: AtomicOp) -> Wide {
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
        _ => {
            let sign = if matches!(op, AtomicOp::SMin | AtomicOp::SMax) { 1u32 << 31 } else { 0 };
            let [old, value] = [old, value].map(|long| long.clone().with_top(rw.xor(long.top(), sign)));
            if matches!(op, AtomicOp::UMin | AtomicOp::SMin) {
                value.is_less(rw, &old)
            } else {
                old.is_less(rw, &value)
            }
        }
    };
    Wide::select(rw, takes_value, value, old)
}

impl Lowering<'_> {
    #[inline]
    pub(super) fn find_read_atomics(&mut self, rw: &Rewriter) {
        if !self.has(LONG_ATOMICS) && rw.has(Op::LongAtomic) {
            let extracts = rw.f.body().iter().map(|&value| rw.f[value]).filter(|inst| inst.op == Op::Extract);
            self.memory.read_atomics.extend(extracts.map(|inst| inst.args[0]));
        }
    }

    pub(super) fn atomic(&mut self, rw: &mut Rewriter, atomic: Value, inst: Inst) -> Result<Outcome, Error> {
        let ([mut target, value, _], op) = (inst.args, inst.immediate::<AtomicOp>());
        let address = rw.f[target];
        let space = (address.op != Op::TexelPointer).then(|| address.immediate::<Space>());
        if space == Some(Space::Local) {
            let reason = "local memory has no atomics";
            return Err(Error::at(inst.address, ErrorKind::Unsupported { instruction: "atomic", reason }));
        }
        rw.f.program.uses |= op.uses(space == Some(Space::Shared));
        let view = if inst.op == Op::LongAtomic { View::U64 } else { View::U32 };
        if view == View::U64 {
            let needed = match space {
                Some(space @ Space::Buffer(_)) => view.features(space) | Features::BUFFER_ALIASING,
                Some(space) => view.features(space),
                None => Features::INT64 | Features::IMAGE_INT64_ATOMICS,
            };
            if !self.has(needed) && address.op != Op::Element {
                return Ok(Outcome::Replace(self.split_atomic(rw, atomic, needed - self.features)));
            }
        }
        if address.op == Op::Address {
            if let Some(old) = self.float_atomic(rw, address, value, op) {
                return Ok(Outcome::Replace(old));
            }
            target = self.element(rw, address, view, 0);
            rw.f.operands_mut(atomic)[0] = target;
        }
        // naga takes the order of a minimum or a maximum from the buffer's type.
        let is_misread = self.profile.portable && matches!(op, AtomicOp::SMin | AtomicOp::SMax);
        if op.is_native() && !is_misread {
            return Ok(Outcome::Keep);
        }
        Ok(Outcome::Replace(self.swap_loop(rw, target, |this, rw, old| this.new_contents(rw, old, value, op))))
    }

    /// The host's own atomic on floats, whose denormals and zeros are up to the host.
    fn float_atomic(&mut self, rw: &mut Rewriter, address: Inst, value: Value, op: AtomicOp) -> Option<Value> {
        let (view, feature) = match op {
            AtomicOp::FloatAdd => (View::F32, Features::FLOAT32_ATOMIC_ADD),
            AtomicOp::HalfAdd => (View::F16, Features::FLOAT16_ATOMIC_ADD),
            AtomicOp::HalfMin | AtomicOp::HalfMax => (View::F16, Features::FLOAT16_ATOMIC_MIN_MAX),
            _ => return None,
        };
        let space @ (Space::Buffer(_) | Space::Device) = address.immediate() else { return None };
        if self.exact || !self.has(feature) || !self.has_view(Array(space, view)) {
            return None;
        }
        rw.f.approximate(ApproximationKind::Denormals);
        let first = self.element(rw, address, view, 0);
        let old = rw.atomic(first, value, None, op);
        if view == View::F32 {
            return Some(old);
        }
        let (second, high) = (self.element(rw, address, view, 2), rw.ushr(value, 16));
        let high = rw.atomic(second, high, None, op);
        Some(rw.insert(old, high, Field::new(16, 16)))
    }

    /// A sum or a bitwise operation leaves the right contents word by word, whoever else does the same. Its result may
    /// be torn, and the other operations may lose an update.
    fn split_atomic(&mut self, rw: &mut Rewriter, atomic: Value, lacking: Features) -> Value {
        let Inst { args: [target, value, expected], .. } = rw.f[atomic];
        let (address, op) = (rw.f[target], rw.f[atomic].immediate::<AtomicOp>());
        let value = self.bits_of(rw, value, FloatMode::LOOSE);
        let expected = self.bits_of(rw, expected, FloatMode::LOOSE);
        let by_words =
            address.op == Op::Address && matches!(op, AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor);
        if !by_words || self.memory.read_atomics.contains(&atomic) {
            rw.f.approximate_without(lacking, ApproximationKind::SplitAtomic);
        }
        self.leaves_folds = true;
        if address.op == Op::TexelPointer {
            let [image, coordinates, _] = address.args;
            let number = rw.f[image].imm as usize;
            rw.f.program.images[number].format = Some(ImageFormat::Rg32Uint);
            let texel = rw.image_load(image, coordinates, Bits(Op::COHERENT));
            let old = self.bits_of(rw, texel, FloatMode::LOOSE);
            let new = new_long(rw, &old, &value, &expected, op).resized(4);
            let new = rw.vector(&new.0);
            rw.image_store(image, coordinates, new, Bits(Op::COHERENT));
            return rw.vector(&old.0);
        }
        let words = [0, 4].map(|further| self.element(rw, address, View::U32, further));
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
        let new = new_long(rw, &old, &value, &expected, op);
        words.into_iter().zip(new.0).for_each(|(word, new)| _ = rw.store(word, new, coherent));
        rw.vector(&old.0)
    }

    /// Computes the new contents from a guess at the old, and swaps them in until the guess was right.
    pub(super) fn swap_loop(
        &mut self,
        rw: &mut Rewriter,
        target: Value,
        new_contents: impl FnOnce(&mut Self, &mut Rewriter, Value) -> Value,
    ) -> Value {
        // A helper's atomics do nothing and yield anything, so it must not wait for one to succeed.
        let is_helper = self.is_helper(rw);
        rw.loop_();
        let old = rw.phi(&[]);
        let new = new_contents(self, rw, old);
        let seen = rw.atomic(target, new, old, AtomicOp::CompareSwap);
        let swapped = rw.ieq(seen, old);
        let done = rw.logical_or(swapped, is_helper);
        rw.break_if(done);
        rw.end();
        rw.f.set_list(old, &[Value::ZERO, seen]);
        seen
    }

    fn new_contents(&mut self, rw: &mut Rewriter, old: Value, value: Value, op: AtomicOp) -> Value {
        let (on_pairs, on_floats) = match op {
            AtomicOp::SMin => return rw.smin(old, value),
            AtomicOp::SMax => return rw.smax(old, value),
            AtomicOp::Increment => {
                let (is_below, next) = (rw.ult(old, value), rw.iadd(old, 1));
                return rw.select(is_below, next, 0);
            }
            // 0 wraps to the largest number, so one comparison covers it too.
            AtomicOp::Decrement => {
                let previous = rw.isub(old, 1);
                return rw.umin(previous, value);
            }
            AtomicOp::FloatAdd => return self.float_op(rw, Op::FAdd, [old, value, Value::NONE], FloatMode::FLUSH),
            AtomicOp::HalfAdd => (HalfOp::Add, Op::FAdd),
            AtomicOp::HalfMin => (HalfOp::Min, Op::FMin),
            _ => (HalfOp::Max, Op::FMax),
        };
        if !self.exact && self.has(Features::FLOAT16) {
            return rw.half_pairs(old, value, None, on_pairs);
        }
        let (old, value) = (rw.unpack_half2(old), rw.unpack_half2(value));
        let halves = [0, 1].map(|half| {
            let operands = [rw.extract(old, half), rw.extract(value, half), Value::NONE];
            let orders_zeros = self.exact && on_floats != Op::FAdd;
            self.float_op(rw, on_floats, operands, if orders_zeros { FloatMode::KEEP } else { FloatMode::LOOSE })
        });
        let halves = rw.vector(&halves);
        self.float_op(rw, Op::PackHalves, [halves, Value::NONE, Value::NONE], FloatMode::KEEP)
    }
}
