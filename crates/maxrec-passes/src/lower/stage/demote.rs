//! A discarded lane goes on as a helper on a host that can demote it.

use maxrec_interface::{Context, Features, Stage, Workarounds};
use maxrec_ir::Op;

use crate::lower::fallback::Fallback;
use crate::lower::ops::Ops;
use crate::rewrite::Outcome;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "demote",
    matches: Ops::of(&[Op::Discard]),
    applies: |program, cx| program.stage == Stage::Fragment && can_demote(cx),
    lower: |_, rw, value, inst| {
        rw.f.replace(value, Op::Demote, inst.args, 0);
        Ok(Outcome::Keep)
    },
};

pub(super) fn can_demote(cx: &Context) -> bool {
    cx.has(Features::DEMOTE) && !cx.needs(Workarounds::DEMOTE)
}
