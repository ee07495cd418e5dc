//! The walk that folds a whole function, and that another pass can share to save a walk of its own.

use std::convert::Infallible;
use std::slice::Iter;

use maxrec_ir::{Function, Inst, Traits, Value};

use super::level::Folding;
use super::rules;
use crate::rewrite::{Memory, Rewriter, redirect};

/// A pass that runs within the walk.
pub(crate) trait Visitor {
    type Error;
    /// The traits of the instructions that [`consume`](Self::consume) takes out.
    const CONSUMES: Traits = Traits::empty();

    /// Takes an instruction out. `replacements` has what stands for each old value, and its operands are still old.
    fn consume(&mut self, value: Value, inst: &Inst, replacements: &mut [Value]) {
        let _ = (value, inst, replacements);
    }

    /// Places an instruction that shapes control flow.
    fn flow(&mut self, rw: &mut Rewriter, value: Value) -> Result<(), Self::Error>;
}

struct Alone;

impl Visitor for Alone {
    type Error = Infallible;

    fn flow(&mut self, rw: &mut Rewriter, value: Value) -> Result<(), Infallible> {
        rw.place(value);
        Ok(())
    }
}

/// Simplifies each instruction once, in order.
#[inline(never)]
pub(crate) fn fold(rw: &mut Rewriter) {
    let Ok(()) = fold_with(rw, &mut Alone);
}

#[inline(always)]
pub(crate) fn fold_with<V: Visitor>(rw: &mut Rewriter, visitor: &mut V) -> Result<(), V::Error> {
    let old_body = rw.begin(V::CONSUMES);
    rw.track_replacements();
    let mut rest = old_body.iter();
    while let Some(value) = copy_unfoldable(rw.f, rw.memory, rw.folding, &mut rest, visitor) {
        rw.f.address = rw.f[value].address;
        if rw.f[value].traits.intersects(Traits::LIST | Traits::FLOW) {
            redirect(rw.f.operands_mut(value), &rw.memory.replacements);
        }
        if rw.f[value].traits.contains(Traits::FLOW) { visitor.flow(rw, value)? } else { rw.place_folded(value) }
    }
    rw.finish(old_body);
    Ok(())
}

/// Deals with the instructions that need no new ones made, which are most, and returns the first that may.
#[inline(always)]
fn copy_unfoldable<V: Visitor>(
    f: &mut Function,
    Memory { replacements, numbering, .. }: &mut Memory,
    folding: Folding,
    rest: &mut Iter<Value>,
    visitor: &mut V,
) -> Option<Value> {
    let ((insts, body), replacements, mut values) = (f.parts_mut(), &mut replacements[..], rest.clone());
    let numbered = if folding == Folding::Off { Traits::empty() } else { Traits::CSE };
    let stop = loop {
        let Some(&value) = values.next() else { break None };
        let inst = &mut insts[value.index()];
        if inst.traits.intersects(Traits::LIST | Traits::FLOW | V::CONSUMES) {
            if inst.traits.intersects(V::CONSUMES) {
                visitor.consume(value, inst, replacements);
                continue;
            }
            break Some(value);
        }
        inst.args = inst.args.map(|operand| replacements[operand.index()]);
        let inst = &insts[value.index()];
        if rules::may_apply(insts, inst) {
            break Some(value);
        }
        if inst.traits.intersects(numbered) {
            match numbering.find(insts, inst.op, inst.args, inst.imm) {
                Ok(earlier) => {
                    replacements[value.index()] = earlier;
                    continue;
                }
                Err(slot) => numbering.insert(slot, value),
            }
        }
        body.push(value);
    };
    *rest = values;
    stop
}
