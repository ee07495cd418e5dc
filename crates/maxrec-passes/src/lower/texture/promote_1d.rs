//! One-dimensional textures and images, for a renderer that binds them as two-dimensional ones of one row.

use maxrec_interface::{Error, Scaling, TextureKind};
use maxrec_ir::{Build, Inst, Op, Value};

use super::operands::with_operands;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "promote_1d",
    matches: Ops::of(&[Op::Texture, Op::Image]),
    applies: |_, cx| cx.options().promote_1d,
    run,
};

fn promoted(kind: TextureKind) -> Option<TextureKind> {
    (kind.dimensions() == 1 && kind != TextureKind::Buffer).then_some(if kind.is_array() {
        TextureKind::D2Array
    } else {
        TextureKind::D2
    })
}

fn run(_: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    rw.visit_each(|rw, value, inst| Ok(widen(rw, value, inst)))?;
    let program = &mut rw.f.program;
    let textures = program.textures.iter_mut().map(|it| (&mut it.kind, &mut it.scaling));
    for (kind, scaling) in textures.chain(program.images.iter_mut().map(|it| (&mut it.kind, &mut it.scaling))) {
        if let Some(new) = promoted(*kind) {
            (*kind, *scaling) = (new, Scaling::Unscalable);
        }
    }
    Ok(())
}

/// Gives an instruction that uses such a descriptor its second axis.
fn widen(rw: &mut Rewriter, value: Value, inst: Inst) -> Outcome {
    let Some(descriptor) = rw.f.operands(value).first().map(|&first| rw.f[first]) else { return Outcome::Keep };
    let kind = match descriptor.op {
        Op::Texture => rw.f.program.textures.get(descriptor.imm as usize).map(|it| it.kind),
        Op::Image => rw.f.program.images.get(descriptor.imm as usize).map(|it| it.kind),
        _ => None,
    };
    if kind.and_then(promoted).is_none() {
        return Outcome::Keep;
    }
    // No filter reaches past the row from its middle.
    let middle = rw.literal(0.5f32.to_bits());
    match inst.op {
        Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => with_operands(rw, value, |rw, operands| {
            let y = if inst.op == Op::Fetch { Value::ZERO } else { middle };
            operands.coordinates = with_y(rw, operands.coordinates, y);
            for step in [&mut operands.offset, &mut operands.ddx, &mut operands.ddy] {
                *step = step.present().map_or(Value::NONE, |step| with_y(rw, step, Value::ZERO));
            }
        }),
        Op::QueryLevel | Op::ImageLoad | Op::ImageStore | Op::TexelPointer => {
            let y = if inst.op == Op::QueryLevel { middle } else { Value::ZERO };
            rw.f.operands_mut(value)[1] = with_y(rw, inst.args[1], y);
            Outcome::Changed
        }
        Op::QuerySize if inst.imm == 1 => {
            rw.f.replace(value, inst.op, inst.args, 2);
            Outcome::Changed
        }
        _ => Outcome::Keep,
    }
}

fn with_y(rw: &mut Rewriter, coordinates: Value, y: Value) -> Value {
    let mut words = rw.components(coordinates);
    words.insert(words.len().min(1), y);
    rw.words(&words)
}
