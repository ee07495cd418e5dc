//! Surface instructions, which reach storage images.

use maxrec_interface::{ApproximationKind, ImageFormat, TextureKind};
use maxrec_ir::{AtomicOp, Bits, Build, Lookup, Op, Value};
use maxrec_isa::modifiers::{self, AtomicType, Clamp, Size, SurfaceDimension};
use maxrec_isa::{Reg, Source, ops};

use super::atomic::Atomic;
use super::{is_coherent_load, is_coherent_store, word_count};
use crate::state::Lift;

/// Where Ryujinx decodes a predicate of SULD and of SUATOM.CAS, presumably for residency. Mesa leaves zeros there.
const UNKNOWN_PREDICATE: u64 = 7 << 30;

/// How an instruction names a texel.
struct Surface {
    handle: Source,
    dimension: SurfaceDimension,
    coordinates: Reg,
    /// The size of the raw bits that are moved, or `None` if they go through the image's format.
    size: Option<Size>,
    byte_address: bool,
    clamp: Clamp,
}

macro_rules! surface {
    ($op:ident, $size:expr) => {
        Surface {
            handle: $op.handle(),
            dimension: $op.dimension(),
            coordinates: $op.a(),
            size: $size,
            byte_address: $op.byte_address(),
            clamp: $op.clamp(),
        }
    };
}

fn coherence(is_coherent: bool) -> Bits {
    Bits(if is_coherent { Op::COHERENT } else { 0 })
}

/// The components that are moved, each after the place of its register.
fn moved_components(raw_size: Option<Size>, components: u32) -> impl Iterator<Item = (u8, u32)> {
    let mask = raw_size.map_or(components, |size| (1 << word_count(size)) - 1);
    (0..).zip((0..4).filter(move |component| mask >> component & 1 != 0))
}

impl Lift<'_> {
    /// The image and the coordinates.
    fn texel(&mut self, surface: Surface, is_atomic: bool) -> (Value, Value) {
        use ImageFormat::*;
        let kind = match surface.dimension {
            SurfaceDimension::D1 => TextureKind::D1,
            SurfaceDimension::Buffer => TextureKind::Buffer,
            SurfaceDimension::D1Array => TextureKind::D1Array,
            SurfaceDimension::D2 => TextureKind::D2,
            SurfaceDimension::D2Array => TextureKind::D2Array,
            SurfaceDimension::D3 | SurfaceDimension::Reserved => TextureKind::D3,
        };
        if surface.dimension == SurfaceDimension::Reserved || surface.clamp == Clamp::Reserved {
            self.reserved();
        }
        // Out of range, the host's robustness ignores the access.
        if surface.clamp != Clamp::Ignore {
            self.f.approximate(ApproximationKind::TextureOperand);
        }
        let size_log = surface.size.map(|size| size.bytes().ilog2());
        let mut lookup = Lookup::default();
        lookup.kind = Some(kind);
        lookup.format = size_log.map(|size_log| [R8Uint, R16Uint, R32Uint, Rg32Uint, Rgba32Uint][size_log as usize]);
        if is_atomic && lookup.format == Some(Rg32Uint) {
            lookup.format = Some(R64Uint);
        }
        let handle = match surface.handle {
            Source::Register(register) => Some(self.guarded_reg(register)),
            Source::Immediate(word) => {
                lookup.word = word as u16;
                None
            }
            Source::Constant { .. } => Some(self.source(surface.handle)),
        };
        let count = kind.coordinates();
        let mut coordinates: [Value; 3] =
            std::array::from_fn(|axis| self.reg(surface.coordinates.plus(axis.min(count - 1) as u8)));
        // As for a texture, a layer has 16 bits.
        if kind.is_array() {
            coordinates[count - 1] = self.and(coordinates[count - 1], 0xffff);
        }
        if let Some(size_log) = size_log.filter(|_| surface.byte_address) {
            coordinates[0] = self.sshr(coordinates[0], size_log);
        }
        (self.find_image(handle, lookup), self.words(&coordinates[..count]))
    }

    fn report_unknown_predicate(&mut self) {
        if self.code.instruction(self.f.address).is_ok_and(|it| it.word() & UNKNOWN_PREDICATE != 0) {
            self.unconfirmed();
        }
    }

    pub(crate) fn lift_suld(&mut self, op: ops::Suld) {
        let raw_size = op.raw().then(|| op.size());
        if !op.raw() && op.components() == 0 {
            self.reserved();
        }
        self.report_unknown_predicate();
        let (image, coordinates) = self.texel(surface!(op, raw_size), false);
        let texel = self.image_load(image, coordinates, coherence(is_coherent_load(op.cache())));
        for (index, component) in moved_components(raw_size, op.components()) {
            let value = self.extract(texel, component);
            let value = self.extend_sign(value, op.size());
            self.set_reg(op.dest().plus(index), value);
        }
    }

    pub(crate) fn lift_sust(&mut self, op: ops::Sust) {
        let raw_size = op.raw().then(|| op.size());
        match op.components() {
            _ if op.raw() => {}
            0 => _ = self.reserved(),
            0b1 | 0b11 | 0b111 | 0b1111 => {}
            // Ryujinx closes the gaps of such a mask, and Mesa never makes one.
            _ => self.unconfirmed(),
        }
        let (image, coordinates) = self.texel(surface!(op, raw_size), false);
        let mut texel = [Value::ZERO; 4];
        for (index, component) in moved_components(raw_size, op.components()) {
            texel[component as usize] = self.reg(op.data().plus(index));
        }
        if op.size().bytes() < 4 {
            texel[0] = self.and(texel[0], (1u32 << (8 * op.size().bytes())) - 1);
        }
        let texel = self.vector(&texel);
        self.image_store(image, coordinates, texel, coherence(is_coherent_store(op.cache())));
    }

    fn surface_atomic_at(&mut self, surface: Surface, atomic: Atomic) {
        let (image, coordinates) = self.texel(surface, true);
        let pointer = self.texel_pointer(image, coordinates);
        // The hardware has been seen to ignore these only in global memory.
        if atomic.only_reads() {
            self.unconfirmed();
        }
        let [signed, unsigned] = match (atomic.op, atomic.ty) {
            (modifiers::AtomicOp::Min, AtomicType::Sd32) => [AtomicOp::SMin, AtomicOp::UMin],
            (modifiers::AtomicOp::Max, AtomicType::Sd32) => [AtomicOp::SMax, AtomicOp::UMax],
            _ => return self.global_atomic_at(pointer, atomic),
        };
        // The image's format decides the order.
        self.unconfirmed();
        let (found, data) = (self.f[image], self.reg(atomic.data));
        let is_signed = self.holds_signed(found.args[0], found.immediate());
        self.if_(is_signed);
        let as_signed = self.atomic(pointer, data, None, signed);
        self.else_();
        let as_unsigned = self.atomic(pointer, data, None, unsigned);
        self.end();
        let old = self.phi(&[as_signed, as_unsigned]);
        self.set_reg(atomic.dest, old);
    }

    pub(crate) fn lift_sured(&mut self, op: ops::Sured) {
        let atomic = Atomic::new(op.op(), op.data_type(), op.data(), Reg::ZERO);
        self.surface_atomic_at(surface!(op, Some(atomic.size())), atomic);
    }

    pub(crate) fn lift_suatom(&mut self, op: ops::Suatom) {
        let atomic = Atomic::new(op.op(), op.data_type(), op.data(), op.dest());
        self.surface_atomic_at(surface!(op, Some(atomic.size())), atomic);
        if op.op() == modifiers::AtomicOp::Cas {
            self.report_unknown_predicate();
        }
        if !op.dest_pred().is_true() {
            // The host does not say whether an atomic's texel was resident.
            self.f.approximate(ApproximationKind::FixedValue);
            self.set_pred(op.dest_pred(), Value::FALSE);
        }
    }
}
