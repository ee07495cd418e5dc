//! Atomics that the host lacks are loops around a compare-and-swap.

use maxrec_interface::{Dialect, Error, Features, Workarounds};
use maxrec_ir::{AtomicOp, Build, FloatMode, HalfOp, Inst, Op, Value};

use crate::lower::driver::literal_halves::unpacked;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::lower::stage::helper_lanes::is_helper;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback =
    Fallback { name: "atomic_loops", matches: Ops::of(&[Op::Atomic]), applies: |_, _| true, lower };

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let ([target, value, _], op) = (inst.args, inst.immediate::<AtomicOp>());
    let is_misread = matches!(op, AtomicOp::SMin | AtomicOp::SMax)
        && (l.cx.keeps_to(Dialect::SIGN_BY_TYPE) || l.cx.needs(Workarounds::SIGNED_ATOMICS));
    if op.is_native() && !is_misread {
        return Ok(Outcome::Keep);
    }
    Ok(Outcome::Replace(l.swap_loop(rw, target, |l, rw, old| new_contents(l, rw, old, value, op))))
}

impl Lowering<'_> {
    /// Computes the new contents from a guess at the old, and swaps them in until the guess was right.
    pub(crate) fn swap_loop(
        &mut self,
        rw: &mut Rewriter,
        target: Value,
        new_contents: impl FnOnce(&mut Self, &mut Rewriter, Value) -> Value,
    ) -> Value {
        // A helper's atomics do nothing and yield anything, so it must not wait for one to succeed.
        let is_helper = is_helper(self, rw);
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
}

fn new_contents(l: &mut Lowering, rw: &mut Rewriter, old: Value, value: Value, op: AtomicOp) -> Value {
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
        AtomicOp::FloatAdd => return l.float_op(rw, Op::FAdd, [old, value, Value::NONE], FloatMode::FLUSH),
        AtomicOp::HalfAdd => (HalfOp::Add, Op::FAdd),
        AtomicOp::HalfMin => (HalfOp::Min, Op::FMin),
        AtomicOp::HalfMax => (HalfOp::Max, Op::FMax),
        // The rest are native.
        _ => return old,
    };
    if !l.is_exact() && l.has(Features::FLOAT16) {
        return rw.half_pairs(old, value, None, on_pairs);
    }
    let (old, value) = (rw.unpack_half2(old), unpacked(rw, value).unwrap_or_else(|| rw.unpack_half2(value)));
    let halves = [0, 1].map(|half| {
        let operands = [rw.extract(old, half), rw.extract(value, half), Value::NONE];
        let orders_zeros = l.is_exact() && on_floats != Op::FAdd;
        l.float_op(rw, on_floats, operands, if orders_zeros { FloatMode::KEEP } else { FloatMode::LOOSE })
    });
    let halves = rw.vector(&halves);
    l.float_op(rw, Op::PackHalves, [halves, Value::NONE, Value::NONE], FloatMode::KEEP)
}
