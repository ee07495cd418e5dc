//! Turns global addresses whose bases are known into offsets within storage buffers.
//!
//! The offset is the low word minus the base's, whatever computed it. Where there are several bases, the address is
//! compared with each buffer's range as the program runs.

use maxrec_interface::{ConstantWord, Context, Error, StorageBuffer};
use maxrec_ir::{Build, Inst, Op, Space, Value};
use smallvec::{SmallVec, smallvec};

use super::resources::number_of;
use crate::choice::word_count;
use crate::fold::constant::fixed_constant;
use crate::rewrite::{Outcome, Rewriter};

/// The most bases of one address.
pub(super) const MOST_BASES: usize = 32;

/// The buffers that an address may be in. `None` stands for no buffer.
pub(super) type Bases = SmallVec<[Option<ConstantWord>; 2 * MOST_BASES]>;

/// Makes an access in whichever buffer holds its address, or else in the first, which does nothing if it has no base.
pub(super) fn in_one_of(
    rw: &mut Rewriter,
    cx: &Context,
    access: Value,
    bases: &[Option<ConstantWord>],
) -> Result<Outcome, Error> {
    let (inst, mut selector) = (rw.f[access], Value::ZERO);
    let address = rw.f[inst.args[0]].args;
    for (arm, base) in (0u32..).zip(bases).skip(1).filter_map(|(arm, base)| Some((arm, (*base)?))) {
        let is_within = is_within(rw, cx, base, address)?;
        selector = rw.select(is_within, arm, selector);
    }
    let words = rw.choose(selector, bases.len() as u32, |rw, arm| {
        let Some(base) = bases[arm as usize] else { return Ok(smallvec![Value::ZERO; word_count(&inst) as usize]) };
        let pointer = pointer_into(rw, cx, base, address)?;
        let result = rw.with_first_operand(access, pointer);
        Ok(rw.yielded(result))
    })?;
    Ok(rw.replaced_by(&words))
}

/// The buffer for a pointer, and the alignment to which that is rounded down.
pub(super) fn buffer(rw: &mut Rewriter, cx: &Context, base: ConstantWord) -> Result<(Space, u32), Error> {
    if let Some((number, known)) =
        (0..).zip(&rw.f.program.storage_buffers).find(|(_, known)| known.pointer == base && known.own.is_none())
    {
        rw.f.work.spend(number as usize / 64);
        return Ok((Space::Buffer(number), known.alignment));
    }
    let (mut buffer, alignment) = (StorageBuffer::default(), cx.host().storage_alignment().max(4));
    (buffer.pointer, buffer.alignment) = (base, if cx.is_misaligned(base, alignment) { alignment } else { 1 });
    Ok((Space::Buffer(number_of(rw.f, cx, |program| &mut program.storage_buffers, buffer)?), buffer.alignment))
}

/// The low word of the address from which a buffer is bound.
fn start(rw: &mut Rewriter, base: ConstantWord, alignment: u32) -> Value {
    let low = rw.constant(base);
    if alignment > 1 { rw.and(low, alignment.wrapping_neg()) } else { low }
}

pub(super) fn pointer_into(
    rw: &mut Rewriter,
    cx: &Context,
    base: ConstantWord,
    [low, _, displacement]: [Value; 3],
) -> Result<Value, Error> {
    let (space, alignment) = buffer(rw, cx, base)?;
    let is_start = |value: Value| {
        alignment == 1 && rw.f[value].op == Op::Constant && rw.f[value].immediate::<ConstantWord>() == base
    };
    let offset = match rw.f[low] {
        _ if is_start(low) => Value::ZERO,
        Inst { op: Op::IAdd, args: [a, b, _], .. } if is_start(b) => a,
        Inst { op: Op::IAdd, args: [a, b, _], .. } if is_start(a) => b,
        _ => {
            let start = start(rw, base, alignment);
            rw.isub(low, start)
        }
    };
    Ok(rw.address(offset, displacement, None, space))
}

/// Whether an address lies in the buffer that is bound for `base`.
fn is_within(
    rw: &mut Rewriter,
    cx: &Context,
    base: ConstantWord,
    [low, high, displacement]: [Value; 3],
) -> Result<Value, Error> {
    let (space, alignment) = buffer(rw, cx, base)?;
    let displaced = rw.iadd(low, displacement);
    let base_low = start(rw, base, alignment);
    let offset = rw.isub(displaced, base_low);
    let (index, words) = (rw.ushr(offset, 2), rw.buffer_words(space));
    let fits = rw.ult(index, words);
    if high == Value::NONE {
        return Ok(fits);
    }
    let (carries, borrows) = (rw.ult(displaced, low), rw.ult(displaced, base_low));
    let (carry, borrow) = (rw.select(carries, 1, 0), rw.select(borrows, 1, 0));
    let sign = rw.sshr(displacement, 31);
    let base_high = fixed_constant(rw, base.slot.into(), base.offset + 4);
    let (high, expected) = (rw.iadd(high, sign), rw.iadd(base_high, borrow));
    let high = rw.iadd(high, carry);
    let same_high = rw.ieq(high, expected);
    Ok(rw.logical_and(fits, same_high))
}
