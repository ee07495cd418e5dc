//! Passes a NaN through a power or a logarithm, where the driver computes those from the bits.

use maxrec_interface::{Dialect, Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value};

use super::naga;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "exp_log_nans",
    matches: Ops::of(&[Op::FExp2, Op::FLog2]),
    applies: |_, cx| cx.needs(Workarounds::EXP_LOG_NANS),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let (result, operand) = (rw.build(inst.op, inst.args, inst.imm), inst.args[0]);
    // What is made here is not shown to naga's fallback.
    let is_nan = if l.cx.keeps_to(Dialect::FEWER_OPERATIONS) { naga::is_nan(rw, operand) } else { rw.fis_nan(operand) };
    Ok(Outcome::Replace(rw.select(is_nan, operand, result)))
}
