//! Handles of textures and images, and the fetches and queries that use them.

use super::state::{
    CHOICES, HANDLES, HANDLES_IN_TABLE, IMAGE_ARRAY, SAMPLER_SHIFT, SAMPLERS, TABLE, TEXTURE_ARRAYS, TEXTURES,
};
use super::writer::{Code, Registers, Writer, code};
use crate::random::program::Statement;

impl Writer {
    pub(super) fn handle_statement(&mut self) -> Statement {
        let Registers { result, value, offset, .. } = self.registers();
        let coordinates = vec![self.index(offset, 1), self.index(offset + 1, 1)];
        let (kind, level) = (self.rng.u32(0..6), value + 1);
        let read = match kind {
            0 | 1 => [coordinates, code!["SULD.D.2D.32.IGN R{result}, [R{offset}], R{value}"]].concat(),
            2 => code!["MOV R{level}, RZ", "TXQ.B R{result}, R{value}, TEX_HEADER_DIMENSION, 0, 1"],
            _ => [coordinates, code!["TLD.B.LZ R{result}, R{offset}, R{value}, 2D, 1"]].concat(),
        };
        let consume = [read, self.observe(result, 1)].concat();
        self.define_and_use(1, &|this| [this.handle(kind < 2), this.exchange(value, 1)].concat(), consume)
    }

    fn handle(&mut self, is_image: bool) -> Code {
        let Registers { value, base, spare, .. } = self.registers();
        let [choice, other] = [0; 2].map(|_| self.rng.u32(0..CHOICES));
        let [offset, other_offset] = [choice, other].map(|choice| 4 * (CHOICES * u32::from(is_image) + choice));
        let (whole, other_whole) = (HANDLES.plus(offset), HANDLES.plus(other_offset));
        let (texture, sampler) = (TEXTURES.plus(4 * choice), SAMPLERS.plus(4 * other));
        let (sampler_mask, literal) = (u32::MAX << SAMPLER_SHIFT, other << SAMPLER_SHIFT);
        let texture_mask = !sampler_mask;
        // An image has no sampler.
        match self.rng.u32(0..if is_image { 8 } else { 14 }) {
            0..3 => code!["MOV R{value}, {whole}"],
            3 | 4 => self.either(value, &[whole.to_string()], &[other_whole.to_string()]),
            5 | 6 => {
                let (array, stride) = if is_image { IMAGE_ARRAY } else { self.pick(&TEXTURE_ARRAYS) };
                let (index, element, shift) = (self.index(spare, CHOICES.ilog2()), array.indexed(base), stride.ilog2());
                let scaled = match stride.is_power_of_two() {
                    true => code!["SHL R{base}, R{spare}, {shift}"],
                    false => code![
                        "XMAD R{base}, R{spare}, {stride}, RZ",
                        "XMAD.PSL R{base}, R{spare}.H1, {stride}, R{base}"
                    ],
                };
                [vec![index], scaled, code!["LDC R{value}, {element}"]].concat()
            }
            7 => {
                let entry = HANDLES_IN_TABLE + offset;
                code!["LDC.64 R{base}, {TABLE}", "LDG.E R{value}, [R{base}+{entry}]"]
            }
            8 | 9 => code!["MOV R{value}, {texture}", "LOP.OR R{value}, R{value}, {sampler}"],
            10 => code![
                "MOV R{value}, {whole}",
                "MOV R{spare}, {other_whole}",
                "LOP32I.AND R{value}, R{value}, {texture_mask:#x}",
                "LOP32I.AND R{spare}, R{spare}, {sampler_mask:#x}",
                "LOP.OR R{value}, R{value}, R{spare}",
            ],
            11 => code!["MOV R{value}, {texture}", "LOP32I.OR R{value}, R{value}, {literal:#x}"],
            12 => {
                let number = self.index(spare, 1);
                code!["{number}", "SHL R{spare}, R{spare}, {SAMPLER_SHIFT}", "LOP.OR R{value}, R{spare}, {texture}"]
            }
            _ => {
                let other_texture = TEXTURES.plus(4 * other);
                let chosen = self.either(value, &[texture.to_string()], &[other_texture.to_string()]);
                [chosen, code!["LOP.OR R{value}, R{value}, {sampler}"]].concat()
            }
        }
    }
}
