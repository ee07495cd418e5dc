//! The operands of a texture instruction. Each takes them in one order from two runs of registers, and absent ones take
//! none.

use maxrec_interface::TextureKind;
use maxrec_ir::{Build, Field, FloatMode, Value};
use maxrec_isa::Reg;

use super::read::{LEVEL_STEPS, Read};
use crate::state::Lift;

/// The low bits of a word that hold a layer.
pub(super) const LAYER_BITS: u32 = 16;
/// The bits of a texel offset, except in a gather.
pub(super) const OFFSET_BITS: u32 = 4;

/// The registers that hold an instruction's operands: so many from `first` up, and the rest from `second` up.
pub(super) struct Operands {
    first: Reg,
    in_first: u8,
    second: Reg,
    taken: u8,
}

impl Operands {
    pub(super) fn run(first: Reg) -> Self {
        Self { first, in_first: u8::MAX, second: Reg::ZERO, taken: 0 }
    }

    /// A short form spreads its operands over two pairs.
    pub(super) fn spread(first: Reg, second: Reg, count: usize) -> Self {
        Self { first, in_first: if count > 2 { 2 } else { 1 }, second, taken: 0 }
    }

    pub(super) fn next(&mut self) -> Reg {
        self.taken += 1;
        match self.taken.checked_sub(self.in_first) {
            Some(place @ 1..) => self.second.plus(place - 1),
            _ => self.first.plus(self.taken - 1),
        }
    }
}

impl Lift<'_> {
    pub(super) fn take(&mut self, operands: &mut Operands) -> Value {
        self.reg(operands.next())
    }

    pub(super) fn take_if(&mut self, present: bool, operands: &mut Operands) -> Value {
        if present { self.take(operands) } else { Value::NONE }
    }

    pub(super) fn take_coordinates(&mut self, kind: TextureKind, operands: &mut Operands) -> [Value; 4] {
        std::array::from_fn(|axis| self.take_if(axis < kind.dimensions(), operands))
    }

    /// Joins coordinates with the layer in the low bits of a word, as a float unless it is for a fetch.
    pub(super) fn with_layer(
        &mut self,
        read: Read,
        mut coordinates: [Value; 4],
        layer: Value,
        layer_bits: u32,
        as_float: bool,
    ) -> Value {
        if read.kind.is_array() {
            let layer = self.ufield(layer, Field::new(0, layer_bits));
            coordinates[read.kind.dimensions()] = if as_float { self.u_to_f(layer) } else { layer };
        }
        self.words(&coordinates[..read.coordinate_count()])
    }

    /// The coordinates of a sample or a gather, and its lowest level of detail if it has one.
    pub(super) fn sample_coordinates(
        &mut self,
        read: Read,
        operands: &mut Operands,
        has_clamp: bool,
    ) -> (Value, Value) {
        let layer = self.take_if(read.kind.is_array() || has_clamp, operands);
        let mut coordinates = self.take_coordinates(read.kind, operands);
        if read.kind.is_cube() && self.cx.options().exact {
            self.undivided_on_face(&mut coordinates);
        }
        let clamp = if has_clamp { self.level_clamp(layer, LAYER_BITS) } else { Value::NONE };
        (self.with_layer(read, coordinates, layer, LAYER_BITS, true), clamp)
    }

    /// The hardware picks a cube's face by the major axis, and does not divide by it: compilers have done so. The host
    /// does divide, so that axis becomes 1.
    #[cold]
    fn undivided_on_face(&mut self, coordinates: &mut [Value; 4]) {
        let [x, y, z] = [0, 1, 2].map(|axis| self.and(coordinates[axis], i32::MAX as u32));
        let (greater, y_beats_x) = (self.umax(x, y), self.ule(x, y));
        let is_z = self.ule(greater, z);
        let is_y = self.select_bool(is_z, false, y_beats_x);
        let is_x = self.logical_or(is_z, y_beats_x);
        let is_x = self.logical_not(is_x);
        // Past 1, another axis could become the major one.
        let major = self.umax(greater, z);
        let unit = self.umax(major, 1f32.to_bits());
        for (coordinate, is_major) in coordinates.iter_mut().zip([is_x, is_y, is_z]) {
            let raised = self.insert(*coordinate, unit, Field::new(0, 31));
            *coordinate = self.select(is_major, raised, *coordinate);
        }
    }

    pub(super) fn level_clamp(&mut self, word: Value, low: u32) -> Value {
        self.unconfirmed();
        let steps = self.ushr(word, low);
        let steps = self.u_to_f(steps);
        self.fmul(steps, 1.0 / LEVEL_STEPS, FloatMode::LOOSE)
    }

    /// Signed offsets of `bits` bits each, the first at bit `low` and each next one `step` higher.
    pub(super) fn offsets(&mut self, kind: TextureKind, word: Value, [low, step, bits]: [u32; 3]) -> Value {
        if kind.is_cube() {
            self.invalid("a cube has no offsets");
        }
        let count = kind.dimensions();
        let offsets: [Value; 3] = std::array::from_fn(|axis| {
            if axis < count { self.sfield(word, Field::new(low + step * axis as u32, bits)) } else { word }
        });
        let offsets = self.words(&offsets[..count]);
        self.computed_offset(offsets)
    }
}
