//! Texture headers.

use maxrec_interface::{TextureInfo, TextureKind};

use crate::bits::{address, bits};
use crate::texels::{has_depth_and_stencil, image_format, number_type};

/// The values of `HEADER_VERSION` that have fields of their own.
const BUFFER: u32 = 0;
const PITCH: [u32; 2] = [1, 2];

/// An entry of the texture header pool. Numbers that are not decoded further are those of open-gpu-doc's `clb197tex.h`.
#[doc(alias = "TIC")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureHeader {
    /// What a translation needs to know of it.
    pub info: TextureInfo,
    /// Its first byte.
    pub address: u64,
    /// Its width, its height, and its depth or its layers. A cube counts as one layer.
    pub size: [u32; 3],
    /// The levels in memory.
    pub levels: u32,
    /// The first and the last level of the view.
    pub view_levels: [u32; 2],
    /// `COMPONENTS`: the sizes of the components, or the kind of compression.
    pub components: u32,
    /// `R_DATA_TYPE` and those of the other components.
    pub data_types: [u32; 4],
    /// `X_SOURCE` and the others: 0 for zero, 2 to 5 for a component, and 6 or 7 for an integer or a float one.
    pub swizzle: [u32; 4],
    /// Its colours are converted from sRGB.
    pub srgb: bool,
    /// `MULTI_SAMPLE_COUNT`, which is 0 for one sample.
    pub sample_mode: u32,
    /// Bytes from one row to the next, if it is stored row by row.
    pub pitch: Option<u32>,
    /// If it is block-linear: the logarithms of a block's width, height and depth in GOBs.
    pub block: [u32; 3],
}

impl TextureHeader {
    /// Decodes the 32 bytes of a header.
    ///
    /// ```
    /// let words = [0x58d2_4908, 0x4000, 2 << 21, 1, 7 << 23 | 1, 1 << 31 | 1, 0, 0];
    /// let header = maxrec_engine::TextureHeader::new(words);
    /// assert_eq!((header.address, header.size, header.pitch), (0x4000, [2, 2, 1], Some(32)));
    /// ```
    pub fn new(words: [u32; 8]) -> Self {
        let field = |high, low| bits(&words, high, low);
        let (version, components) = (field(87, 85), field(6, 0));
        let (is_buffer, is_pitch) = (version == BUFFER, PITCH.contains(&version));
        let data_types = [7, 10, 13, 16].map(|low| field(low + 2, low));
        let swizzle = [19, 22, 25, 28].map(|low| field(low + 2, low));

        // The swizzle tells whether it is the depth or the stencil that is read.
        let read = if has_depth_and_stencil(components) { swizzle[0].wrapping_sub(2) as usize } else { 0 };
        let number = data_types.get(read).copied().map(number_type).unwrap_or_default();
        let mut info = TextureInfo::new(Self::kind(field(154, 151)), number);
        let sample_mode = if is_buffer { 0 } else { field(235, 232) };
        (info.format, info.multisample) = (image_format(components, data_types[0]), sample_mode != 0);
        info.rectangle = info.kind == TextureKind::D2 && field(191, 191) == 0;

        let width = if is_buffer { field(111, 96) << 16 | field(143, 128) } else { field(143, 128) };
        let size = if is_buffer { [width, 0, 0] } else { [width, field(175, 160), field(189, 176)] };
        // A header keeps other things in the low bits, which its kind of storage does not need.
        let alignment = if is_buffer {
            1
        } else if is_pitch {
            32
        } else {
            512
        };
        Self {
            info,
            address: address(field(79, 64), words[1] & !(alignment - 1)),
            size: size.map(|last| last.saturating_add(1)),
            levels: if is_buffer { 1 } else { field(127, 124) + 1 },
            view_levels: if is_buffer { [0; 2] } else { [field(227, 224), field(231, 228)] },
            components,
            data_types,
            swizzle,
            srgb: field(150, 150) != 0,
            sample_mode,
            pitch: is_pitch.then(|| field(111, 96) << 5),
            block: if is_buffer || is_pitch { [0; 3] } else { [96, 99, 102].map(|low| field(low + 2, low)) },
        }
    }

    /// The kind that a value of `TEXTURE_TYPE` stands for.
    #[doc(hidden)]
    pub fn kind(texture_type: u32) -> TextureKind {
        use TextureKind::*;
        [D1, D2, D3, Cube, D1Array, D2Array, Buffer, D2, CubeArray]
            .get(texture_type as usize)
            .copied()
            .unwrap_or_default()
    }
}
