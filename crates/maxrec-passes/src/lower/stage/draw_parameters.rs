//! The renderer supplies a draw's parameters where the host has no built-ins for them.

use maxrec_interface::{Error, Features, Parameter, Stage};
use maxrec_ir::{Builtin, Inst, IoSlot, Location, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "draw_parameters",
    matches: Ops::of(&[Op::Input]),
    applies: |program, cx| program.stage == Stage::Vertex && !cx.has(Features::DRAW_PARAMETERS),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let parameter = match inst.immediate::<IoSlot>().location() {
        Location::Builtin(Builtin::BaseVertex) => Parameter::BaseVertex,
        Location::Builtin(Builtin::BaseInstance) => Parameter::BaseInstance,
        Location::Builtin(Builtin::DrawIndex) => Parameter::DrawIndex,
        _ => return Ok(Outcome::Keep),
    };
    Ok(Outcome::Replace(rw.f.load_parameter(l.cx, parameter)))
}
