//! What a short look at its definitions tells of an integer: the bits that may be set, and an upper bound.

use crate::{Builtin, Field, Function, IoSlot, Location, Op, Value, Width};

const DEPTH: u32 = 4;
/// A phi of more operands is not looked into.
const MOST_EDGES: usize = 3;

#[derive(Clone, Copy)]
struct Known {
    bits: u32,
    most: u32,
}

impl Known {
    const NOTHING: Self = Self::with_bits(u32::MAX);

    const fn with_bits(bits: u32) -> Self {
        Self { bits, most: bits }
    }

    /// Each of the two facts narrows the other.
    fn new(bits: u32, most: u32) -> Self {
        let bits = bits & u32::MAX.unbounded_shr(most.leading_zeros());
        Self { bits, most: (most & u32::MAX.unbounded_shl(bits.trailing_zeros())).min(bits) }
    }

    /// A multiple of `2 ^ zeros` that is at most `most`, unless that has overflowed.
    fn multiple(zeros: u32, most: Option<u32>) -> Self {
        Self::new(u32::MAX.unbounded_shl(zeros), most.unwrap_or(u32::MAX))
    }

    fn zeros(self) -> u32 {
        self.bits.trailing_zeros()
    }

    fn join(self, other: Self) -> Self {
        Self { bits: self.bits | other.bits, most: self.most.max(other.most) }
    }

    fn is_signed_alike(self) -> bool {
        self.most.cast_signed() >= 0
    }
}

/// The bits that may be set in a value.
pub fn possible_bits(f: &Function, value: Value) -> u32 {
    known(f, value, DEPTH).bits
}

/// The most that a value can be, as an unsigned integer.
pub fn upper_bound(f: &Function, value: Value) -> u32 {
    known(f, value, DEPTH).most
}

#[inline(always)]
fn known(f: &Function, value: Value, depth: u32) -> Known {
    match (f.as_literal(value), depth.checked_sub(1)) {
        (Some(bits), _) => Known::with_bits(bits),
        (None, Some(depth)) => computed(f, value, depth),
        (None, None) => Known::NOTHING,
    }
}

fn computed(f: &Function, value: Value, depth: u32) -> Known {
    let inst = &f[value];
    let of = |operand: usize| known(f, inst.args[operand], depth);
    let shift = || f.as_literal(inst.args[1]).filter(|&shift| shift < 32);
    match inst.op {
        Op::And => {
            let (a, b) = (of(0), of(1));
            Known::new(a.bits & b.bits, a.most.min(b.most))
        }
        Op::Or | Op::Xor => {
            let (a, b) = (of(0), of(1));
            Known::new(a.bits | b.bits, a.most.saturating_add(b.most))
        }
        Op::IAdd => {
            let (a, b) = (of(0), of(1));
            Known::multiple((a.bits | b.bits).trailing_zeros(), a.most.checked_add(b.most))
        }
        Op::ISub => Known::multiple((of(0).bits | of(1).bits).trailing_zeros(), None),
        Op::IMul => {
            let (a, b) = (of(0), of(1));
            Known::multiple(a.zeros() + b.zeros(), a.most.checked_mul(b.most))
        }
        Op::Shl => match (of(0), shift()) {
            (a, Some(shift)) => Known::new(a.bits << shift, a.most.saturating_mul(1 << shift)),
            (a, None) => Known::multiple(a.zeros(), None),
        },
        Op::UShr | Op::SShr => match (of(0), shift()) {
            (a, _) if inst.op == Op::SShr && !a.is_signed_alike() => Known::NOTHING,
            (a, Some(shift)) => Known { bits: a.bits >> shift, most: a.most >> shift },
            (a, None) => Known::multiple(0, Some(a.most)),
        },
        Op::UMin | Op::SMin | Op::UMax | Op::SMax => match (inst.op, of(0), of(1)) {
            (Op::UMin, a, b) => Known::new(a.bits | b.bits, a.most.min(b.most)),
            (Op::SMin, a, b) if a.is_signed_alike() && b.is_signed_alike() => {
                Known::new(a.bits | b.bits, a.most.min(b.most))
            }
            (Op::SMax, a, b) if a.is_signed_alike() || b.is_signed_alike() => {
                Known::new(a.bits | b.bits, a.most.max(b.most).min(i32::MAX.cast_unsigned()))
            }
            (_, a, b) => a.join(b),
        },
        Op::Insert => {
            let field: Field = inst.immediate();
            Known::with_bits(of(0).bits & !field.mask() | of(1).bits << field.low() & field.mask())
        }
        Op::Select => of(1).join(of(2)),
        Op::Phi => merged(f, value, depth),
        Op::UField | Op::UByte | Op::UShort => {
            Known::with_bits(inst.immediate::<Field>().mask() >> inst.immediate::<Field>().low())
        }
        Op::Load => Known::with_bits(Field::new(0, 8 * inst.immediate::<Width>().bytes()).mask()),
        Op::BitCount => Known::multiple(0, Some(32)),
        Op::Input => Known::multiple(0, input_count(f, inst.immediate()).checked_sub(1)),
        Op::Lane => Known::with_bits(31),
        Op::QuadLane => Known::with_bits(3),
        _ => Known::NOTHING,
    }
}

/// A loop's counter keeps the alignment of its start and its step. Until its loop is closed, a phi has no operands.
fn merged(f: &Function, phi: Value, depth: u32) -> Known {
    match *f.operands(phi) {
        [first, next] if f[next].op == Op::IAdd && f[next].args[0] == phi => Known::multiple(
            (known(f, first, depth).bits | known(f, f[next].args[1], depth).bits).trailing_zeros(),
            None,
        ),
        ref edges if edges.len() <= MOST_EDGES => {
            edges.iter().map(|&edge| known(f, edge, depth)).reduce(Known::join).unwrap_or(Known::NOTHING)
        }
        _ => Known::NOTHING,
    }
}

/// The number of values that an input has, or 0 if that is unknown.
fn input_count(f: &Function, slot: IoSlot) -> u32 {
    let size = f.program.execution.workgroup_size;
    match slot.location() {
        Location::Builtin(Builtin::LocalInvocationId) => size.get(slot.component() as usize).copied().unwrap_or(0),
        Location::Builtin(Builtin::LocalInvocationIndex) => size.into_iter().fold(1, u32::saturating_mul),
        _ => 0,
    }
}
