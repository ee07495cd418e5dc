//! A rectangle's coordinates count texels, and the host's are fractions of the size.

use maxrec_interface::{DirectoryEntry, Error};
use maxrec_ir::{Build, Inst, Op, Value};

use super::operands::{described, with_operands};
use super::scale::has_bit;
use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "rectangles",
    matches: Ops::of(&[Op::Sample, Op::SampleLevel, Op::Gather, Op::QueryLevel]),
    applies: |program, _| program.textures.iter().any(|texture| texture.rectangle),
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    if inst.op == Op::QueryLevel {
        rw.f.operands_mut(read)[1] = normalized(l, rw, inst.args[0], inst.args[1]);
        return Ok(Outcome::Keep);
    }
    Ok(with_operands(rw, read, |rw, operands| {
        for texels in [&mut operands.coordinates, &mut operands.ddx, &mut operands.ddy] {
            *texels = normalized(l, rw, operands.texture, *texels);
        }
    }))
}

/// Coordinates or gradients as fractions of a texture's size, if it is a rectangle.
fn normalized(l: &Lowering, rw: &mut Rewriter, texture: Value, texels: Value) -> Value {
    if !described(rw, texture).rectangle || texels == Value::NONE {
        return texels;
    }
    let entry = rw.f[texture].args[1].present();
    let is_rectangle = entry.map_or(Value::TRUE, |entry| has_bit(rw, entry, DirectoryEntry::RECTANGLE.0));
    let words: Words = (0..)
        .zip(rw.components(texels))
        .map(|(axis, word)| {
            let size = l.guest_size(rw, texture, Some(Value::ZERO), axis);
            let size = rw.u_to_f(size);
            let fraction = rw.fdiv(word, size);
            rw.select(is_rectangle, fraction, word)
        })
        .collect();
    rw.words(&words)
}
