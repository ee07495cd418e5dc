//! What a short look at its definitions tells of a value's bits.

use maxrec_ir::{Builtin, Field, Function, IoSlot, Location, Op, Value};

const DEPTH: u32 = 3;

/// The bits that may be set in a value.
pub(crate) fn possible_bits(f: &Function, value: Value) -> u32 {
    possible_bits_within(f, value, DEPTH)
}

fn possible_bits_within(f: &Function, value: Value, depth: u32) -> u32 {
    let inst = &f[value];
    let of = |operand: usize| match (depth.checked_sub(1), f.as_literal(inst.args[operand])) {
        (None, _) => u32::MAX,
        (_, Some(bits)) => bits,
        (Some(depth), None) => possible_bits_within(f, inst.args[operand], depth),
    };
    let shift = || f.as_literal(inst.args[1]);
    match inst.op {
        Op::Literal => inst.imm,
        Op::And => of(0) & of(1),
        Op::Or | Op::Xor => of(0) | of(1),
        Op::Select => of(1) | of(2),
        Op::Shl => shift().map_or(u32::MAX, |shift| of(0).unbounded_shl(shift)),
        Op::UShr => shift().map_or(u32::MAX, |shift| of(0).unbounded_shr(shift)),
        Op::UField | Op::UByte | Op::UShort => inst.immediate::<Field>().mask() >> inst.immediate::<Field>().low(),
        Op::UMin => u32::MAX.unbounded_shr(of(1).leading_zeros()),
        Op::IMul => u32::MAX.unbounded_shl(of(0).trailing_zeros() + of(1).trailing_zeros()),
        Op::IAdd => {
            let (a, b) = (of(0), of(1));
            let high = a.checked_add(b).map_or(u32::MAX, |sum| u32::MAX.unbounded_shr(sum.leading_zeros()));
            high & u32::MAX.unbounded_shl((a | b).trailing_zeros())
        }
        Op::Input => input_bits(f, inst.immediate()),
        Op::Lane => 31,
        Op::QuadLane => 3,
        _ => u32::MAX,
    }
}

fn input_bits(f: &Function, slot: IoSlot) -> u32 {
    let size = f.program.execution.workgroup_size;
    let count = match slot.location() {
        Location::Builtin(Builtin::LocalInvocationId) => size.get(slot.component() as usize).copied().unwrap_or(0),
        Location::Builtin(Builtin::LocalInvocationIndex) => size.into_iter().fold(1, u32::saturating_mul),
        _ => 0,
    };
    u32::MAX.unbounded_shr(count.wrapping_sub(1).leading_zeros())
}
