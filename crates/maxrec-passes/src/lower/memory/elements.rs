//! A byte address becomes an index into a view of the access's own size.

use maxrec_interface::{Error, ErrorKind, Features};
use maxrec_ir::{Array, Build, Inst, Op, Program, Space, Value, View, Width, possible_bits};

use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "elements",
    matches: Ops::of(&[Op::Address, Op::Load, Op::Store, Op::LoadWords, Op::StoreWords, Op::Atomic, Op::LongAtomic]),
    applies: |_, _| true,
    lower,
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, access: Value, inst: Inst) -> Result<Outcome, Error> {
    let address = rw.f[inst.args[0]];
    let view = match inst.op {
        Op::Address => return Ok(Outcome::Drop),
        _ if address.op != Op::Address => return Ok(Outcome::Keep),
        Op::Atomic | Op::LongAtomic if address.immediate::<Space>() == Space::Local => {
            let reason = "local memory has no atomics";
            return Err(Error::at(inst.address, ErrorKind::Unsupported { instruction: "atomic", reason }));
        }
        Op::Atomic => View::U32,
        Op::LongAtomic => View::U64,
        _ => inst.immediate::<Width>().view(),
    };
    rw.f.operands_mut(access)[0] = l.element(rw, address, view, 0);
    Ok(Outcome::Keep)
}

/// With a lower displacement, a base may have wrapped round to a negative number.
const LEAST_SPLIT: i32 = -1 << 24;

impl Lowering<'_> {
    /// `(base + displacement) >> shift`. The base is shifted alone where it can be, so that neighbouring accesses share
    /// that. It may be negative while the sum is not, so the shift keeps its sign.
    pub(super) fn scaled(&self, rw: &mut Rewriter, base: Value, displacement: u32, shift: u32) -> Value {
        let below = (1 << shift) - 1;
        if displacement.cast_signed() >= LEAST_SPLIT
            && (displacement & below == 0 || possible_bits(rw.f, base) & below == 0)
        {
            let (index, further) =
                (self.shifted(rw, base, shift), (displacement.cast_signed() >> shift).cast_unsigned());
            if further == 0 { index } else { rw.iadd(index, further) }
        } else {
            let sum = rw.iadd(base, displacement);
            rw.sshr(sum, shift)
        }
    }

    /// Neighbouring accesses mostly have one base, so the last result is kept.
    fn shifted(&self, rw: &mut Rewriter, base: Value, shift: u32) -> Value {
        let key = (rw.arm(), base, shift);
        let (last, mut index) = self.last_index.get();
        if last != key {
            index = rw.sshr(base, shift);
            self.last_index.set((key, index));
        }
        index
    }

    /// Whether the host can see a space through a view.
    pub(crate) fn has_view(&self, Array(space, view): Array) -> bool {
        match space {
            _ if view == View::U32 => true,
            // Zeros of a narrow type need arithmetic on that type, which a host may lack.
            Space::Shared if view.bytes() < 4 && self.cx.options().zero_shared_memory => false,
            Space::Shared | Space::Device => self.has(view.features(space)),
            // An aligned address is an aligned offset only if the buffer starts at one.
            Space::Buffer(_) => {
                self.has(view.features(space) | Features::BUFFER_ALIASING)
                    && (view == View::U64 || view.bytes() <= self.cx.host().storage_alignment().max(4))
            }
            _ => false,
        }
    }

    /// The element that lies `further` bytes after an address.
    pub(crate) fn element(&self, rw: &mut Rewriter, address: Inst, view: View, further: u32) -> Value {
        let (space, base) = (address.immediate(), address.args[0]);
        let displacement = rw.f[address.args[1]].imm.wrapping_add(further);
        if let Space::Local | Space::Shared = space {
            return own_element(rw, Array(space, view), base, displacement);
        }
        let index = self.scaled(rw, base, displacement, view.bytes().ilog2());
        rw.element(index, address.args[2], Array(space, view))
    }
}

/// Hosts do not guard local and shared memory, so an address there is kept in range. The words of an aligned vector share
/// one clamp, which leaves a driver free to make one access of them.
fn own_element(rw: &mut Rewriter, Array(space, view): Array, base: Value, displacement: u32) -> Value {
    let Program { execution, guest_shared_bytes, local_vector_bytes, shared_reach, .. } = &rw.f.program;
    let (bytes, vector_bytes) = match space {
        Space::Local => (execution.local_bytes, *local_vector_bytes),
        _ => (guest_shared_bytes.unwrap_or(execution.shared_bytes), None),
    };
    let is_within = space == Space::Shared && shared_reach.is_some_and(|reach| reach <= bytes);
    let (base, displacement) = match rw.f.as_literal(base) {
        Some(base) => (Value::ZERO, base.wrapping_add(displacement)),
        None => (base, displacement),
    };
    let alignment = vector_bytes.unwrap_or_else(|| {
        (1 << (possible_bits(rw.f, base) | bytes | Width::QUAD.bytes()).trailing_zeros()).max(view.bytes())
    });
    // A displacement that is not aligned may carry, unless the base is.
    let within = if alignment > view.bytes() { displacement % alignment } else { 0 };
    let start = rw.iadd(base, displacement - within);
    let vector = rw.ushr(start, alignment.ilog2());
    let vector = if is_within { vector } else { rw.umin(vector, bytes.saturating_sub(1) / alignment) };
    if let Some(bytes) = vector_bytes {
        return rw.element_word(vector, within / 4, Array(space, if bytes == 8 { View::U32x2 } else { View::U32x4 }));
    }
    let first = rw.shl(vector, (alignment / view.bytes()).ilog2());
    let index = rw.iadd(first, within / view.bytes());
    rw.element(index, None, Array(space, view))
}
