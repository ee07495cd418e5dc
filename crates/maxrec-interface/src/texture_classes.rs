//! The types and kinds of textures, as a set.

use crate::guest::TextureInfo;
use crate::resource::TextureKind;

bitflags::bitflags! {
    /// A set of the types and kinds that a texture or an image may have.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct TextureClasses: u32 {
        /// [`TextureKind::D1`].
        const D1 = 1 << TextureKind::D1 as u32;
        /// [`TextureKind::D1Array`].
        const D1_ARRAY = 1 << TextureKind::D1Array as u32;
        /// [`TextureKind::D2`].
        const D2 = 1 << TextureKind::D2 as u32;
        /// [`TextureKind::D2Array`].
        const D2_ARRAY = 1 << TextureKind::D2Array as u32;
        /// [`TextureKind::D3`].
        const D3 = 1 << TextureKind::D3 as u32;
        /// [`TextureKind::Cube`].
        const CUBE = 1 << TextureKind::Cube as u32;
        /// [`TextureKind::CubeArray`].
        const CUBE_ARRAY = 1 << TextureKind::CubeArray as u32;
        /// [`TextureKind::Buffer`].
        const BUFFER = 1 << TextureKind::Buffer as u32;
        /// Those of floats, normalized integers and depths.
        const FLOAT = 1 << 16;
        /// Those of signed integers.
        const SIGNED = 1 << 17;
        /// Those of unsigned integers.
        const UNSIGNED = 1 << 18;
        /// Those with several samples.
        const MULTISAMPLE = 1 << 24;
        /// Those whose coordinates count texels.
        const RECTANGLE = 1 << 25;
    }
}

impl TextureClasses {
    /// All that a texture belongs to.
    pub fn of(info: TextureInfo) -> Self {
        let mut classes = Self::from_bits_retain(1 << info.kind as u32 | Self::FLOAT.bits() << info.number as u32);
        classes.set(Self::MULTISAMPLE, info.multisample);
        classes.set(Self::RECTANGLE, info.rectangle);
        classes
    }
}
