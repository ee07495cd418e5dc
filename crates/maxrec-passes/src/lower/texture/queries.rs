//! Maxwell's queries, which take any kind of texture.

use maxrec_interface::{Texture, TextureKind};
use maxrec_ir::{Build, Inst, Op, Value};

use super::operands::described;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "texture_queries",
    matches: Ops::of(&[Op::Dimension, Op::SampleCount]),
    applies: |_, _| true,
    lower: |l, rw, value, inst| {
        let result = query(l, rw, inst);
        Ok(rw.in_place_of(value, result))
    },
};

fn query(l: &Lowering, rw: &mut Rewriter, inst: Inst) -> Value {
    let [texture, level, _] = inst.args;
    let Texture { kind, multisample, .. } = described(rw, texture);
    let has_levels = kind != TextureKind::Buffer && !multisample;
    let extents = if kind.is_cube() { 2 } else { kind.dimensions() as u32 };
    let level = has_levels.then_some(level);
    match (inst.op, inst.imm) {
        (Op::SampleCount, _) if multisample => rw.query_samples(texture),
        (Op::Dimension, 3) if has_levels => rw.query_levels(texture),
        (Op::Dimension, axis) if axis < extents + u32::from(kind.is_array()) => l.guest_size(rw, texture, level, axis),
        (Op::Dimension, 0..3) => Value::ZERO,
        _ => rw.literal(1),
    }
}
