//! Loads and stores. Caches are coherent here, so their hints change nothing.

use maxrec_isa::modifiers::{ConstantMode, Size};
use maxrec_isa::{Pred, Reg, ops};

use super::{Address, Memory, Space, load_with};
use crate::Doubts;
use crate::doubts::Marked;
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;

/// The size of the window through which generic addresses reach shared memory.
const WINDOW_BYTES: u64 = 1 << 24;
/// The last slot that `LDC.ISL` reads.
const LAST_LIMITED_SLOT: u32 = 13;

pub(super) fn narrow(lane: &Lane<'_>, space: Space, base: Reg, offset: i32) -> Address {
    Address(space, lane.get(base).wrapping_add_signed(offset).into())
}

pub(super) fn global(lane: &Lane<'_>, base: Reg, offset: i32, wide: bool) -> Address {
    if wide {
        Address(Space::Global, lane.get_pair(base).wrapping_add_signed(offset.into()))
    } else {
        narrow(lane, Space::Global, base, offset)
    }
}

fn generic(lane: &Lane<'_>, address: Address, is_global: Pred) -> Address {
    if lane.pred(is_global) {
        return address;
    }
    lane.doubt(Doubts::GENERIC_ADDRESS);
    Address(Space::Shared, address.1 % WINDOW_BYTES)
}

pub(crate) fn ldc(lane: &mut Lane<'_>, op: ops::Ldc) -> Step {
    let size = op.size();
    if matches!(size, Size::B128 | Size::Uniform128) {
        return Err(ErrorKind::Invalid("LDC moves at most 64 bits"));
    }
    let index = lane.get(op.a());
    // Without a register, the offset reaches the whole buffer.
    let displacement = if op.a().is_zero() { op.offset() & 0xffff } else { op.offset() };
    let sum = index.wrapping_add_signed(displacement);
    let (slot, offset) = match op.mode() {
        ConstantMode::Offset => (op.slot(), sum),
        ConstantMode::Linear => (op.slot() + (sum >> 16), sum & 0xffff),
        ConstantMode::Segmented | ConstantMode::SegmentedLimited => {
            (op.slot() + (index >> 16), (index & 0xffff).wrapping_add_signed(displacement))
        }
    };
    lane.doubt_if(op.mode() == ConstantMode::SegmentedLimited, Doubts::BY_NAME);
    let offset = offset & !(size.bytes() - 1);
    let is_barred = op.mode() == ConstantMode::SegmentedLimited && slot > LAST_LIMITED_SLOT;
    let words = [0, 4].map(|more| if is_barred { 0 } else { lane.constant(slot, (offset & !3).saturating_add(more)) });
    load_with(lane, op.dest(), size, |more, _| Ok(Marked::sure(words[more as usize / 4] >> (offset % 4 * 8))))
}

pub(crate) fn ldg(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Ldg) -> Step {
    let address = global(lane, op.a(), op.offset(), op.wide());
    // All of a case's memory is resident.
    lane.set_pred(op.dest_pred(), false);
    memory.load(lane, op.dest(), address, op.size())
}

pub(crate) fn stg(memory: &mut Memory<'_>, lane: &Lane<'_>, op: ops::Stg) -> Step {
    memory.store(lane, op.data(), global(lane, op.a(), op.offset(), op.wide()), op.size())
}

pub(crate) fn ld(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Ld) -> Step {
    let address = generic(lane, global(lane, op.a(), op.offset(), op.wide()), op.space());
    memory.load(lane, op.dest(), address, op.size())
}

pub(crate) fn st(memory: &mut Memory<'_>, lane: &Lane<'_>, op: ops::St) -> Step {
    memory.store(lane, op.data(), generic(lane, global(lane, op.a(), op.offset(), op.wide()), op.space()), op.size())
}

pub(crate) fn ldl(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Ldl) -> Step {
    let address = narrow(lane, Space::Local(lane.number), op.a(), op.offset());
    memory.load(lane, op.dest(), address, op.size())
}

pub(crate) fn stl(memory: &mut Memory<'_>, lane: &Lane<'_>, op: ops::Stl) -> Step {
    memory.store(lane, op.data(), narrow(lane, Space::Local(lane.number), op.a(), op.offset()), op.size())
}

pub(crate) fn lds(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Lds) -> Step {
    let address = narrow(lane, Space::Shared, op.a(), op.offset());
    memory.load(lane, op.dest(), address, op.size())
}

pub(crate) fn sts(memory: &mut Memory<'_>, lane: &Lane<'_>, op: ops::Sts) -> Step {
    memory.store(lane, op.data(), narrow(lane, Space::Shared, op.a(), op.offset()), op.size())
}
