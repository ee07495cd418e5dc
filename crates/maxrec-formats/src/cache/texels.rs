//! The numbers by which caches name the formats of textures and colour targets.

use maxrec_interface::ImageFormat::{self, *};
use maxrec_interface::NumberType;

/// The hardware's types of component.
const SNORM: u32 = 1;
const UNORM: u32 = 2;
const SINT: u32 = 3;
const UINT: u32 = 4;
const FLOAT: u32 = 7;

/// Each format with its number in yuzu's list, and the hardware's layout and type. The rest are read as floats.
const FORMATS: [(ImageFormat, u32, u32, u32); 39] = [
    (Rgba32Float, 35, 0x01, FLOAT),
    (Rgba32Sint, 36, 0x01, SINT),
    (Rgba32Uint, 22, 0x01, UINT),
    (Rgba16Float, 16, 0x03, FLOAT),
    (Rgba16Unorm, 17, 0x03, UNORM),
    (Rgba16Snorm, 18, 0x03, SNORM),
    (Rgba16Sint, 19, 0x03, SINT),
    (Rgba16Uint, 20, 0x03, UINT),
    (Rg32Float, 37, 0x04, FLOAT),
    (Rg32Sint, 38, 0x04, SINT),
    (Rg32Uint, 56, 0x04, UINT),
    (Rgba8Unorm, 0, 0x08, UNORM),
    (Rgba8Snorm, 1, 0x08, SNORM),
    (Rgba8Sint, 2, 0x08, SINT),
    (Rgba8Uint, 3, 0x08, UINT),
    (Rgb10A2Unorm, 7, 0x09, UNORM),
    (Rgb10A2Uint, 8, 0x09, UINT),
    (Rg16Unorm, 45, 0x0c, UNORM),
    (Rg16Float, 46, 0x0c, FLOAT),
    (Rg16Uint, 47, 0x0c, UINT),
    (Rg16Sint, 48, 0x0c, SINT),
    (Rg16Snorm, 49, 0x0c, SNORM),
    (R32Float, 39, 0x0f, FLOAT),
    (R32Uint, 58, 0x0f, UINT),
    (R32Sint, 59, 0x0f, SINT),
    (Rg8Unorm, 52, 0x18, UNORM),
    (Rg8Snorm, 53, 0x18, SNORM),
    (Rg8Sint, 54, 0x18, SINT),
    (Rg8Uint, 55, 0x18, UINT),
    (R16Float, 40, 0x1b, FLOAT),
    (R16Unorm, 41, 0x1b, UNORM),
    (R16Snorm, 42, 0x1b, SNORM),
    (R16Uint, 43, 0x1b, UINT),
    (R16Sint, 44, 0x1b, SINT),
    (R8Unorm, 12, 0x1d, UNORM),
    (R8Snorm, 13, 0x1d, SNORM),
    (R8Sint, 14, 0x1d, SINT),
    (R8Uint, 15, 0x1d, UINT),
    (Rg11B10Float, 21, 0x21, FLOAT),
];

pub(super) fn from_yuzu(number: u32) -> (NumberType, Option<ImageFormat>) {
    let format = FORMATS.iter().find(|row| row.1 == number).map(|row| row.0);
    (format.map_or(NumberType::Float, ImageFormat::number), format)
}

/// Reads the first word of a texture's descriptor.
pub(super) fn from_descriptor(word: u32) -> (NumberType, Option<ImageFormat>) {
    let (layout, red) = (word & 0x7f, word >> 7 & 7);
    // The swizzle, which is not stored, would tell whether it is the stencil that is read.
    let has_depth_and_stencil = matches!(layout, 0x0d | 0x0e | 0x29..=0x3e);
    let number = match red {
        SINT if !has_depth_and_stencil => NumberType::Signed,
        UINT if !has_depth_and_stencil => NumberType::Unsigned,
        _ => NumberType::Float,
    };
    (number, FORMATS.iter().find(|row| (row.2, row.3) == (layout, red)).map(|row| row.0))
}

/// The type of a colour target, from the hardware's number for its format.
pub(super) fn of_target(format: u8) -> NumberType {
    const SIGNED: [u8; 10] = [0xc1, 0xc4, 0xc8, 0xcc, 0xd8, 0xdc, 0xe3, 0xec, 0xf0, 0xf5];
    const RGB10_A2_UINT: u8 = 0xd2;
    if SIGNED.contains(&format) {
        NumberType::Signed
    } else if format == RGB10_A2_UINT || SIGNED.contains(&format.wrapping_sub(1)) {
        // Each unsigned format follows its signed one.
        NumberType::Unsigned
    } else {
        NumberType::Float
    }
}
