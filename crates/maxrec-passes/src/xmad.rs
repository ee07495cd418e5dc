//! Maxwell's multiply-add of 16-bit halves, in plain operations.

use maxrec_ir::{Build, Field, Inst, Value, XmadMode};

#[inline(never)]
pub(crate) fn expand_xmad(rw: &mut impl Build, inst: &Inst) -> Value {
    let ([a, b, c], mode) = (inst.args, inst.immediate::<XmadMode>());
    let mut half = |word: Value, high: XmadMode, signed: XmadMode| {
        let field = Field::new(if mode.contains(high) { 16 } else { 0 }, 16);
        if mode.contains(signed) { rw.sfield(word, field) } else { rw.ufield(word, field) }
    };
    let factors = (half(a, XmadMode::HIGH_A, XmadMode::SIGNED_A), half(b, XmadMode::HIGH_B, XmadMode::SIGNED_B));
    let mut result = rw.imul(factors.0, factors.1);
    if mode.contains(XmadMode::SHIFT) {
        result = rw.shl(result, 16);
    }
    result = rw.iadd(result, c);
    if mode.contains(XmadMode::ADD_B) {
        let shifted = rw.shl(b, 16);
        result = rw.iadd(result, shifted);
    }
    if mode.contains(XmadMode::MERGE) { rw.insert(result, b, Field::new(16, 16)) } else { result }
}
