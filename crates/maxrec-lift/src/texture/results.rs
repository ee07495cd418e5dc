//! How the result of a texture instruction reaches registers and predicates.

use maxrec_ir::{Build, Value};
use maxrec_isa::Reg;

use super::read::Read;
use crate::state::Lift;

/// The mask of all components.
pub(super) const RGBA: u32 = 15;

/// The result of a read.
#[derive(Clone, Copy)]
pub(super) enum Texel {
    Vector(Value),
    /// Its one value goes to red, green and blue, and alpha is 1.
    Comparison(Value),
}

impl Lift<'_> {
    pub(super) fn note_residency(&mut self, read: Read, results: &[Value]) {
        if !read.non_resident.is_true() {
            let resident = results.iter().fold(Value::TRUE, |all, &result| {
                let resident = self.resident(result);
                self.logical_and(all, resident)
            });
            let is_absent = self.logical_not(resident);
            self.set_pred(read.non_resident, is_absent);
        }
    }

    /// The components in a mask, packed, and their number.
    fn components(&mut self, texel: Texel, mask: u32) -> ([Value; 4], usize) {
        let mut values = [Value::ZERO; 4];
        for (value, component) in values.iter_mut().zip((0..4).filter(|component| mask >> component & 1 != 0)) {
            *value = match (texel, component) {
                (Texel::Comparison(_), 3) => self.literal(1f32.to_bits()),
                (Texel::Comparison(result), _) => self.extract(result, 0),
                (Texel::Vector(result), _) => self.extract(result, component),
            };
        }
        (values, (mask & RGBA).count_ones() as usize)
    }

    pub(super) fn set_components(&mut self, dest: Reg, texel: Texel, mask: u32) {
        let (values, count) = self.components(texel, mask);
        self.set_regs(dest, &values[..count]);
    }

    /// A short form writes two components to each destination, packed into one register if they are halves.
    pub(super) fn set_short_components(&mut self, dests: [Reg; 2], texel: Texel, mask: u32, half: bool) {
        if mask == 0 {
            self.reserved();
        }
        let (values, count) = self.components(texel, mask);
        for (dest, pair) in dests.into_iter().zip(values[..count].chunks(2)) {
            if half {
                let packed = self.pack_pair([pair[0], pair.get(1).copied().unwrap_or(Value::ZERO)]);
                self.set_reg(dest, packed);
            } else {
                self.set_regs(dest, pair);
            }
        }
    }
}
