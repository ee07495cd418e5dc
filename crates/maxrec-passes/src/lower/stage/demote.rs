//! A discarded lane goes on as a helper on a host that can demote it.

use maxrec_interface::{Context, Error, Features, Stage, Workarounds};
use maxrec_ir::{Op, Value};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "demote",
    matches: Ops::of(&[Op::Discard]),
    applies: |program, cx| program.stage == Stage::Fragment && can_demote(cx),
    run,
};

pub(super) fn can_demote(cx: &Context) -> bool {
    cx.has(Features::DEMOTE) && !cx.needs(Workarounds::DEMOTE)
}

fn run(_: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    rw.f.program.demotes = true;
    for position in 0..rw.f.body().len() {
        let value = rw.f.body()[position];
        if rw.f[value].op == Op::Discard {
            rw.f.replace(value, Op::Demote, [Value::NONE; 3], 0);
        }
    }
    Ok(())
}
