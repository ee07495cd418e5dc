//! Loads and stores. A byte address becomes an index into a view of the access's own size, or else into words.

use maxrec_interface::{CONSTANT_BUFFER_BYTES, Features, Workarounds};
use maxrec_ir::{Array, Build, Field, Inst, Op, Space, Value, View, Width};

use super::Lowering;
use crate::choice::Words;
use crate::rewrite::{Outcome, Rewriter};

/// With a lower displacement, a base may have wrapped round to a negative number.
const LEAST_SPLIT: i32 = -1 << 24;

/// `(base + displacement) >> shift`. The base is shifted alone where it can be, so that neighbouring accesses share
/// that. It may be negative while the sum is not, so the shift keeps its sign.
fn scaled(rw: &mut Rewriter, base: Value, displacement: u32, shift: u32) -> Value {
    let below = (1 << shift) - 1;
    if displacement.cast_signed() >= LEAST_SPLIT && (displacement & below == 0 || rw.possible_bits(base) & below == 0) {
        let (index, further) = (rw.sshr(base, shift), (displacement.cast_signed() >> shift).cast_unsigned());
        if further == 0 { index } else { rw.iadd(index, further) }
    } else {
        let sum = rw.iadd(base, displacement);
        rw.sshr(sum, shift)
    }
}

/// The last read of a constant at a base that is a multiple of 16. The next is mostly of the same row.
#[derive(Clone, Copy, Default)]
pub(super) struct LastRow {
    arm: u64,
    base: Value,
    displacement: u32,
    row: Value,
}

impl Lowering<'_> {
    #[inline]
    pub(super) fn constant(&mut self, rw: &mut Rewriter, read: Value, inst: Inst) -> Option<Value> {
        let (base, displacement) = (inst.args[0], rw.f[inst.args[1]].imm);
        let (row, column, row_bytes) = if self.request.options.scalar_layout {
            (scaled(rw, base, displacement, 2), Value::NONE, 4)
        } else if let Some(row) = self.whole_row(rw, base, displacement & !15) {
            (row, rw.literal(displacement / 4 % 4), 16)
        } else {
            let word = scaled(rw, base, displacement, 2);
            (rw.ushr(word, 2), rw.and(word, 3), 16)
        };
        if !self.has_fault(Workarounds::CONSTANT_BOUNDS) {
            rw.f.replace(read, Op::ConstantRow, [row, column, Value::NONE], inst.imm);
            return None;
        }
        let last = CONSTANT_BUFFER_BYTES / row_bytes - 1;
        let (is_within, row) = (rw.ule(row, last), rw.umin(row, last));
        let word = rw.constant_row(row, column, inst.imm);
        Some(rw.select(is_within, word, 0))
    }

    /// The number of the 16-byte row at an address, if its base is seen to be that of a row.
    #[inline]
    fn whole_row(&mut self, rw: &mut Rewriter, base: Value, displacement: u32) -> Option<Value> {
        let (last, arm) = (self.last_row, rw.arm());
        if (last.base, last.displacement, last.arm) != (base, displacement, arm) {
            if last.base != base && rw.possible_bits(base) & 15 != 0 {
                return None;
            }
            self.last_row = LastRow { arm, base, displacement, row: scaled(rw, base, displacement, 4) };
        }
        Some(self.last_row.row)
    }

    /// Whether the host can see a space through a view.
    pub(super) fn has_view(&self, Array(space, view): Array) -> bool {
        match space {
            _ if view == View::U32 => true,
            // Zeros of a narrow type need arithmetic on that type, which a host may lack.
            Space::Shared if view.bytes() < 4 && self.request.options.zero_shared_memory => false,
            Space::Shared | Space::Device => self.has(view.features(space)),
            // An aligned address is an aligned offset only if the buffer starts at one.
            Space::Buffer(_) => {
                self.has(view.features(space) | Features::BUFFER_ALIASING)
                    && (view == View::U64 || view.bytes() <= self.profile.storage_alignment.max(4))
            }
            _ => false,
        }
    }

    /// The element that lies `further` bytes after an address. Hosts do not guard local and shared memory, so an index
    /// there is kept in range.
    pub(super) fn element(&self, rw: &mut Rewriter, address: Inst, view: View, further: u32) -> Value {
        let (space, shift) = (address.immediate(), view.bytes().ilog2());
        let mut index = scaled(rw, address.args[0], rw.f[address.args[1]].imm.wrapping_add(further), shift);
        if let Space::Local | Space::Shared = space {
            let bytes = if space == Space::Local { rw.f.program.execution.local_bytes } else { self.shared_bytes };
            index = rw.umin(index, bytes.saturating_sub(1) >> shift);
        }
        rw.element(index, address.args[2], Array(space, view))
    }

    pub(super) fn access(&mut self, rw: &mut Rewriter, access: Value, inst: Inst) -> Outcome {
        let (address, width) = (rw.f[inst.args[0]], inst.immediate::<Width>());
        rw.f.program.uses |= width.uses();
        if address.op != Op::Address {
            return Outcome::Keep;
        }
        if self.has_view(Array(address.immediate(), width.view())) {
            rw.f.operands_mut(access)[0] = self.element(rw, address, width.view(), 0);
            return Outcome::Keep;
        }
        let (stored, word) = (inst.args[1].present(), Width::WORD.coherent_if(width.is_coherent()));
        if width.bytes() < 4 {
            return Outcome::Replace(self.narrow_access(rw, address, stored, width));
        }
        let mut loaded = Words::new();
        for component in 0..width.bytes() / 4 {
            let pointer = self.element(rw, address, View::U32, 4 * component);
            match stored.map(|vector| rw.extract(vector, component)) {
                Some(value) => _ = rw.store(pointer, value, word),
                None => loaded.push(rw.load(pointer, word)),
            }
        }
        self.leaves_folds |= stored.is_none();
        rw.replaced_by(&loaded)
    }

    /// Loads or stores part of a word.
    fn narrow_access(&mut self, rw: &mut Rewriter, address: Inst, stored: Option<Value>, width: Width) -> Value {
        let (word, byte) = (self.element(rw, address, View::U32, 0), rw.iadd(address.args[0], address.args[1]));
        let byte = rw.and(byte, 4 - width.bytes());
        let shift = rw.shl(byte, 3);
        let (whole, mask) = (Width::WORD.coherent_if(width.is_coherent()), Field::new(0, 8 * width.bytes()).mask());
        let Some(stored) = stored else {
            let contents = rw.load(word, whole);
            let shifted = rw.ushr(contents, shift);
            return rw.and(shifted, mask);
        };
        let (bits, hole) = (rw.and(stored, mask), rw.shl(mask, shift));
        let (bits, others) = (rw.shl(bits, shift), rw.not(hole));
        let joined = |rw: &mut Rewriter, contents: Value| {
            let kept = rw.and(contents, others);
            rw.or(kept, bits)
        };
        if address.immediate::<Space>() != Space::Local {
            // Other invocations may be writing the word's other bytes.
            return self.swap_loop(rw, word, |_, rw, contents| joined(rw, contents));
        }
        let contents = rw.load(word, whole);
        let joined = joined(rw, contents);
        rw.store(word, joined, whole)
    }
}
