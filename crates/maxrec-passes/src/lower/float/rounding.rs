//! Directed rounding, and rounding once to half precision. No host has either, so a float's nearest result is corrected
//! where the host's arithmetic allows that, and all else is computed with integers.

use maxrec_interface::Features;
use maxrec_ir::{FloatMode, Inst, Op, Value};

use super::directed::{self, Operation};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "directed_rounding",
    matches: Ops::of(&[Op::FFmaRounded, Op::DFmaRounded, Op::DToFRounded, Op::FToHalfRounded, Op::HFma]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(corrected(l, rw, inst).unwrap_or_else(|| l.in_software(rw, inst)))),
};

/// The correction rests on the host's floats, so it is used only where the program's other arithmetic does.
fn corrected(l: &mut Lowering, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
    let (options, mode) = (l.cx.options(), inst.immediate::<FloatMode>());
    let operation = (inst.op == Op::FFmaRounded).then(|| Operation::of(rw.f, inst.args, mode.rounding()))?;
    let fused = if matches!(operation, Operation::Sum(..)) { Features::empty() } else { Features::FUSED_MULTIPLY_ADD };
    let is_possible = l.has(fused | Features::FLOAT32_SPECIALS) && !options.exact && !options.relaxed;
    is_possible.then(|| directed::rounded(rw, operation, mode))
}
