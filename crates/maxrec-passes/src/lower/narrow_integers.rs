//! Conversions from 8 and 16 bits on a host without such integers: a bit field stands in.

use maxrec_interface::{Error, Features};
use maxrec_ir::{Build, Inst, Op, Value};

use super::fallback::Fallback;
use super::lowering::Lowering;
use super::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "narrow_integers",
    matches: Ops::of(&[Op::UByte, Op::SByte, Op::UShort, Op::SShort]),
    applies: |_, cx| !cx.has(Features::INT8 | Features::INT16),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let op = if matches!(inst.op, Op::UByte | Op::UShort) { Op::UField } else { Op::SField };
    Ok((!l.has(inst.op.features())).then(|| rw.build(op, inst.args, inst.imm)).into())
}
