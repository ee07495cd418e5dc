//! A read that cannot ask for residency has every texel.

use maxrec_interface::{ApproximationKind, Error, Features};
use maxrec_ir::{Inst, Op, Value};

use super::snorm_buffers::has_snorm_buffers;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "residency",
    matches: Ops::of(&[Op::Sample, Op::SampleLevel, Op::Gather, Op::Fetch, Op::Resident]),
    applies: |program, cx| !cx.has(Features::SPARSE_RESIDENCY) || has_snorm_buffers(program),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Outcome, Error> {
    let can_ask = l.has(Features::SPARSE_RESIDENCY);
    if inst.op == Op::Resident && (!can_ask || rw.f[inst.args[0]].op == Op::Vector) {
        rw.f.approximate_without(Features::SPARSE_RESIDENCY, ApproximationKind::FixedValue);
        return Ok(Outcome::Replace(Value::TRUE));
    }
    if can_ask || inst.imm & Op::SPARSE == 0 {
        return Ok(Outcome::Keep);
    }
    rw.f.replace(value, inst.op, inst.args, inst.imm & !Op::SPARSE);
    Ok(Outcome::Changed)
}
