//! Moves a gather off a texel's edge where the driver rounds otherwise than Maxwell.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::lower::texture::operands::{described, move_coordinates, with_operands};
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "gather_rounding",
    matches: Ops::of(&[Op::Gather]),
    applies: |_, cx| cx.needs(Workarounds::GATHER_ROUNDING),
    lower,
};

/// The part of a texel by which it moves.
const NUDGE: f32 = 1.0 / 512.0;

fn lower(_: &mut Lowering, rw: &mut Rewriter, read: Value, _: Inst) -> Result<Outcome, Error> {
    Ok(with_operands(rw, read, |rw, operands| {
        if !described(rw, operands.texture).kind.is_cube() {
            let nudge = rw.literal(NUDGE.to_bits());
            move_coordinates(rw, operands, &[nudge; 2]);
        }
    }))
}
