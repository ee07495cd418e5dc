//! Questions about a texture: TMML and TXQ.

use maxrec_interface::{ApproximationKind, Stage};
use maxrec_ir::{Build, FloatMode, Lookup, Value};
use maxrec_isa::modifiers::Query;
use maxrec_isa::ops;

use super::operands::Operands;
use super::read::{LEVEL_STEPS, Read};
use super::results::Texel;
use crate::state::Lift;

/// The components of TMML that have a known meaning.
const LEVEL_COMPONENTS: u32 = 0b11;
/// The component of a texture's dimensions that counts its levels.
const LEVEL_COUNT: u32 = 3;

impl Lift<'_> {
    pub(crate) fn lift_tmml(&mut self, op: ops::Tmml) {
        let read =
            Read { bindless: op.bindless(), ..Read::bound(self.texture_kind(op.dimension()), op.index(), false) };
        let operands = &mut Operands::run(op.a());
        self.take_if(read.kind.is_array(), operands);
        let coordinates = self.take_coordinates(read.kind, operands);
        let mut values = [Value::ZERO; 4];
        if op.components() & !LEVEL_COMPONENTS != 0 || self.stage() != Stage::Fragment {
            self.f.approximate(ApproximationKind::FixedValue);
        }
        if self.stage() == Stage::Fragment {
            let (coordinates, texture) = (
                self.words(&coordinates[..read.kind.dimensions()]),
                self.texture_of(read, &mut Operands::run(op.b()), false),
            );
            let levels = self.query_level(texture, coordinates);
            // The computed level of detail comes first, then the level that is used.
            for (value, component) in values.iter_mut().zip([1, 0]) {
                let level = self.extract(levels, component);
                let steps = self.fmul(level, LEVEL_STEPS, FloatMode::LOOSE);
                let steps = self.fmax(steps, f32::from(i16::MIN), FloatMode::LOOSE);
                let steps = self.fmin(steps, f32::from(i16::MAX), FloatMode::LOOSE);
                // Mesa reads only the low half. Games run on Ryujinx, which extends the sign.
                *value = self.f_to_s(steps);
            }
        }
        let values = self.vector(&values);
        self.set_components(op.dest(), Texel::Vector(values), op.components());
    }

    /// A level that the texture lacks has the size 0.
    fn size_at_level(&mut self, texture: Value, level: Value, axis: u32) -> Value {
        if level == Value::ZERO {
            return self.dimension(texture, level, axis);
        }
        let levels = self.dimension(texture, Value::ZERO, LEVEL_COUNT);
        let last = self.isub(levels, 1);
        let (exists, size) = (self.ule(level, last), self.dimension(texture, level, axis));
        self.select(exists, size, 0)
    }

    pub(crate) fn lift_txq(&mut self, op: ops::Txq) {
        let operands = &mut Operands::run(op.a());
        let handle = op.bindless().then(|| self.handle_in(operands.next()));
        let mut lookup = Lookup::default();
        lookup.word = if op.bindless() { 0 } else { op.index() as u16 };
        let (texture, level) = (self.find_texture(handle, lookup), self.take(operands));
        let values = [0, 1, 2, 3].map(|component| match op.query() {
            _ if op.components() >> component & 1 == 0 => Value::ZERO,
            Query::Dimension if component == LEVEL_COUNT => self.dimension(texture, level, component),
            Query::Dimension => self.size_at_level(texture, level, component),
            Query::TextureType if component == 2 => self.sample_count(texture),
            Query::Reserved => self.reserved(),
            _ => self.stand_in(0),
        });
        let values = self.vector(&values);
        self.set_components(op.dest(), Texel::Vector(values), op.components());
    }
}
