//! The host's own atomics on floats, whose denormals and zeros are up to the host.

use maxrec_interface::{ApproximationKind, Features};
use maxrec_ir::{Array, AtomicOp, Build, Field, Inst, Op, Space, Value, View};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "float_atomics",
    matches: Ops::of(&[Op::Atomic]),
    applies: |_, cx| !cx.options().exact,
    lower: |l, rw, _, inst| Ok(float_atomic(l, rw, inst).into()),
};

fn float_atomic(l: &mut Lowering, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
    let (address, value, op) = (rw.f[inst.args[0]], inst.args[1], inst.immediate());
    let (view, feature) = match op {
        AtomicOp::FloatAdd => (View::F32, Features::FLOAT32_ATOMIC_ADD),
        AtomicOp::HalfAdd => (View::F16, Features::FLOAT16_ATOMIC_ADD),
        AtomicOp::HalfMin | AtomicOp::HalfMax => (View::F16, Features::FLOAT16_ATOMIC_MIN_MAX),
        _ => return None,
    };
    let space @ (Space::Buffer(_) | Space::Device) = address.immediate() else { return None };
    if address.op != Op::Address || !l.has(feature) || !l.has_view(Array(space, view)) {
        return None;
    }
    rw.f.approximate(ApproximationKind::Denormals);
    let first = l.element(rw, address, view, 0);
    let old = rw.atomic(first, value, None, op);
    if view == View::F32 {
        return Some(old);
    }
    let (second, high) = (l.element(rw, address, view, 2), rw.ushr(value, 16));
    let high = rw.atomic(second, high, None, op);
    Some(rw.insert(old, high, Field::new(16, 16)))
}
