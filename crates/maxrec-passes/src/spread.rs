//! Copies the instructions that use a texture or an image, once for each that it may be.

use std::ops::Range;

use maxrec_interface::{ApproximationKind, Error, Features, Stage};
use maxrec_ir::{Build, FloatMode, Function, Op, Traits, Value};
use rustc_hash::FxHashMap;

use crate::choice::Words;
use crate::rewrite::{Outcome, Rewriter};

/// A sample whose level comes from its quad runs on each of up to so many textures, and the right result is selected.
const MOST_SAMPLED_TOGETHER: u32 = 4;

/// How far a selector is followed back to constant memory.
const UNIFORM_DEPTH: u32 = 8;

fn is_bindless(f: &Function, read: Value) -> bool {
    f.program.textures.get(f[f.operands(read)[0]].imm as usize).is_some_and(|texture| texture.pooled)
}

/// Whether a value is seen to be the same in all lanes.
fn is_uniform(f: &Function, value: Value, depth: u32) -> bool {
    match f[value].op {
        Op::None | Op::Literal | Op::Constant => true,
        Op::Select | Op::IEq | Op::And | Op::Or | Op::UField | Op::Entry => {
            depth > 0 && f[value].args.iter().all(|&operand| is_uniform(f, operand, depth - 1))
        }
        _ => false,
    }
}

/// Whether a condition holds in some lane of the quad. Derivatives need no feature of the host.
fn any_in_quad(rw: &mut Rewriter, condition: Value) -> Value {
    let any = [Op::Ddx, Op::Ddy].into_iter().fold(rw.select(condition, 1.0, 0.0), |own, derivative| {
        let step = rw.build(derivative, [own, Value::NONE, Value::NONE], 0);
        let step = rw.fabs(step);
        rw.fmax(own, step, FloatMode::LOOSE)
    });
    rw.ine(any, 0)
}

#[derive(Debug, Default)]
pub(crate) struct Spreading {
    /// For each merged result of sparse reads, a word that is not 0 if they were resident.
    residencies: FxHashMap<Value, Value>,
}

impl Spreading {
    /// Walks the function. `choice` gives a selector and the number of arms for a descriptor that is one of several,
    /// and `arm` makes one of them.
    pub(crate) fn spread(
        &mut self,
        rw: &mut Rewriter,
        choice: impl Fn(&Rewriter, Value) -> Option<(Value, u32)>,
        arm: impl Fn(&mut Rewriter, Value, u32) -> Value,
    ) -> Result<(), Error> {
        self.residencies.clear();
        rw.visit_each(|rw, value, inst| {
            let operand = rw.f.operands(value).first().copied().unwrap_or_default();
            if let (Op::Resident, Some(&word)) = (inst.op, self.residencies.get(&operand)) {
                return Ok(Outcome::Replace(rw.ine(word, 0)));
            }
            let pointer = Some(operand).filter(|&operand| rw.f[operand].op == Op::TexelPointer);
            let descriptor = pointer.map_or(operand, |pointer| rw.f[pointer].args[0]);
            let is_used = matches!(rw.f[descriptor].op, Op::Texture | Op::Image) && inst.op != Op::TexelPointer;
            let Some((selector, count)) = is_used.then(|| choice(rw, descriptor)).flatten() else {
                return Ok(Outcome::Keep);
            };
            self.copy(rw, value, selector, count, |rw, index| {
                let own = arm(rw, descriptor, index);
                pointer.map_or(own, |pointer| rw.with_first_operand(pointer, own))
            })
        })
    }

    fn copy(
        &mut self,
        rw: &mut Rewriter,
        value: Value,
        selector: Value,
        count: u32,
        first_operand: impl Fn(&mut Rewriter, u32) -> Value,
    ) -> Result<Outcome, Error> {
        let inst = rw.f[value];
        let is_sparse = inst.traits.contains(Traits::LIST) && inst.imm & Op::SPARSE != 0;
        let run = |rw: &mut Rewriter, index: u32| {
            let first = first_operand(rw, index);
            let result = rw.with_first_operand(value, first);
            let mut words = rw.yielded(result);
            if is_sparse {
                let resident = rw.resident(result);
                words.push(rw.select(resident, 1, 0));
            }
            words
        };
        let needs_quad = matches!(inst.op, Op::Sample | Op::QueryLevel);
        let together = |rw: &mut Rewriter, arms: Range<u32>| {
            arms.clone().skip(1).fold(run(rw, arms.start), |others, index| {
                let (is_meant, own) = (rw.ieq(selector, index), run(rw, index));
                own.into_iter().zip(others).map(|(own, other)| rw.select(is_meant, own, other)).collect::<Words>()
            })
        };
        let is_bindless = needs_quad && rw.f.program.stage == Stage::Fragment && is_bindless(rw.f, value);
        let mut words = if is_bindless && (2..=MOST_SAMPLED_TOGETHER).contains(&count) {
            // Nearly every texture holds floats, which the first arm samples. The other arms run only for a quad that needs them.
            let (usual, is_other) = (run(rw, 0), rw.ine(selector, 0));
            let is_uniform = is_uniform(rw.f, selector, UNIFORM_DEPTH);
            let in_quad = if is_uniform { is_other } else { any_in_quad(rw, is_other) };
            rw.if_(in_quad);
            let mut others = together(rw, 1..count);
            if !is_uniform {
                others.iter_mut().zip(&usual).for_each(|(other, &usual)| *other = rw.select(is_other, *other, usual));
            }
            rw.end();
            others.into_iter().zip(usual).map(|(other, usual)| rw.phi(&[other, usual])).collect()
        } else if needs_quad && count <= MOST_SAMPLED_TOGETHER {
            together(rw, 0..count)
        } else {
            if needs_quad {
                rw.f.approximate_without(Features::NON_UNIFORM_INDEXING, ApproximationKind::UniformIndex);
            }
            rw.choose(selector, count, |rw, index| Ok(run(rw, index)))?
        };
        let residency = if is_sparse { words.pop() } else { None };
        let outcome = rw.replaced_by(&words);
        if let (Outcome::Replace(vector), Some(word)) = (&outcome, residency) {
            self.residencies.insert(*vector, word);
        }
        Ok(outcome)
    }
}
