//! Finds texels, and converts them to and from what registers hold.

use maxrec_cases::{Format, Texture, Tile};
use maxrec_interface::NumberType;
use maxrec_isa::modifiers::FloatType::{F16, F32};
use maxrec_isa::modifiers::Rounding;

use super::{Address, Memory, Space};
use crate::Doubts;
use crate::arithmetic::ieee::{Exact, from_bits, saturate, to_bits};
use crate::arithmetic::{clamp, extend};
use crate::error::Step;
use crate::lane::Lane;

const UNORM_ONE: f64 = 255.0;

/// One of the case's textures.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    position: usize,
    pub(super) texture: &'a Texture,
}

/// The channels of a mask, rising.
pub(super) fn channels(mask: u32) -> impl Iterator<Item = usize> {
    (0..4).filter(move |channel| mask >> channel & 1 != 0)
}

fn component_bytes(format: Format) -> u32 {
    (format.bytes() / format.components()) as u32
}

impl<'a> Memory<'a> {
    pub(super) fn image(&self, handle: u32) -> Option<Image<'a>> {
        self.case.find_texture(handle).map(|position| Image { position, texture: &self.case.textures[position] })
    }

    pub(super) fn bound_handle(&self, lane: &Lane<'_>, index: u32) -> u32 {
        lane.constant(self.case.handle_buffer.into(), 4 * index)
    }

    /// The four components of a texel. Those that the format lacks are 0, 0, 0 and 1.
    pub(super) fn read_texel(&self, lane: &Lane<'_>, address: Address, format: Format) -> Step<[u32; 4]> {
        let (bytes, number) = (component_bytes(format), format.number());
        let mut texel = [0, 0, 0, if number == NumberType::Float { 1f32.to_bits() } else { 1 }];
        for (index, component) in (0..).zip(&mut texel[..format.components()]) {
            let bits = lane.take(self.read(address.plus(index * bytes), bytes)?);
            *component = match (number, bytes) {
                (NumberType::Float, 1) => ((f64::from(bits) / UNORM_ONE) as f32).to_bits(),
                (NumberType::Float, 2) => to_bits(from_bits(bits.into(), F16), F32) as u32,
                _ => extend(bits, 8 * bytes, number == NumberType::Signed) as u32,
            };
        }
        Ok(texel)
    }

    pub(super) fn write_texel(&mut self, lane: &Lane<'_>, address: Address, format: Format, texel: [u32; 4]) -> Step {
        let (bytes, signed) = (component_bytes(format), format.number() == NumberType::Signed);
        for (index, &component) in (0..).zip(&texel[..format.components()]) {
            let float = from_bits(component.into(), F32);
            let bits = match (format.number(), bytes) {
                (NumberType::Float, 1) => (saturate(float, true) * UNORM_ONE).round_ties_even() as u32,
                (NumberType::Float, 2) => to_bits(Exact::Value(float).round(F16, Rounding::Nearest), F16) as u32,
                _ => {
                    let fitted = clamp(extend(component, 32, signed), 8 * bytes, signed) as u32;
                    lane.doubt_if(fitted != component, Doubts::IMAGE);
                    fitted
                }
            };
            self.write(address.plus(index * bytes), bytes, lane.mark(bits))?;
        }
        Ok(())
    }
}

impl Image<'_> {
    /// Where a texel starts, if it exists.
    pub(super) fn locate(self, level: u32, sample: u32, texel: [u32; 3]) -> Option<Address> {
        let size = self.texture.level_size(level);
        let exists = (level as usize) < self.texture.levels.len() && sample < self.texture.samples;
        (exists && (0..3).all(|axis| texel[axis] < size[axis])).then(|| {
            let add =
                |index: u64, axis: usize| index.saturating_mul(size[axis].into()).saturating_add(texel[axis].into());
            let index = (0..3).rev().fold(sample.into(), add);
            Address(
                Space::Texture(self.position, level as usize),
                index.saturating_mul(self.texture.format.bytes() as u64),
            )
        })
    }

    pub(super) fn is_resident(self, level: u32, texel: [u32; 3]) -> bool {
        let tile = self.texture.tile_size();
        !self.texture.holes.contains(&Tile::new(level, [0, 1, 2].map(|axis| texel[axis] / tile[axis])))
    }
}
