//! Directed rounding, and rounding once to half precision. No host has either, so they are computed with integers.

use maxrec_ir::Op;

use crate::lower::fallback::Fallback;
use crate::lower::ops::Ops;
use crate::rewrite::Outcome;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "directed_rounding",
    matches: Ops::of(&[Op::FFmaRounded, Op::DFmaRounded, Op::DToFRounded, Op::FToHalfRounded, Op::HFma]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(l.in_software(rw, inst))),
};
