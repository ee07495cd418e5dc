//! Reads of single texels: TLD and TLDS.

use maxrec_interface::TextureKind;
use maxrec_ir::{Bits, Build, Field, TextureOperands, Value};
use maxrec_isa::modifiers::Lod;
use maxrec_isa::ops;

use super::operands::{LAYER_BITS, OFFSET_BITS, Operands};
use super::read::Read;
use super::results::Texel;
use crate::state::Lift;

impl Lift<'_> {
    /// Fetches with the coordinates from `first`, and the other operands from `rest` or else after them.
    fn fetch_with(
        &mut self,
        read: Read,
        lod: Lod,
        [has_offsets, clamps]: [bool; 2],
        first: &mut Operands,
        rest: Option<&mut Operands>,
    ) -> Texel {
        if read.kind.is_cube() || read.multisample && !matches!(read.kind, TextureKind::D2 | TextureKind::D2Array) {
            self.invalid("it cannot fetch from this kind of texture");
        }
        if clamps && read.kind.is_array() {
            // No source says whether the layer is clamped too.
            self.unconfirmed();
        }
        let layer = self.take_if(read.kind.is_array(), first);
        let mut coordinates = self.take_coordinates(read.kind, first);
        let rest = rest.unwrap_or(first);
        let texture = self.texture_of(read, rest, true);
        let (sample, level) = (self.take_if(read.multisample, rest), self.take_if(lod == Lod::Level, rest));
        let (level, offsets) = (level.present().unwrap_or(Value::ZERO), self.take_if(has_offsets, rest));
        for (axis, coordinate) in (0..).zip(&mut coordinates[..read.kind.dimensions()]) {
            if has_offsets {
                let offset = self.sfield(offsets, Field::new(OFFSET_BITS * axis, OFFSET_BITS));
                *coordinate = self.iadd(*coordinate, offset);
            }
            if clamps {
                let size = self.dimension(texture, level, axis);
                let (last, raised) = (self.isub(size, 1), self.smax(*coordinate, 0));
                *coordinate = self.smin(raised, last);
            }
        }
        let coordinates = self.with_layer(read, coordinates, layer, LAYER_BITS, false);
        let given =
            TextureOperands { texture, coordinates, level: sample.present().unwrap_or(level), ..Default::default() };
        let result = self.fetch(&given.to_list(), Bits(read.flags()));
        self.note_residency(read, &[result]);
        Texel::Vector(result)
    }

    pub(crate) fn lift_tld(&mut self, op: ops::Tld) {
        let read = Read::bound(self.texture_kind(op.dimension()), op.index(), false);
        let read =
            Read { bindless: op.bindless(), multisample: op.multisample(), non_resident: op.dest_pred(), ..read };
        if op.multisample() && (op.offsets() || op.lod() == Lod::Level) {
            // Mesa puts the sample before these, and Ryujinx after them.
            self.unconfirmed();
        }
        let rest = Some(&mut Operands::run(op.b()));
        let texel = self.fetch_with(read, op.lod(), [op.offsets(), op.clamp()], &mut Operands::run(op.a()), rest);
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn lift_tlds(&mut self, op: ops::Tlds) {
        let read =
            Read { multisample: op.multisample(), ..Read::bound(self.texture_kind(op.dimension()), op.index(), false) };
        let others =
            [op.multisample(), op.lod() == Lod::Level, op.offsets()].into_iter().filter(|&present| present).count();
        // With a layer, that alone is in the first pair.
        let count = if read.kind.is_array() { 2 } else { read.coordinate_count() + others };
        let texel =
            self.fetch_with(read, op.lod(), [op.offsets(), false], &mut Operands::spread(op.a(), op.b(), count), None);
        self.set_short_components([op.dest(), op.dest2()], texel, op.components(), op.half());
    }
}
