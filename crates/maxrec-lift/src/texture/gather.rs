//! Reads of one channel of four texels: TLD4 and TLD4S.

use maxrec_interface::{ApproximationKind, TextureKind};
use maxrec_ir::{Bits, Build, TextureOperands, Value};
use maxrec_isa::modifiers::GatherOffsets;
use maxrec_isa::ops;

use super::operands::Operands;
use super::read::Read;
use super::results::{RGBA, Texel};
use crate::state::Lift;

/// Each offset has a byte, of which so many bits count.
const GATHER_OFFSET_BITS: u32 = 6;

impl Lift<'_> {
    fn gather_with(
        &mut self,
        read: Read,
        coordinates: Value,
        channel: u32,
        offsets: GatherOffsets,
        rest: &mut Operands,
    ) -> Texel {
        if read.kind.dimensions() != 2 && !read.kind.is_cube() {
            self.invalid("it cannot gather from this kind of texture");
        }
        let texture = self.texture_of(read, rest, false);
        let words =
            [self.take_if(offsets != GatherOffsets::None, rest), self.take_if(offsets == GatherOffsets::Four, rest)];
        let reference = self.take_if(read.compare, rest);
        let mut gather = |corner: usize| {
            let offset = words[corner / 2]
                .present()
                .map(|word| self.offsets(read.kind, word, [16 * (corner as u32 % 2), 8, GATHER_OFFSET_BITS]));
            let given = TextureOperands {
                texture,
                coordinates,
                reference,
                offset: offset.unwrap_or(Value::NONE),
                ..Default::default()
            };
            self.gather(&given.to_list(), Bits(read.flags() | channel))
        };
        if offsets != GatherOffsets::Four {
            let result = gather(0);
            if offsets == GatherOffsets::Reserved {
                self.reserved();
            }
            self.note_residency(read, &[result]);
            return Texel::Vector(result);
        }
        // Each offset names one texel, which is the last of a gather there.
        let results = [0, 1, 2, 3].map(gather);
        self.note_residency(read, &results);
        let texels = results.map(|result| self.extract(result, 3));
        Texel::Vector(self.vector(&texels))
    }

    pub(crate) fn lift_tld4(&mut self, op: ops::Tld4) {
        let read = Read {
            bindless: op.bindless(),
            non_resident: op.dest_pred(),
            ..Read::bound(self.texture_kind(op.dimension()), op.index(), op.compare())
        };
        let (coordinates, clamp) = self.sample_coordinates(read, &mut Operands::run(op.a()), op.lod_clamp());
        if clamp != Value::NONE {
            self.f.approximate(ApproximationKind::TextureOperand);
        }
        let texel = self.gather_with(read, coordinates, op.channel(), op.offsets(), &mut Operands::run(op.b()));
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn lift_tld4s(&mut self, op: ops::Tld4s) {
        let read = Read::bound(TextureKind::D2, op.index(), op.compare());
        let operands = &mut Operands::spread(op.a(), op.b(), 2 + usize::from(op.offsets()) + usize::from(op.compare()));
        let (coordinates, _) = self.sample_coordinates(read, operands, false);
        let offsets = if op.offsets() { GatherOffsets::One } else { GatherOffsets::None };
        let texel = self.gather_with(read, coordinates, op.channel(), offsets, operands);
        self.set_short_components([op.dest(), op.dest2()], texel, RGBA, op.half());
    }
}
