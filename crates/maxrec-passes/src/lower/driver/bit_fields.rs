//! Shifts and masks stand in for bit fields where the driver gets chains of those wrong.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Field, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "bit_fields",
    matches: Ops::of(&[Op::UField, Op::SField, Op::Insert]),
    applies: |_, cx| cx.needs(Workarounds::BIT_FIELDS),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let ([a, b, _], field) = (inst.args, inst.immediate::<Field>());
    Ok(Outcome::Replace(match inst.op {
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
        _ => return Ok(Outcome::Keep),
    }))
}
