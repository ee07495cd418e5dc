//! What the fallbacks for textures do to a read's operands.

use maxrec_interface::{ApproximationKind, Texture};
use maxrec_ir::{Build, FloatMode, Op, TextureOperands, Value};

use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn described(rw: &Rewriter, texture: Value) -> Texture {
    rw.f.program.textures.get(rw.f[texture].imm as usize).copied().unwrap_or_default()
}

/// Moves coordinates by some texels of level 0 along each axis.
pub(crate) fn move_coordinates(rw: &mut Rewriter, operands: &mut TextureOperands, texels: &[Value]) {
    let mut coordinates = rw.components(operands.coordinates);
    for ((axis, coordinate), &texels) in (0..).zip(&mut coordinates).zip(texels) {
        let size = rw.query_size(operands.texture, 0, axis);
        let size = rw.u_to_f(size);
        let step = rw.fdiv(texels, size);
        *coordinate = rw.fadd(*coordinate, step, FloatMode::LOOSE);
    }
    operands.coordinates = rw.words(&coordinates);
}

/// Moves a read's coordinates in place of an offset, which is the same only at level 0.
pub(crate) fn add_offset(rw: &mut Rewriter, op: Op, operands: &mut TextureOperands, texels: &[Value]) {
    if op != Op::Gather && (op, operands.level) != (Op::SampleLevel, Value::ZERO) {
        rw.f.approximate(ApproximationKind::TextureOperand);
    }
    move_coordinates(rw, operands, texels);
}

/// Lets `change` work on the operands of a read.
#[inline(always)]
pub(crate) fn with_operands(
    rw: &mut Rewriter,
    read: Value,
    change: impl FnOnce(&mut Rewriter, &mut TextureOperands),
) -> Outcome {
    let given = TextureOperands::from_list(rw.f.operands(read));
    let mut operands = given;
    change(rw, &mut operands);
    if operands == given {
        return Outcome::Keep;
    }
    rw.f.set_list(read, &operands.to_list());
    Outcome::Changed
}
