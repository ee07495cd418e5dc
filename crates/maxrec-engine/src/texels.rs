//! The hardware's numbers for the formats of textures and colour targets.

use maxrec_interface::ImageFormat::{self, *};
use maxrec_interface::NumberType;

/// The types of a component.
const SNORM: u32 = 1;
const UNORM: u32 = 2;
const SINT: u32 = 3;
const UINT: u32 = 4;
const FLOAT: u32 = 7;

/// Each format that SPIR-V can declare, with its layout and the type of its components.
const FORMATS: [(ImageFormat, u32, u32); 39] = [
    (Rgba32Float, 0x01, FLOAT),
    (Rgba32Sint, 0x01, SINT),
    (Rgba32Uint, 0x01, UINT),
    (Rgba16Float, 0x03, FLOAT),
    (Rgba16Unorm, 0x03, UNORM),
    (Rgba16Snorm, 0x03, SNORM),
    (Rgba16Sint, 0x03, SINT),
    (Rgba16Uint, 0x03, UINT),
    (Rg32Float, 0x04, FLOAT),
    (Rg32Sint, 0x04, SINT),
    (Rg32Uint, 0x04, UINT),
    (Rgba8Unorm, 0x08, UNORM),
    (Rgba8Snorm, 0x08, SNORM),
    (Rgba8Sint, 0x08, SINT),
    (Rgba8Uint, 0x08, UINT),
    (Rgb10A2Unorm, 0x09, UNORM),
    (Rgb10A2Uint, 0x09, UINT),
    (Rg16Unorm, 0x0c, UNORM),
    (Rg16Float, 0x0c, FLOAT),
    (Rg16Uint, 0x0c, UINT),
    (Rg16Sint, 0x0c, SINT),
    (Rg16Snorm, 0x0c, SNORM),
    (R32Float, 0x0f, FLOAT),
    (R32Uint, 0x0f, UINT),
    (R32Sint, 0x0f, SINT),
    (Rg8Unorm, 0x18, UNORM),
    (Rg8Snorm, 0x18, SNORM),
    (Rg8Sint, 0x18, SINT),
    (Rg8Uint, 0x18, UINT),
    (R16Float, 0x1b, FLOAT),
    (R16Unorm, 0x1b, UNORM),
    (R16Snorm, 0x1b, SNORM),
    (R16Uint, 0x1b, UINT),
    (R16Sint, 0x1b, SINT),
    (R8Unorm, 0x1d, UNORM),
    (R8Snorm, 0x1d, SNORM),
    (R8Sint, 0x1d, SINT),
    (R8Uint, 0x1d, UINT),
    (Rg11B10Float, 0x21, FLOAT),
];

pub(crate) fn image_format(layout: u32, component: u32) -> Option<ImageFormat> {
    FORMATS.iter().find(|row| (row.1, row.2) == (layout, component)).map(|row| row.0)
}

pub(crate) fn has_depth_and_stencil(layout: u32) -> bool {
    matches!(layout, 0x0d | 0x0e | 0x29..=0x3e)
}

pub(crate) fn number_type(component: u32) -> NumberType {
    match component {
        SINT => NumberType::Signed,
        UINT => NumberType::Unsigned,
        _ => NumberType::Float,
    }
}

/// The type of a colour target, from the hardware's number for its format.
pub fn target_type(format: u8) -> NumberType {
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
