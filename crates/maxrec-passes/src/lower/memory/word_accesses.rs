//! Loads and stores of a size that the host has no view for are made of words.

use maxrec_interface::Error;
use maxrec_ir::{Array, Build, Field, Inst, Op, Space, Value, View, Width};

use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "word_accesses",
    matches: Ops::of(&[Op::Load, Op::Store, Op::LoadWords, Op::StoreWords]),
    applies: |_, _| true,
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let (address, width) = (rw.f[inst.args[0]], inst.immediate::<Width>());
    if address.op != Op::Address || l.has_view(Array(address.immediate(), width.view())) {
        return Ok(Outcome::Keep);
    }
    let (stored, word) = (inst.args[1].present(), Width::WORD.coherent_if(width.is_coherent()));
    if width.bytes() < 4 {
        return Ok(Outcome::Replace(narrow_access(l, rw, address, stored, width)));
    }
    let mut loaded = Words::new();
    for component in 0..width.bytes() / 4 {
        let pointer = l.element(rw, address, View::U32, 4 * component);
        match stored.map(|vector| rw.extract(vector, component)) {
            Some(value) => _ = rw.store(pointer, value, word),
            None => loaded.push(rw.load(pointer, word)),
        }
    }
    Ok(rw.replaced_by(&loaded))
}

/// Loads or stores part of a word.
fn narrow_access(l: &mut Lowering, rw: &mut Rewriter, address: Inst, stored: Option<Value>, width: Width) -> Value {
    let (word, byte) = (l.element(rw, address, View::U32, 0), rw.iadd(address.args[0], address.args[1]));
    let byte = rw.and(byte, 4 - width.bytes());
    let shift = rw.shl(byte, 3);
    let (whole, mask) = (Width::WORD.coherent_if(width.is_coherent()), Field::new(0, 8 * width.bytes()).mask());
    let Some(stored) = stored else {
        let contents = rw.load(word, whole);
        let shifted = rw.ushr(contents, shift);
        return rw.and(shifted, mask);
    };
    let (bits, hole) = (rw.and(stored, mask), rw.shl(mask, shift));
    let (bits, others) = (rw.shl(bits, shift), rw.not(hole));
    let joined = |rw: &mut Rewriter, contents: Value| {
        let kept = rw.and(contents, others);
        rw.or(kept, bits)
    };
    if address.immediate::<Space>() != Space::Local {
        // Other invocations may be writing the word's other bytes.
        return l.swap_loop(rw, word, |_, rw, contents| joined(rw, contents));
    }
    let contents = rw.load(word, whole);
    let joined = joined(rw, contents);
    rw.store(word, joined, whole)
}
