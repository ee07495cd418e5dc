//! A texel buffer of a SNORM format that the host lacks is read as signed integers.

use maxrec_interface::{Error, ImageFormat};
use maxrec_ir::{Bits, Build, FloatMode, Inst, Op, Program, TextureOperands, Value};

use super::operands::described;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "snorm_buffers",
    matches: Ops::of(&[Op::Fetch]),
    applies: |program, _| has_snorm_buffers(program),
    lower,
};

pub(super) fn has_snorm_buffers(program: &Program) -> bool {
    program.textures.iter().any(|texture| texture.snorm.is_some())
}

fn lower(_: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    let operands = TextureOperands::from_list(rw.f.operands(read));
    let Some(layout) = described(rw, operands.texture).snorm.and_then(ImageFormat::snorm) else {
        return Ok(Outcome::Keep);
    };
    let texel = rw.fetch(&operands.to_list(), Bits(inst.imm & !Op::SPARSE));
    Ok(Outcome::Replace(from_snorm(rw, texel, layout)))
}

/// The floats of a texel that was read as signed integers, given its number of components and the bits of each.
fn from_snorm(rw: &mut Rewriter, texel: Value, (components, bits): (u32, u32)) -> Value {
    let words = [0, 1, 2, 3].map(|component| {
        let integer = rw.extract(texel, component);
        let float = rw.s_to_f(integer);
        if component >= components {
            return float;
        }
        let fraction = rw.fdiv(float, ((1u32 << (bits - 1)) - 1) as f32);
        rw.fmax(fraction, -1.0, FloatMode::LOOSE)
    });
    rw.vector(&words)
}
