//! A two-dimensional instruction may use a texture whose descriptor says one dimension. No host can view that as two, so
//! tracing has declared it as it is, and here its uses lose their second axis.

use maxrec_interface::{Error, TextureKind};
use maxrec_ir::{Bits, Build, FloatMode, Immediate, Inst, Op, Rounding, TextureOperands, Value};

use super::operands::{add_offset, with_operands};
use crate::choice::Words;
use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "one_row",
    matches: Ops::of(&[Op::Texture, Op::Image]),
    applies: |program, _| program.has_rows_for_planes,
    run: |_, rw| run(rw),
};

fn run(rw: &mut Rewriter) -> Result<(), Error> {
    rw.visit_each(|rw, value, inst| {
        if inst.op == Op::Resident && rw.f[inst.args[0]].op == Op::Vector {
            // What was a gather has its texels from two samples.
            let [left, right] = [0, 1].map(|at| rw.f[rw.f.operands(inst.args[0])[at]].args[0]);
            return Ok(Outcome::Replace(nested!(rw, logical_and(resident(left), resident(right)))));
        }
        let (operands, program) = (rw.f.operands(value), &rw.f.program);
        let kind = operands.first().map(|&first| rw.f[first]).and_then(|descriptor| match descriptor.op {
            Op::Texture => program.textures.get(descriptor.imm as usize).map(|it| it.kind),
            Op::Image => program.images.get(descriptor.imm as usize).map(|it| it.kind),
            _ => None,
        });
        let own = kind
            .filter(|kind| matches!(kind, TextureKind::D1 | TextureKind::D1Array))
            .map(|kind| 1 + usize::from(kind.is_array()));
        let has_y = operands.get(1).zip(own).is_some_and(|(&coordinates, own)| rw.components(coordinates).len() > own);
        Ok(if has_y { narrow(rw, value, inst) } else { Outcome::Keep })
    })
}

fn without_y(rw: &mut Rewriter, vector: Value) -> Value {
    let words: Words =
        rw.components(vector).into_iter().enumerate().filter_map(|(axis, word)| (axis != 1).then_some(word)).collect();
    rw.words(&words)
}

fn narrow(rw: &mut Rewriter, value: Value, inst: Inst) -> Outcome {
    if !matches!(inst.op, Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather) {
        rw.f.operands_mut(value)[1] = without_y(rw, inst.args[1]);
        return Outcome::Changed;
    }
    let outcome = with_operands(rw, value, |rw, operands| {
        let offset = rw.f[operands.offset];
        if offset.op == Op::ComputedOffset {
            let x = rw.components(offset.args[0])[0];
            let x = rw.s_to_f(x);
            operands.offset = Value::NONE;
            add_offset(rw, inst.op, operands, &[x]);
        }
        for vector in [&mut operands.coordinates, &mut operands.offset, &mut operands.ddx, &mut operands.ddy] {
            *vector = without_y(rw, *vector);
        }
    });
    if inst.op == Op::Gather { gather(rw, value, inst) } else { outcome }
}

/// SPIR-V has no gather in one dimension. Its two rows are the same, so it is two samples at the centres of texels.
fn gather(rw: &mut Rewriter, value: Value, inst: Inst) -> Outcome {
    const LOOSE: FloatMode = FloatMode::LOOSE;
    let mut operands = TextureOperands::from_list(rw.f.operands(value));
    let (mut coordinates, width) =
        (rw.components(operands.coordinates), nested!(rw, u_to_f(query_size((operands.texture), 0, 0))));
    let left = nested!(rw, fround(ffma((coordinates[0]), width, (-0.5), LOOSE), (LOOSE.with_rounding(Rounding::Down))));
    let component = if operands.reference == Value::NONE { inst.imm & 3 } else { 0 };
    let [left, right] = [0.5, 1.5].map(|centre: f32| {
        coordinates[0] = nested!(rw, fdiv(fadd(left, centre, LOOSE), width));
        (operands.coordinates, operands.level) = (rw.words(&coordinates), Value::ZERO);
        let sample = rw.sample_level(&operands.to_list(), Bits::decode(inst.imm & Op::SPARSE));
        rw.extract(sample, component)
    });
    Outcome::Replace(rw.vector(&[left, right, right, left]))
}
