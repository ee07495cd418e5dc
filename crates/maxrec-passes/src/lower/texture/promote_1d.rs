//! One-dimensional textures and images, for a renderer that binds them as two-dimensional ones of one row, and
//! where WGSL has no such use of them.

use maxrec_interface::{Error, Scaling, TextureKind, Workarounds};
use maxrec_ir::{Build, Function, Inst, Op, TextureOperands, Value};

use super::operands::with_operands;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "promote_1d",
    matches: Ops::of(&[Op::Texture, Op::Image]),
    applies: |_, cx| cx.options().promote_1d || cx.needs(Workarounds::WGSL),
    run,
};

fn promoted(kind: TextureKind) -> Option<TextureKind> {
    (kind.dimensions() == 1 && kind != TextureKind::Buffer).then_some(if kind.is_array() {
        TextureKind::D2Array
    } else {
        TextureKind::D2
    })
}

/// The number of the texture or the image that an instruction uses. Images follow the textures.
fn used(f: &Function, value: Value) -> Option<usize> {
    let descriptor = f[*f.operands(value).first()?];
    let first = match descriptor.op {
        Op::Texture => 0,
        Op::Image => f.program.textures.len(),
        _ => return None,
    };
    Some(first + descriptor.imm as usize)
}

/// WGSL samples one dimension only in the plainest way.
fn is_beyond_wgsl(f: &Function, value: Value) -> bool {
    let is_plain = || f.operands(value).iter().skip(2).all(|&operand| operand == Value::NONE);
    match f[value].op {
        Op::Sample => !is_plain(),
        Op::Fetch => TextureOperands::from_list(f.operands(value)).offset != Value::NONE,
        op => matches!(op, Op::SampleLevel | Op::QueryLevel),
    }
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    let program = &rw.f.program;
    let kinds = program.textures.iter().map(|it| it.kind).chain(program.images.iter().map(|it| it.kind));
    let mut chosen: Vec<_> = kinds.map(|kind| (promoted(kind), l.cx.options().promote_1d || kind.is_array())).collect();
    for &value in rw.f.body().iter().filter(|&&value| is_beyond_wgsl(rw.f, value)) {
        used(rw.f, value)
            .and_then(|number| chosen.get_mut(number))
            .into_iter()
            .for_each(|(_, is_wanted)| *is_wanted = true);
    }
    let new_kind = |number: usize| chosen.get(number).and_then(|&(kind, is_wanted)| kind.filter(|_| is_wanted));
    rw.visit_each(|rw, value, inst| {
        Ok(if used(rw.f, value).and_then(new_kind).is_some() { widen(rw, value, inst) } else { Outcome::Keep })
    })?;

    let program = &mut rw.f.program;
    let textures = program.textures.iter_mut().map(|it| (&mut it.kind, &mut it.scaling));
    for (number, (kind, scaling)) in
        textures.chain(program.images.iter_mut().map(|it| (&mut it.kind, &mut it.scaling))).enumerate()
    {
        if let Some(new) = new_kind(number) {
            (*kind, *scaling) = (new, Scaling::Unscalable);
        }
    }
    Ok(())
}

/// Gives an instruction that uses such a descriptor its second axis.
fn widen(rw: &mut Rewriter, value: Value, inst: Inst) -> Outcome {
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
