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
    Ok(unpacked(rw, inst.args[0]).into())
}

/// The two halves of a word as floats, if it is a literal.
pub(crate) fn unpacked(rw: &mut Rewriter, word: Value) -> Option<Value> {
    let word = rw.f.as_literal(word)?;
    let floats = [word, word >> 16].map(|half| rw.literal(half::f16::from_bits(half as u16).to_f32_const().to_bits()));
    Some(rw.vector(&floats))
}
