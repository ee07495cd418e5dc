//! A discard that is left ends the invocation, and a lane asks the host whether it is a helper.

use maxrec_interface::{Error, Stage};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Op, Value};

use super::demote::can_demote;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback =
    Fallback { name: "helper_lanes", matches: Ops::of(&[Op::Discard, Op::IsHelper]), applies: |_, _| true, lower };

fn lower(l: &mut Lowering, rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Outcome, Error> {
    if inst.op == Op::IsHelper {
        return Ok(Outcome::Replace(is_helper(l, rw)));
    }
    rw.f.replace(value, Op::Kill, inst.args, 0);
    Ok(Outcome::Keep)
}

pub(crate) fn is_helper(l: &mut Lowering, rw: &mut Rewriter) -> Value {
    let discards = || rw.f.insts().iter().any(|inst| matches!(inst.op, Op::Discard | Op::Demote));
    match rw.f.program.stage {
        Stage::Fragment if can_demote(l.cx) && *l.discards.get_or_insert_with(discards) => rw.is_demoted(),
        Stage::Fragment => rw.input_bool(IoSlot::builtin(Builtin::HelperInvocation, 0)),
        _ => Value::FALSE,
    }
}
