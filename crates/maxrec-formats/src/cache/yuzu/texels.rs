//! The numbers by which yuzu names the formats of textures.

use maxrec_interface::ImageFormat::{self, *};
use maxrec_interface::NumberType;

/// The rest are read as floats.
const FORMATS: [(ImageFormat, u32); 39] = [
    (Rgba32Float, 35),
    (Rgba32Sint, 36),
    (Rgba32Uint, 22),
    (Rgba16Float, 16),
    (Rgba16Unorm, 17),
    (Rgba16Snorm, 18),
    (Rgba16Sint, 19),
    (Rgba16Uint, 20),
    (Rg32Float, 37),
    (Rg32Sint, 38),
    (Rg32Uint, 56),
    (Rgba8Unorm, 0),
    (Rgba8Snorm, 1),
    (Rgba8Sint, 2),
    (Rgba8Uint, 3),
    (Rgb10A2Unorm, 7),
    (Rgb10A2Uint, 8),
    (Rg16Unorm, 45),
    (Rg16Float, 46),
    (Rg16Uint, 47),
    (Rg16Sint, 48),
    (Rg16Snorm, 49),
    (R32Float, 39),
    (R32Uint, 58),
    (R32Sint, 59),
    (Rg8Unorm, 52),
    (Rg8Snorm, 53),
    (Rg8Sint, 54),
    (Rg8Uint, 55),
    (R16Float, 40),
    (R16Unorm, 41),
    (R16Snorm, 42),
    (R16Uint, 43),
    (R16Sint, 44),
    (R8Unorm, 12),
    (R8Snorm, 13),
    (R8Sint, 14),
    (R8Uint, 15),
    (Rg11B10Float, 21),
];

pub(super) fn from_number(number: u32) -> (NumberType, Option<ImageFormat>) {
    let format = FORMATS.iter().find(|row| row.1 == number).map(|row| row.0);
    (format.map_or(NumberType::Float, ImageFormat::number), format)
}
