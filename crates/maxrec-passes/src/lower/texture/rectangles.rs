//! A rectangle's coordinates count texels, and the host's are fractions of the size.

use maxrec_interface::{DirectoryEntry, Error};
use maxrec_ir::{Build, Inst, Op, Value};

use super::operands::{described, with_operands};
use super::scale::has_bit;
use crate::changes::Changes;
use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::{BindlessSizes, Lowering};
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};
use crate::trace::bindless::holds;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "rectangles",
    matches: Ops::of(&[Op::Texture, Op::Sample, Op::SampleLevel, Op::Gather, Op::QueryLevel]),
    applies: |program, _| program.textures.iter().any(|texture| texture.rectangle),
    lower,
};

const MOST_REMEMBERED: usize = 32;

fn lower(l: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    if inst.op == Op::Texture {
        // The first descriptor of a handle stands before the arms for its types, so there they can all use its size.
        if let Some(entry) = inst.args[1].present().filter(|_| described(rw, read).rectangle) {
            bindless_sizes(l, rw, read, entry);
            rw.changes |= Changes::DEAD_CODE;
        }
        return Ok(Outcome::Keep);
    }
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
fn normalized(l: &mut Lowering, rw: &mut Rewriter, texture: Value, texels: Value) -> Value {
    if !described(rw, texture).rectangle || texels == Value::NONE {
        return texels;
    }
    let sizes = match rw.f[texture].args[1].present() {
        Some(entry) => bindless_sizes(l, rw, texture, entry),
        None => sizes(l, rw, texture),
    };
    let words: Words = rw.components(texels).into_iter().zip(sizes).map(|(word, size)| rw.fdiv(word, size)).collect();
    rw.words(&words)
}

fn sizes(l: &Lowering, rw: &mut Rewriter, texture: Value) -> Words {
    let axes = described(rw, texture).kind.dimensions() as u32;
    let size = |axis| {
        let size = l.guest_size(rw, texture, Some(Value::ZERO), axis);
        rw.u_to_f(size)
    };
    (0..axes).map(size).collect()
}

/// The size of a texture of the bindless heap if it is a rectangle, and else ones. It is asked only of a rectangle, and
/// once for all of its samples.
fn bindless_sizes(l: &mut Lowering, rw: &mut Rewriter, texture: Value, entry: Value) -> Words {
    let (own, args) = (described(rw, texture), rw.f[texture].args);
    let is_known = |known: &&BindlessSizes| {
        (known.entry, known.kind) == (entry, own.kind) && rw.memory.numbering.is_open(known.arm)
    };
    if let Some(known) = l.memory.bindless_sizes.iter().rev().take(MOST_REMEMBERED).find(is_known) {
        return known.sizes.clone();
    }
    let is_rectangle = has_bit(rw, entry, DirectoryEntry::RECTANGLE.0);
    rw.if_(is_rectangle);
    let mut found: Option<Words> = None;
    // The heap has an array for each type, and only one of them holds it.
    for number in 0..rw.f.program.textures.len() {
        let mut other = rw.f.program.textures[number];
        let ty = std::mem::replace(&mut other.number, own.number);
        if other == own {
            let (descriptor, is_meant) = (rw.build(Op::Texture, args, number as u32), holds(rw, entry, ty));
            let sizes = sizes(l, rw, descriptor);
            found = Some(found.map_or(sizes.clone(), |others| {
                sizes.into_iter().zip(others).map(|(size, other)| rw.select(is_meant, size, other)).collect()
            }));
        }
    }
    rw.f.work.spend(rw.f.program.textures.len() / 4);
    rw.end();
    let one = rw.literal(1f32.to_bits());
    let sizes: Words = found.into_iter().flatten().map(|size| rw.phi(&[size, one])).collect();
    l.memory.bindless_sizes.push(BindlessSizes {
        entry,
        kind: own.kind,
        arm: rw.memory.numbering.arm,
        sizes: sizes.clone(),
    });
    sizes
}
