//! Selects stand in for a computed index into a vector where the driver gets that wrong.

use maxrec_interface::{Error, Workarounds};
use maxrec_ir::{Build, Inst, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "vector_index",
    matches: Ops::of(&[Op::ExtractAt, Op::ConstantRow]),
    applies: |_, cx| cx.needs(Workarounds::VECTOR_INDEX),
    lower,
};

fn lower(_: &mut Lowering, rw: &mut Rewriter, _: Value, inst: Inst) -> Result<Outcome, Error> {
    let [whole, index, _] = inst.args;
    Ok(match (inst.op, rw.f[index].op) {
        (Op::ExtractAt, _) => Outcome::Replace(selected(rw, index, |rw, number| rw.extract(whole, number))),
        (_, Op::None | Op::Literal) => Outcome::Keep,
        _ => Outcome::Replace(selected(rw, index, |rw, column| rw.constant_row(whole, column, inst.imm))),
    })
}

/// The one of four words that an index numbers.
fn selected(rw: &mut Rewriter, index: Value, mut word: impl FnMut(&mut Rewriter, u32) -> Value) -> Value {
    let first = word(rw, 0);
    (1..4).fold(first, |otherwise, number| {
        let (is_meant, word) = (rw.ieq(index, number), word(rw, number));
        rw.select(is_meant, word, otherwise)
    })
}
