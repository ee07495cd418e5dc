//! What a program asks of the host's floats, and the float controls that give it.

use maxrec_interface::{ApproximationKind, Features};
use maxrec_ir::{FloatMode, Inst, Op, Type};

use super::collector::{Collector, FloatUses};
use crate::lower::float::exact::may_order_zeros;

/// The sums and products that tell nothing new, which are most: those in the mode of the one before.
#[derive(Clone, Copy, Default)]
pub(super) struct KnownArithmetic {
    /// How many of `fadd`, `fsub`, `fmul` and `ffma`, which stand together in the table. The first `ffma` is news.
    operations: u8,
    mode: u32,
}

impl KnownArithmetic {
    #[inline(always)]
    pub(super) fn covers(self, inst: &Inst) -> bool {
        (inst.op as u8).wrapping_sub(Op::FAdd as u8) < self.operations && inst.imm == self.mode
    }

    #[inline]
    pub(super) fn note(&mut self, inst: &Inst) {
        const { assert!(Op::FFma as u8 - Op::FAdd as u8 == 3) };
        if matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::FFma) {
            *self = Self { operations: self.operations.max(3 + u8::from(inst.op == Op::FFma)), mode: inst.imm };
        }
    }
}

impl Collector<'_> {
    #[inline(never)]
    pub(super) fn float(&mut self, inst: &Inst) {
        // Drivers differ on whether -0 is less than +0, whatever the float controls say.
        let is_loose = inst.immediate::<FloatMode>().denormals() == FloatMode::LOOSE;
        if matches!(inst.op, Op::FMin | Op::FMax | Op::DMin | Op::DMax)
            && !is_loose
            && may_order_zeros(self.function, inst)
        {
            self.floats.extreme.get_or_insert(inst.address);
        }
        let floats = &mut self.floats;
        let note = |first: &mut Option<u32>| *first = first.or(Some(inst.address));
        if inst.op == Op::PackHalves {
            note(&mut floats.packing);
        }
        if matches!(inst.op, Op::PackHalves | Op::HalfPairs) {
            note(&mut floats.single);
            return note(&mut floats.half);
        }
        // Float controls cover no extended instruction.
        if matches!(inst.op, Op::FFma | Op::DFma | Op::FSaturate) {
            note(&mut floats.extreme);
        }
        if matches!(inst.op, Op::FFma | Op::DFma) {
            note(&mut floats.fused);
        }
        let denormals = inst.immediate::<FloatMode>().denormals();
        let is_double = inst.op.features().contains(Features::FLOAT64);
        if is_double && denormals != FloatMode::LOOSE {
            note(&mut floats.double);
        }
        if !is_double || matches!(inst.op, Op::FToD | Op::DToF) {
            note(&mut floats.single);
            match denormals {
                FloatMode::FLUSH => note(&mut floats.flushing),
                FloatMode::KEEP => note(&mut floats.keeping),
                _ => {}
            }
        }
    }

    /// Uses the host's float controls where they give what the program asks for, and reports the rest.
    pub(super) fn choose_float_controls(&mut self) {
        use ApproximationKind::{Denormals, FloatSpecials, Rounding, UnfusedMultiplyAdd};
        let FloatUses { single, flushing, keeping, double, half, fused, extreme, packing } = self.floats;
        let has_doubles = self.reflection.info.features.contains(Features::FLOAT64);
        // A module has one mode for each size, so a program that mixes them gets the mode of flushing.
        let keeps = flushing.is_none().then_some(Features::FLOAT32_DENORMALS);
        let demands = [
            (single, Some(Features::FLOAT32_SPECIALS), FloatSpecials),
            (double.or(single).filter(|_| has_doubles), Some(Features::FLOAT64_SPECIALS), FloatSpecials),
            (flushing, Some(Features::FLOAT32_FLUSH), Denormals),
            (keeping, keeps, Denormals),
            (double, Some(Features::FLOAT64_DENORMALS), Denormals),
            (half, None, Denormals),
            (extreme.filter(|_| self.cx.has(Features::FLOAT32_SPECIALS) || single.is_none()), None, FloatSpecials),
            // Vulkan lets a driver round towards zero. None is known to in arithmetic, but RADV does when it packs halves.
            (single.filter(|_| self.cx.options().exact), Some(Features::FLOAT32_NEAREST), Rounding),
            (packing, None, Rounding),
            (fused, Some(Features::FUSED_MULTIPLY_ADD), UnfusedMultiplyAdd),
        ];
        let is_relaxed = self.cx.options().relaxed;
        if is_relaxed {
            self.report_relaxed();
        }
        for (first, feature, otherwise) in demands.into_iter().filter(|demand| !is_relaxed || demand.2 == Denormals) {
            match (first, feature.filter(|&feature| first.is_some() && self.cx.has(feature))) {
                (Some(_), Some(feature)) => self.need(feature),
                (Some(address), None) => self.approximate(otherwise, address),
                (None, _) => {}
            }
        }
    }

    #[cold]
    fn report_relaxed(&mut self) {
        let f = self.function;
        let computes_floats =
            |inst: &&Inst| inst.op == Op::HalfPairs || matches!(inst.op.operands(), [(Type::F32 | Type::F64, _), ..]);
        if let Some(first) = f.body().iter().map(|&value| &f[value]).find(computes_floats) {
            self.approximate(ApproximationKind::RelaxedFloats, first.address);
        }
    }
}
