//! Texture operands and queries that depend on the texture's kind or on the host.

use maxrec_interface::{ApproximationKind, Features, Texture, TextureKind};
use maxrec_ir::{Build, FloatMode, Inst, Op, TextureOperands, Value};

use super::Lowering;
use crate::rewrite::Rewriter;

fn described(rw: &Rewriter, texture: Value) -> Texture {
    rw.f.program.textures.get(rw.f[texture].imm as usize).copied().unwrap_or_default()
}

fn components(rw: &Rewriter, words: Value) -> impl Iterator<Item = Value> {
    let list = if rw.f[words].op == Op::Vector { rw.f.operands(words) } else { &[] };
    list.iter().copied().chain(list.is_empty().then_some(words))
}

pub(super) fn query(rw: &mut Rewriter, inst: Inst) -> Value {
    let [texture, level, _] = inst.args;
    let Texture { kind, multisample, .. } = described(rw, texture);
    let has_levels = kind != TextureKind::Buffer && !multisample;
    let extents = if kind.is_cube() { 2 } else { kind.dimensions() as u32 };
    let level = has_levels.then_some(level);
    match (inst.op, inst.imm) {
        (Op::SampleCount, _) if multisample => rw.query_samples(texture),
        (Op::Dimension, 3) if has_levels => rw.query_levels(texture),
        (Op::Dimension, axis) if axis < extents + u32::from(kind.is_array()) => rw.query_size(texture, level, axis),
        (Op::Dimension, 2) if kind == TextureKind::D1Array => rw.query_size(texture, level, 1),
        _ => rw.literal(1),
    }
}

impl Lowering<'_> {
    /// Vulkan takes a computed offset only in a gather. Elsewhere it moves the coordinates, by texels of one level.
    pub(super) fn move_offset(&self, rw: &mut Rewriter, read: Value) {
        let mut operands = TextureOperands::from_list(rw.f.operands(read));
        let is_gather = rw.f[read].op == Op::Gather;
        if operands.offset == Value::NONE
            || components(rw, operands.offset).all(|offset| rw.f[offset].op == Op::Literal)
            || is_gather && self.profile.features.contains(Features::GATHER_EXTENDED)
        {
            return;
        }
        if !is_gather && (rw.f[read].op, operands.level) != (Op::SampleLevel, Value::ZERO) {
            rw.f.approximate(ApproximationKind::TextureOperand);
        }
        let offsets: Vec<_> = components(rw, std::mem::take(&mut operands.offset)).collect();
        let mut coordinates: Vec<_> = components(rw, operands.coordinates).collect();
        for ((axis, coordinate), offset) in (0..).zip(&mut coordinates).zip(offsets) {
            let size = rw.query_size(operands.texture, 0, axis);
            let (offset, size) = (rw.s_to_f(offset), rw.u_to_f(size));
            let step = rw.fdiv(offset, size);
            *coordinate = rw.fadd(*coordinate, step, FloatMode::LOOSE);
        }
        operands.coordinates = rw.words(&coordinates);
        rw.f.set_list(read, &operands.to_list());
    }
}
