//! Vulkan takes a far or computed offset only in a gather. Elsewhere the coordinates move, by texels of one level.

use std::ops::Range;

use maxrec_interface::{Error, Features};
use maxrec_ir::{Build, Inst, Op, Value};

use super::operands::{add_offset, with_operands};
use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "far_offsets",
    matches: Ops::of(&[Op::Sample, Op::SampleLevel, Op::Gather]),
    applies: |program, _| !program.textures.is_empty(),
    lower,
};

/// The offsets that every host takes.
const NEAR_OFFSETS: Range<i32> = -8..8;
const FAR_GATHERS: Features = Features::GATHER_EXTENDED.union(Features::WIDE_GATHER_OFFSETS);

fn lower(l: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    Ok(with_operands(rw, read, |rw, operands| {
        let Some(offset) = operands.offset.present() else { return };
        let offsets = rw.components(offset);
        let is_near =
            |&offset: &Value| rw.f.as_literal(offset).is_some_and(|it| NEAR_OFFSETS.contains(&it.cast_signed()));
        if offsets.iter().all(is_near) || inst.op == Op::Gather && l.has(FAR_GATHERS) {
            return;
        }
        let texels: Words = offsets.into_iter().map(|offset| rw.s_to_f(offset)).collect();
        operands.offset = Value::NONE;
        add_offset(rw, inst.op, operands, &texels);
    }))
}
