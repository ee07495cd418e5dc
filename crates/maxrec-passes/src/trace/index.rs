//! Reads the start and the stride of an array in constant memory off the offset that indexes it.

use maxrec_interface::CONSTANT_BUFFER_BYTES;
use maxrec_ir::{Build, Function, Immediate, Op, Value, XmadMode, possible_bits};

use crate::rewrite::Rewriter;

/// A computed byte offset that is `start` plus a multiple of `stride`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Index {
    offset: Value,
    start: u32,
    pub(super) stride: u32,
    /// It is a choice of the first two elements.
    pub(super) is_pair: bool,
}

/// The operands of a sum or a product, if one is a literal.
fn with_literal(f: &Function, value: Value, op: Op) -> Option<(Value, u32)> {
    let [a, b, _] = (f[value].op == op).then_some(f[value].args)?;
    f.as_literal(b).map(|literal| (a, literal)).or_else(|| Some((b, f.as_literal(a)?)))
}

fn is_stride(bytes: u32) -> bool {
    bytes.is_multiple_of(4) && (4..CONSTANT_BUFFER_BYTES).contains(&bytes)
}

fn literal_choice(f: &Function, value: Value) -> Option<(u32, u32)> {
    match (f[value].op, f.operands(value)) {
        (Op::Phi, &[a, b]) | (Op::Select, &[_, a, b]) => f.as_literal(a).zip(f.as_literal(b)),
        _ => None,
    }
}

/// The least value and the step of a loop's counter, a choice of two literals or a multiply-add of unsigned halves.
fn progression(f: &Function, value: Value) -> Option<(u32, u32)> {
    let (least, step) = match (f[value].op, f.operands(value)) {
        (Op::Phi, &[first, next]) if f[next].op == Op::IAdd => {
            (f.as_literal(first)?, with_literal(f, next, Op::IAdd).filter(|&(rest, _)| rest == value)?.1)
        }
        (Op::Xmad, &[_, factor, addend]) if f[value].imm == XmadMode::empty().encode() => {
            (f.as_literal(addend)?, f.as_literal(factor)?)
        }
        _ => literal_choice(f, value).map(|(a, b)| (a.min(b), a.abs_diff(b)))?,
    };
    is_stride(step).then_some((least, step))
}

/// Whether a value is a scaled index, and not its negative.
fn counts_up(f: &Function, value: Value) -> bool {
    let index = match f[value].op {
        Op::Shl => Some(f[value].args[0]),
        _ => with_literal(f, value, Op::IMul).filter(|&(_, factor)| is_stride(factor)).map(|(index, _)| index),
    };
    index.is_some_and(|index| !matches!(f[index].op, Op::ISub | Op::Not))
}

/// The largest step that all values of a byte offset are seen to be multiples of.
fn stride(rw: &Rewriter, offset: Value) -> u32 {
    let factor = with_literal(rw.f, offset, Op::IMul).map(|(_, factor)| factor).filter(|&factor| is_stride(factor));
    factor.unwrap_or_else(|| 1 << possible_bits(rw.f, offset).trailing_zeros().clamp(2, 15))
}

impl Index {
    /// The index of a `constant_at`, and the place of its array's first word.
    pub(super) fn of(rw: &Rewriter, [offset, displacement, _]: [Value; 3]) -> Option<(Self, u32)> {
        let displacement = rw.f.as_literal(displacement)?;
        let (rest, addend) = with_literal(rw.f, offset, Op::IAdd).unwrap_or((offset, 0));
        let shown = match progression(rw.f, rest) {
            Some((least, step)) => Some((least.wrapping_add(addend), step)),
            // Of two literals, the larger is taken for the array's place. The smaller may belong to the index.
            None => (addend > displacement && counts_up(rw.f, rest)).then(|| (addend, stride(rw, rest))),
        };
        let first = |start: u32| Some(displacement.wrapping_add(start)).filter(|&first| first < CONSTANT_BUFFER_BYTES);
        let fits = |start: u32| start.is_multiple_of(4) && first(start).is_some();
        let shown = shown.filter(|&(start, stride)| fits(start) && fits(start.wrapping_add(stride)));
        let is_pair = shown.is_some() && literal_choice(rw.f, rest).is_some();
        let (start, stride) = shown.unwrap_or_else(|| (0, stride(rw, offset)));
        Some((Self { offset, start, stride, is_pair }, first(start)?))
    }

    /// The number of the element.
    pub(super) fn element(self, rw: &mut Rewriter) -> Value {
        let bytes = if self.start == 0 { self.offset } else { rw.isub(self.offset, self.start) };
        rw.udiv(bytes, self.stride)
    }
}
