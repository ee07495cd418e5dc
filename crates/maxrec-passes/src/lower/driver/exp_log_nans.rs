//! Passes a NaN through a power or a logarithm, where the driver computes those from the bits.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value};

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

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let (result, is_nan) = (rw.build(inst.op, inst.args, inst.imm), rw.fis_nan(inst.args[0]));
    Ok(Outcome::Replace(rw.select(is_nan, inst.args[0], result)))
}
