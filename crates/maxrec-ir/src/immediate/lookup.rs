//! The immediate of an instruction that finds a texture or an image.

use maxrec_interface::{ImageFormat, TextureKind};

use super::Immediate;

/// What an instruction says of the texture or image that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookup {
    /// For a bound handle, its word in the guest's slot.
    pub word: u16,
    /// The kind, if the instruction states one.
    pub kind: Option<TextureKind>,
    /// A one-dimensional kind may also be a buffer.
    pub may_be_buffer: bool,
    /// The coordinates are floats, and go through a sampler.
    pub filters: bool,
    /// Depths are compared.
    pub compare: bool,
    /// A sample is named.
    pub multisample: bool,
    /// For an image, the format of the raw bits that are moved.
    pub format: Option<ImageFormat>,
}

impl Immediate for Lookup {
    #[inline]
    fn encode(self) -> u32 {
        let kind = self.kind.map_or(15, |kind| kind as u32);
        let format = self.format.map_or(0, |format| format as u32);
        let flags = u32::from(self.may_be_buffer)
            | u32::from(self.compare) << 1
            | u32::from(self.multisample) << 2
            | u32::from(self.filters) << 3;
        u32::from(self.word) | kind << 16 | flags << 20 | format << 24
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self {
            word: bits as u16,
            kind: TextureKind::ALL.get(bits as usize >> 16 & 15).copied(),
            format: ImageFormat::from_number(bits >> 24),
            may_be_buffer: bits >> 20 & 1 != 0,
            compare: bits >> 21 & 1 != 0,
            multisample: bits >> 22 & 1 != 0,
            filters: bits >> 23 & 1 != 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lookup_survives_encoding() {
        for kind in TextureKind::ALL.iter().copied().map(Some).chain([None]) {
            for format in ImageFormat::ALL.iter().copied().map(Some).chain([None]) {
                let lookup = Lookup { word: 0x1fff, kind, format, compare: true, ..Lookup::default() };
                assert_eq!(Lookup::decode(lookup.encode()), lookup);
            }
        }
    }
}
