//! Operations on literals.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, ConstantWord};
use maxrec_ir::{Build, Field, Inst, Op, Type, Value};

const SIGN: u32 = 1 << 31;

/// Gives `evaluate`, and for each group a macro that is the pattern of its operations.
macro_rules! evaluations {
    (|$a:ident, $b:ident, $field:ident| $($group:ident { $($($op:ident)|+ => $result:expr,)* })*) => {
        $(
            macro_rules! $group {
                () => { $($(Op::$op)|+)|* };
            }
            pub(super) use $group;
        )*

        /// The result of an operation on one or two literals, with a bool as 0 or 1. An undefined result is taken as 0.
        pub(crate) fn evaluate(op: Op, $a: u32, $b: u32, $field: Field) -> Option<u32> {
            Some(match op {
                $($($(Op::$op)|+ => $result,)*)*
                _ => return None,
            })
        }
    };
}

evaluations! { |a, b, field|
    unary {
        Not => !a,
        SAbs => a.cast_signed().unsigned_abs(),
        UField | UByte | UShort => (a & field.mask()) >> field.low(),
        SField | SByte | SShort => {
            let above = field.mask().leading_zeros();
            a.cast_signed().unbounded_shl(above).unbounded_shr(above + field.low()).cast_unsigned()
        },
        BitReverse => a.reverse_bits(),
        BitCount => a.count_ones(),
        HighestBit => a.checked_ilog2().unwrap_or(u32::MAX),
        FNeg => a ^ SIGN,
        FAbs => a & !SIGN,
        SToF => (a.cast_signed() as f32).to_bits(),
        UToF => (a as f32).to_bits(),
    }
    binary {
        IAdd => a.wrapping_add(b),
        ISub => a.wrapping_sub(b),
        IMul => a.wrapping_mul(b),
        UMulHigh => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        SMulHigh => ((i64::from(a.cast_signed()) * i64::from(b.cast_signed())) >> 32) as u32,
        UDiv => a.checked_div(b).unwrap_or(0),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a.unbounded_shl(b),
        UShr => a.unbounded_shr(b),
        SShr => a.cast_signed().unbounded_shr(b).cast_unsigned(),
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => a.cast_signed().min(b.cast_signed()).cast_unsigned(),
        SMax => a.cast_signed().max(b.cast_signed()).cast_unsigned(),
        Insert => a & !field.mask() | b << field.low() & field.mask(),
        IEq => (a == b).into(),
        INe => (a != b).into(),
        ULt => (a < b).into(),
        ULe => (a <= b).into(),
        SLt => (a.cast_signed() < b.cast_signed()).into(),
        SLe => (a.cast_signed() <= b.cast_signed()).into(),
    }
}

/// The literal that an instruction gives for these operands.
#[inline(never)]
pub(super) fn evaluated(b: &mut impl Build, inst: &Inst, x: u32, y: u32) -> Option<Value> {
    let bits = evaluate(inst.op, x, y, inst.immediate())?;
    Some(if inst.op.result() == Type::Bool { Value::from_bool(bits != 0) } else { b.literal(bits) })
}

/// The same where the first operand is one of two, as a condition says.
#[inline(never)]
pub(super) fn select_evaluated(
    b: &mut impl Build,
    inst: &Inst,
    condition: Value,
    x: [u32; 2],
    y: u32,
) -> Option<Value> {
    let (first, second) = (evaluated(b, inst, x[0], y)?, evaluated(b, inst, x[1], y)?);
    Some(if inst.op.result() == Type::Bool {
        b.select_bool(condition, first, second)
    } else {
        b.select(condition, first, second)
    })
}

/// The word at a known offset of a constant buffer, which is 0 past the buffer's end.
pub(crate) fn fixed_constant(b: &mut impl Build, slot: u32, offset: u32) -> Value {
    if offset < CONSTANT_BUFFER_BYTES { b.constant(ConstantWord { slot: slot as u8, offset }) } else { Value::ZERO }
}
