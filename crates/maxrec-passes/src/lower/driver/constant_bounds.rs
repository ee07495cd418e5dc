//! Makes a read past the end of a constant buffer 0 where the driver does not.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "constant_bounds",
    matches: Ops::of(&[Op::ConstantRow]),
    applies: |_, cx| cx.needs(Workarounds::CONSTANT_BOUNDS),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let [row, column, _] = inst.args;
    let row_bytes = if column == Value::NONE { 4 } else { 16 };
    Ok(Outcome::Replace(within_bounds(rw, row, row_bytes, |rw, row| rw.constant_row(row, column, inst.imm))))
}

/// What `load` reads from a row, or 0 if there is no such row.
pub(crate) fn within_bounds(
    rw: &mut Rewriter,
    row: Value,
    row_bytes: u32,
    load: impl FnOnce(&mut Rewriter, Value) -> Value,
) -> Value {
    let last = CONSTANT_BUFFER_BYTES / row_bytes - 1;
    let (is_within, row) = (rw.ule(row, last), rw.umin(row, last));
    let word = load(rw, row);
    rw.select(is_within, word, 0)
}
