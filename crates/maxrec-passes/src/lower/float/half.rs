//! Half precision on a host that has it. The lifter computes each half as a float, which is right on any host. Here
//! two such operations on plain halves become one on the pair.

use maxrec_interface::Features;
use maxrec_ir::{Build, Field, HalfOp, Op, Value};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "native_halves",
    matches: Ops::of(&[Op::PackHalves]),
    applies: |_, cx| cx.has(Features::FLOAT16) && !cx.options().exact,
    lower: |l, rw, _, inst| Ok(native_halves(l, rw, inst.args[0]).into()),
};

const SIGNS: u32 = 0x8000_8000;

/// A half of a word, with the sign's modifiers.
#[derive(Clone, Copy, PartialEq)]
struct Half {
    word: Value,
    abs: bool,
    neg: bool,
}

/// The half that a float is, and whether it is the high one.
fn source(rw: &Rewriter, mut float: Value) -> Option<(Half, bool)> {
    let [neg, abs] = [Op::FNeg, Op::FAbs].map(|modifier| {
        let applies = rw.f[float].op == modifier;
        float = if applies { rw.f[float].args[0] } else { float };
        applies
    });
    let extract = Some(rw.f[float]).filter(|inst| inst.op == Op::Extract)?;
    let unpack = Some(rw.f[extract.args[0]]).filter(|inst| inst.op == Op::UnpackHalves)?;
    Some((Half { word: unpack.args[0], abs, neg }, extract.imm == 1))
}

fn pair(rw: &mut Rewriter, [(half, first_is_high), (_, second_is_high)]: [(Half, bool); 2]) -> Value {
    let high = rw.ushr(half.word, 16);
    let word = match (first_is_high, second_is_high) {
        (false, true) => half.word,
        (true, true) => rw.insert(half.word, high, Field::new(0, 16)),
        (_, false) => rw.insert(if first_is_high { high } else { half.word }, half.word, Field::new(16, 16)),
    };
    let word = if half.abs { rw.and(word, !SIGNS) } else { word };
    if half.neg { rw.xor(word, SIGNS) } else { word }
}

/// What replaces the packing of two floats.
fn native_halves(l: &Lowering, rw: &mut Rewriter, floats: Value) -> Option<Value> {
    let &[low, high] = rw.f.operands(floats) else { return None };
    let (low, high) = (rw.f[low], rw.f[high]);
    let op = match low.op {
        _ if low.op != high.op => return None,
        Op::FAdd => HalfOp::Add,
        Op::FSub => HalfOp::Sub,
        Op::FMul => HalfOp::Mul,
        Op::FFma if l.has(Features::FUSED_MULTIPLY_ADD) => HalfOp::Fma,
        _ => return None,
    };
    let mut operands = [None; 3];
    for (index, operand) in operands.iter_mut().enumerate().take(low.op.operands().len()) {
        let halves = [source(rw, low.args[index])?, source(rw, high.args[index])?];
        *operand = Some((halves[0].0 == halves[1].0).then_some(halves)?);
    }
    let [a, b, c] = operands.map(|halves| halves.map(|halves| pair(rw, halves)));
    Some(rw.half_pairs(a, b, c, op))
}
