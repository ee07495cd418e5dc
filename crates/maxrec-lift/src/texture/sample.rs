//! Filtered reads: TEX, TEXS and TXD.

use maxrec_interface::{ApproximationKind, Stage, TextureKind};
use maxrec_ir::{Bits, Build, FloatMode, TextureOperands, Value};
use maxrec_isa::modifiers::Lod;
use maxrec_isa::ops;

use super::operands::{LAYER_BITS, OFFSET_BITS, Operands};
use super::read::Read;
use super::results::Texel;
use crate::state::Lift;

/// What TXD leaves to the layer when two offsets and a lowest level of detail share its word.
const CLAMPED_LAYER_BITS: u32 = 12;

impl Lift<'_> {
    /// Samples with the operands that follow the coordinates and the handle.
    fn sample_with(
        &mut self,
        read: Read,
        mut given: TextureOperands,
        (lod, has_quads): (Lod, bool),
        has_offsets: bool,
        rest: &mut Operands,
    ) -> Texel {
        let has_bias = matches!(lod, Lod::Bias | Lod::BiasAverage);
        given.level = self.take_if(has_bias || matches!(lod, Lod::Level | Lod::LevelAverage), rest);
        if has_offsets {
            let word = self.take(rest);
            given.offset = self.offsets(read.kind, word, [0, OFFSET_BITS, OFFSET_BITS]);
        }
        given.reference = self.take_if(read.compare, rest);
        if lod == Lod::Reserved {
            self.reserved();
        }
        if read.compare && read.kind == TextureKind::D3 {
            self.invalid("a 3D texture has no depths to compare");
        }
        let result = if (has_bias || lod == Lod::Implicit) && self.stage() == Stage::Fragment || has_quads {
            self.sample(&given.to_list(), Bits(read.flags()))
        } else {
            // Other stages have no derivatives, so their implicit level is 0, and the hardware adds no bias to it.
            given.level = given.level.present().filter(|_| !has_bias).unwrap_or(Value::ZERO);
            if let Some(clamp) = std::mem::take(&mut given.min_level).present() {
                given.level = self.fmax(given.level, clamp, FloatMode::LOOSE);
            }
            self.sample_level(&given.to_list(), Bits(read.flags()))
        };
        self.note_residency(read, &[result]);
        if read.compare { Texel::Comparison(result) } else { Texel::Vector(result) }
    }

    pub(crate) fn lift_tex(&mut self, op: ops::Tex) {
        let read = Read {
            bindless: op.bindless(),
            non_resident: op.dest_pred(),
            ..Read::bound(self.texture_kind(op.dimension()), op.index(), op.compare())
        };
        let has_quads = op.ndv() && self.stage() == Stage::Compute && op.lod() == Lod::Implicit;
        self.f.program.samples_by_quads |= has_quads;
        if op.ndv() && self.stage() != Stage::Fragment && !has_quads {
            self.f.approximate(ApproximationKind::TextureOperand);
        }
        let (coordinates, min_level) = self.sample_coordinates(read, &mut Operands::run(op.a()), op.lod_clamp());
        let rest = &mut Operands::run(op.b());
        let given = TextureOperands {
            texture: self.texture_of(read, rest, false),
            coordinates,
            min_level,
            ..Default::default()
        };
        let texel = self.sample_with(read, given, (op.lod(), has_quads), op.offsets(), rest);
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn lift_texs(&mut self, op: ops::Texs) {
        let read = Read::bound(self.texture_kind(op.dimension()), op.index(), op.compare());
        if op.compare() && op.lod() == Lod::Level {
            // Mesa puts the level before the reference, and Ryujinx after it.
            self.unconfirmed();
        }
        let count = read.coordinate_count() + usize::from(op.lod() == Lod::Level) + usize::from(op.compare());
        let operands = &mut Operands::spread(op.a(), op.b(), count);
        let (coordinates, _) = self.sample_coordinates(read, operands, false);
        let given =
            TextureOperands { texture: self.texture_of(read, operands, false), coordinates, ..Default::default() };
        let texel = self.sample_with(read, given, (op.lod(), false), false, operands);
        self.set_short_components([op.dest(), op.dest2()], texel, op.components(), op.half());
    }

    pub(crate) fn lift_txd(&mut self, op: ops::Txd) {
        let read = Read {
            bindless: op.bindless(),
            non_resident: op.dest_pred(),
            ..Read::bound(self.texture_kind(op.dimension()), op.index(), false)
        };
        let operands = &mut Operands::run(op.a());
        let mut given = TextureOperands { texture: self.texture_of(read, operands, false), ..Default::default() };
        let coordinates = self.take_coordinates(read.kind, operands);
        let packed = self.take_if(read.kind.is_array() || op.offsets() || op.lod_clamp(), operands);
        let layer_bits = if op.lod_clamp() { CLAMPED_LAYER_BITS } else { LAYER_BITS };
        given.coordinates = self.with_layer(read, coordinates, packed, layer_bits, true);
        if op.offsets() {
            given.offset = self.offsets(read.kind, packed, [layer_bits, OFFSET_BITS, OFFSET_BITS]);
        }
        if op.lod_clamp() {
            given.min_level = self.level_clamp(packed, CLAMPED_LAYER_BITS + 2 * OFFSET_BITS);
        }
        let count = read.kind.dimensions();
        [given.ddx, given.ddy] = [0, 1].map(|direction| {
            let gradient: [Value; 3] =
                std::array::from_fn(|axis| self.reg(op.b().plus((2 * axis.min(count - 1) + direction) as u8)));
            self.words(&gradient[..count])
        });
        let result = self.sample_level(&given.to_list(), Bits(read.flags()));
        self.note_residency(read, &[result]);
        self.set_components(op.dest(), Texel::Vector(result), op.components());
    }
}
