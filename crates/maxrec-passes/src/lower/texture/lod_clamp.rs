//! On a host without a clamp on the level of detail, that is computed and clamped by the module.

use maxrec_interface::{ApproximationKind, Error, Features, Uses};
use maxrec_ir::{Build, FloatMode, Inst, Op, TextureOperands, Value};

use super::operands::{described, with_operands};
use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "lod_clamp",
    matches: Ops::of(&[Op::Sample, Op::SampleLevel]),
    applies: |_, cx| !cx.has(Features::MIN_LOD),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    Ok(with_operands(rw, read, |rw, operands| {
        let Some(least) = std::mem::take(&mut operands.min_level).present() else { return };
        rw.f.program.uses |= Uses::LOD_CLAMP;
        rw.f.approximate_without(Features::MIN_LOD, ApproximationKind::TextureOperand);
        let level = level_of_detail(rw, operands);
        (operands.level, operands.ddx, operands.ddy) =
            (rw.fmax(level, least, FloatMode::LOOSE), Value::NONE, Value::NONE);
        rw.f.replace(read, Op::SampleLevel, inst.args, inst.imm);
    }))
}

/// The level of detail that a read's derivatives give, without anisotropy.
fn level_of_detail(rw: &mut Rewriter, operands: &TextureOperands) -> Value {
    let kind = described(rw, operands.texture).kind;
    let coordinates = rw.components(operands.coordinates);
    if operands.ddx == Value::NONE {
        let coordinates = rw.words(&coordinates[..kind.dimensions()]);
        let levels = rw.query_level(operands.texture, coordinates);
        let level = rw.extract(levels, 1);
        return operands.level.present().map_or(level, |bias| rw.fadd(level, bias, FloatMode::LOOSE));
    }
    // A cube's face spans twice its major axis.
    let span = kind.is_cube().then(|| {
        let sizes = coordinates[..3].iter().map(|&coordinate| rw.fabs(coordinate)).collect::<Words>();
        let major = sizes.into_iter().fold(Value::ZERO, |major, size| rw.fmax(major, size, FloatMode::LOOSE));
        rw.fadd(major, major, FloatMode::LOOSE)
    });
    let [along_x, along_y] = [operands.ddx, operands.ddy].map(|gradient| {
        (0..).zip(rw.components(gradient)).fold(Value::ZERO, |sum, (axis, slope)| {
            let size = rw.query_size(operands.texture, 0, if kind.is_cube() { 0 } else { axis });
            let size = rw.u_to_f(size);
            let size = span.map_or(size, |span| rw.fdiv(size, span));
            let texels = rw.fmul(slope, size, FloatMode::LOOSE);
            let square = rw.fmul(texels, texels, FloatMode::LOOSE);
            rw.fadd(sum, square, FloatMode::LOOSE)
        })
    });
    let square = rw.fmax(along_x, along_y, FloatMode::LOOSE);
    let doubled = rw.flog2(square);
    rw.fmul(doubled, 0.5, FloatMode::LOOSE)
}
