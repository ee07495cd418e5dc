//! The last walk of lowering: it keeps away from what a driver gets wrong, and from what naga misreads.

use maxrec_interface::{Error, Profile, Workarounds};
use maxrec_ir::{Build, Builtin, Field, FloatMode, Inst, IoSlot, Op, Value};

use super::portable;
use crate::rewrite::{Outcome, Rewriter};

/// The faults that this walk works round.
pub(super) const FAULTS: Workarounds =
    Workarounds::CLAMP.union(Workarounds::FRONT_FACING).union(Workarounds::VECTOR_INDEX).union(Workarounds::BIT_FIELDS);

#[cold]
pub(super) fn keep_to(rw: &mut Rewriter, profile: &Profile) -> Result<(), Error> {
    rw.visit_each(|rw, value, inst| {
        let replacement = match profile.portable {
            true => portable::instruction(rw, value, inst)?,
            false => None,
        };
        Ok(replacement.or_else(|| round_fault(rw, inst, profile.faults)).map_or(Outcome::Keep, Outcome::Replace))
    })
}

/// The one of four words that an index numbers.
fn selected(rw: &mut Rewriter, index: Value, mut word: impl FnMut(&mut Rewriter, u32) -> Value) -> Value {
    let first = word(rw, 0);
    (1..4).fold(first, |otherwise, number| {
        let (is_meant, word) = (rw.ieq(index, number), word(rw, number));
        rw.select(is_meant, word, otherwise)
    })
}

fn round_fault(rw: &mut Rewriter, inst: Inst, faults: Workarounds) -> Option<Value> {
    let ([a, b, _], field) = (inst.args, inst.immediate::<Field>());
    Some(match inst.op {
        Op::FSaturate if faults.contains(Workarounds::CLAMP) => {
            let raised = rw.fmax(a, 0.0, inst.immediate());
            rw.fmin(raised, 1.0, FloatMode::LOOSE)
        }
        Op::InputFlag
            if faults.contains(Workarounds::FRONT_FACING)
                && inst.immediate::<IoSlot>() == IoSlot::builtin(Builtin::FrontFacing, 0) =>
        {
            let is_front = rw.input_bool(inst.immediate());
            let sign = rw.select(is_front, 1.0, -1.0);
            rw.fcompare(sign, 0.0, FloatMode::LOOSE.with_relations(FloatMode::GREATER))
        }
        Op::ExtractAt if faults.contains(Workarounds::VECTOR_INDEX) => {
            selected(rw, b, |rw, number| rw.extract(a, number))
        }
        Op::ConstantRow
            if faults.contains(Workarounds::VECTOR_INDEX) && !matches!(rw.f[b].op, Op::None | Op::Literal) =>
        {
            selected(rw, b, |rw, column| rw.constant_row(a, column, inst.imm))
        }
        _ if !faults.contains(Workarounds::BIT_FIELDS) => return None,
        Op::UField => {
            let shifted = rw.ushr(a, field.low());
            rw.and(shifted, field.mask() >> field.low())
        }
        Op::SField => {
            let raised = rw.shl(a, 32 - field.low() - field.count());
            rw.sshr(raised, 32 - field.count())
        }
        Op::Insert => {
            let (kept, moved) = (rw.and(a, !field.mask()), rw.shl(b, field.low()));
            let bits = rw.and(moved, field.mask());
            rw.or(kept, bits)
        }
        _ => return None,
    })
}
