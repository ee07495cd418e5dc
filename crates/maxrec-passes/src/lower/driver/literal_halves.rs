//! Unpacks literal halves, which drivers get wrong when they fold them.

use maxrec_interface::Error;
use maxrec_ir::{Build, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback =
    Fallback { name: "literal_halves", matches: Ops::of(&[Op::UnpackHalves]), applies: |_, _| true, lower };

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let halves = rw.f.as_literal(inst.args[0]).map(|word| [word as u16, (word >> 16) as u16]);
    let floats =
        halves.map(|halves| halves.map(|half| rw.literal(half::f16::from_bits(half).to_f32_const().to_bits())));
    Ok(floats.map(|floats| rw.vector(&floats)).into())
}
