//! What an access of an input or an output covers.

use maxrec_ir::{Function, Inst, Op, Type};

/// The words from its slot on: four for the store of a vector.
#[inline]
pub(crate) fn slot_words(f: &Function, inst: &Inst) -> u32 {
    if inst.op == Op::StoreOutput && f[inst.args[0]].op.result() == Type::Vector { 4 } else { 1 }
}
