//! Operations on literals.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, ConstantWord};
use maxrec_ir::{Build, Field, Immediate, Op, Type, Value};

use crate::rewrite::Rewriter;

const SIGN: u32 = 1 << 31;

/// The result of an operation on one or two literals, with a truth as 0 or 1. An undefined result is taken as 0.
pub(super) fn evaluate(op: Op, a: u32, b: u32, immediate: u32) -> Option<u32> {
    let (signed_a, signed_b) = (a.cast_signed(), b.cast_signed());
    let field = Field::decode(immediate);
    let above_field = 32u32.wrapping_sub(field.low() + field.count());
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UMulHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        Op::SMulHigh => ((i64::from(signed_a) * i64::from(signed_b)) >> 32) as u32,
        Op::UDiv => a.checked_div(b).unwrap_or(0),
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::Shl => a.unbounded_shl(b),
        Op::UShr => a.unbounded_shr(b),
        Op::SShr => signed_a.unbounded_shr(b).cast_unsigned(),
        Op::UMin => a.min(b),
        Op::UMax => a.max(b),
        Op::SMin => signed_a.min(signed_b).cast_unsigned(),
        Op::SMax => signed_a.max(signed_b).cast_unsigned(),
        Op::SAbs => signed_a.unsigned_abs(),
        Op::UField | Op::UByte | Op::UShort => (a & field.mask()) >> field.low(),
        Op::SField | Op::SByte | Op::SShort => {
            signed_a.unbounded_shl(above_field).unbounded_shr(above_field + field.low()).cast_unsigned()
        }
        Op::Insert => a & !field.mask() | b << field.low() & field.mask(),
        Op::BitReverse => a.reverse_bits(),
        Op::BitCount => a.count_ones(),
        Op::HighestBit => a.checked_ilog2().unwrap_or(u32::MAX),
        Op::IEq => (a == b).into(),
        Op::INe => (a != b).into(),
        Op::ULt => (a < b).into(),
        Op::ULe => (a <= b).into(),
        Op::SLt => (signed_a < signed_b).into(),
        Op::SLe => (signed_a <= signed_b).into(),
        Op::FNeg => a ^ SIGN,
        Op::FAbs => a & !SIGN,
        Op::SToF => (signed_a as f32).to_bits(),
        Op::UToF => (a as f32).to_bits(),
        _ => return None,
    })
}

impl Rewriter<'_> {
    /// The literal or truth that an operation on literals gives.
    pub(super) fn evaluated(&mut self, op: Op, a: u32, b: u32, immediate: u32) -> Option<Value> {
        let bits = evaluate(op, a, b, immediate)?;
        Some(if op.result() == Type::Bool { Value::from_bool(bits != 0) } else { self.literal(bits) })
    }

    /// The word at a known offset of a constant buffer, which is 0 past the buffer's end.
    pub(crate) fn fixed_constant(&mut self, slot: u32, offset: u32) -> Value {
        if offset < CONSTANT_BUFFER_BYTES {
            self.constant(ConstantWord { slot: slot as u8, offset })
        } else {
            Value::ZERO
        }
    }
}
