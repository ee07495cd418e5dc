//! A saturating conversion to an integer, with only the guards that its operand's range calls for.

use maxrec_interface::Error;
use maxrec_ir::{Build, FloatMode, Inst, Op, Value};

use crate::float_range::FloatRange;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "saturating_conversions",
    matches: Ops::of(&[Op::FToSSat, Op::FToUSat]),
    applies: |_, _| true,
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Outcome, Error> {
    let (float, is_signed) = (inst.args[0], inst.op == Op::FToSSat);
    let (lowest, highest) = if is_signed { (i32::MIN as f32, u32::MAX >> 1) } else { (0.0, u32::MAX) };
    // The highest integer is no float.
    let (range, bound) = (FloatRange::of(rw.f, float), (highest as f32).next_down());
    let mut clamped = float;
    if range.may_be_nan || range.least < lowest {
        clamped = rw.fmax(clamped, lowest, FloatMode::LOOSE);
    }
    if range.most > bound {
        clamped = rw.fmin(clamped, bound, FloatMode::LOOSE);
    }
    // Each guard builds what stands so far, so that the last operation can take the instruction's place.
    let mut last = (if is_signed { Op::FToS } else { Op::FToU }, [clamped, Value::NONE, Value::NONE]);
    if range.most > bound {
        let is_above = rw.fcompare(float, bound, FloatMode::LOOSE.with_relations(FloatMode::GREATER));
        last = (Op::Select, [is_above, rw.literal(highest), rw.build(last.0, last.1, 0)]);
    }
    // A NaN has become the lowest value.
    if range.may_be_nan && is_signed {
        last = (Op::Select, [rw.fis_nan(float), Value::ZERO, rw.build(last.0, last.1, 0)]);
    }
    rw.f.replace(value, last.0, last.1, 0);
    Ok(Outcome::Keep)
}
