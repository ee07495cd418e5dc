//! Samplers.

use maxrec_interface::Comparison;

use crate::bits::bits;
use crate::draw_state::comparison;

/// An entry of the sampler pool. Numbers that are not decoded further are those of open-gpu-doc's `clb197tex.h`.
#[doc(alias = "TSC")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SamplerDescriptor {
    /// `ADDRESS_U`, `_V` and `_P`. The first four are Vulkan's `VkSamplerAddressMode`: repeat, mirror, clamp to the edge
    /// and clamp to the border.
    pub address_modes: [u32; 3],
    /// How a depth must compare with the reference, if it is compared.
    pub compare: Option<Comparison>,
    /// Magnification blends texels.
    pub mag_linear: bool,
    /// Minification blends texels.
    pub min_linear: bool,
    /// Whether neighbouring levels are blended. With `None`, only the first level is used.
    pub mip_linear: Option<bool>,
    /// The most samples along the axis of anisotropy, from 1 to 16.
    pub max_anisotropy: u32,
    /// What is added to the level of detail.
    pub lod_bias: f32,
    /// The least and the greatest level of detail.
    pub lod_range: [f32; 2],
    /// Coordinates count texels, whatever the header says.
    pub unnormalized: bool,
    /// The bits of the border's components.
    pub border: [u32; 4],
}

impl SamplerDescriptor {
    /// Decodes the 32 bytes of a sampler.
    ///
    /// ```
    /// let sampler = maxrec_engine::SamplerDescriptor::new([0x92, 0x52, 0, 0, 0, 0, 0, 0]);
    /// assert_eq!((sampler.address_modes, sampler.mag_linear, sampler.min_linear), ([2; 3], true, false));
    /// ```
    pub fn new(words: [u32; 8]) -> Self {
        const POINT: u32 = 1;
        let field = |word: usize, high, low| bits(&words[word..], high, low);
        // Levels have 8 bits after the point.
        let level = |fixed: i32| fixed as f32 / 256.0;
        Self {
            address_modes: [0, 3, 6].map(|low| field(0, low + 2, low)),
            compare: (field(0, 9, 9) != 0).then(|| comparison(field(0, 12, 10) + 1)),
            mag_linear: field(1, 2, 0) > POINT,
            min_linear: field(1, 5, 4) > POINT,
            mip_linear: (field(1, 7, 6) > 1).then(|| field(1, 7, 6) == 3),
            max_anisotropy: [1, 2, 4, 6, 8, 10, 12, 16][field(0, 22, 20) as usize],
            lod_bias: level((field(1, 24, 12) << 19).cast_signed() >> 19),
            lod_range: [field(2, 11, 0), field(2, 23, 12)].map(|fixed| level(fixed.cast_signed())),
            unnormalized: field(1, 25, 25) != 0,
            border: [words[4], words[5], words[6], words[7]],
        }
    }
}
