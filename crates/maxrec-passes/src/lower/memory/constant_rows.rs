//! A constant at a computed offset becomes a row and a column of its buffer.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value, possible_bits};

use crate::lower::driver::constant_bounds::within_bounds;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::{LastRow, Lowering};
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback =
    Fallback { name: "constant_rows", matches: Ops::of(&[Op::ConstantAt]), applies: |_, _| true, lower };

fn lower(l: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    let (base, displacement) = (inst.args[0], rw.f[inst.args[1]].imm);
    let (row, column) = if l.cx.options().scalar_layout {
        (l.scaled(rw, base, displacement, 2), Value::NONE)
    } else if let Some(row) = whole_row(l, rw, base, displacement & !15) {
        // Where accesses are robust, drivers do not join the loads of a row's words.
        if l.cx.needs(Workarounds::CONSTANT_BOUNDS) {
            return Ok(Outcome::Replace(within_bounds(rw, row, 16, |rw, row| {
                let vector = rw.constant_vector(row, inst.imm);
                rw.extract(vector, displacement / 4 % 4)
            })));
        }
        let vector = rw.constant_vector(row, inst.imm);
        rw.f.replace(read, Op::Extract, [vector, Value::NONE, Value::NONE], displacement / 4 % 4);
        return Ok(Outcome::Keep);
    } else {
        let word = l.scaled(rw, base, displacement, 2);
        (rw.ushr(word, 2), rw.and(word, 3))
    };
    rw.f.replace(read, Op::ConstantRow, [row, column, Value::NONE], inst.imm);
    Ok(Outcome::Keep)
}

/// The number of the 16-byte row at an address, if its base is seen to be that of a row.
#[inline]
fn whole_row(l: &mut Lowering, rw: &mut Rewriter, base: Value, displacement: u32) -> Option<Value> {
    let (last, arm) = (l.last_row, rw.arm());
    if (last.base, last.displacement, last.arm) != (base, displacement, arm) {
        if last.base != base && possible_bits(rw.f, base) & 15 != 0 {
            return None;
        }
        l.last_row = LastRow { arm, base, displacement, row: l.scaled(rw, base, displacement, 4) };
    }
    Some(l.last_row.row)
}
