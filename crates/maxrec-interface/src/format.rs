//! The types of components, and the formats that SPIR-V can declare for an image.

data! {
    /// How the components of a texel or an attribute are read.
    #[derive(Copy, Default)]
    pub enum NumberType {
        /// As floats, which includes normalized formats.
        #[default]
        Float,
        /// As signed integers.
        Signed,
        /// As unsigned integers.
        Unsigned,
    }
}

macro_rules! formats {
    ($($name:ident = $code:literal $number:ident $($extended:ident)?,)*) => {
        data! {
            /// The format of a texel. Each has the number that SPIR-V gives it.
            #[derive(Copy)]
            #[non_exhaustive]
            #[allow(missing_docs, reason = "the names are Vulkan's")]
            pub enum ImageFormat {
                $($name = $code,)*
            }
        }

        impl ImageFormat {
            /// Every format, in the order of its number, which starts at 1.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// How its components are read.
            pub const fn number(self) -> NumberType {
                match self {
                    $(Self::$name => NumberType::$number,)*
                }
            }

            /// Whether a storage image of it needs `shaderStorageImageExtendedFormats`.
            pub const fn is_extended(self) -> bool {
                match self {
                    $(Self::$name => !stringify!($($extended)?).is_empty(),)*
                }
            }
        }
    };
}

formats! {
    Rgba32Float = 1 Float,
    Rgba16Float = 2 Float,
    R32Float = 3 Float,
    Rgba8Unorm = 4 Float,
    Rgba8Snorm = 5 Float,
    Rg32Float = 6 Float extended,
    Rg16Float = 7 Float extended,
    Rg11B10Float = 8 Float extended,
    R16Float = 9 Float extended,
    Rgba16Unorm = 10 Float extended,
    Rgb10A2Unorm = 11 Float extended,
    Rg16Unorm = 12 Float extended,
    Rg8Unorm = 13 Float extended,
    R16Unorm = 14 Float extended,
    R8Unorm = 15 Float extended,
    Rgba16Snorm = 16 Float extended,
    Rg16Snorm = 17 Float extended,
    Rg8Snorm = 18 Float extended,
    R16Snorm = 19 Float extended,
    R8Snorm = 20 Float extended,
    Rgba32Sint = 21 Signed,
    Rgba16Sint = 22 Signed,
    Rgba8Sint = 23 Signed,
    R32Sint = 24 Signed,
    Rg32Sint = 25 Signed extended,
    Rg16Sint = 26 Signed extended,
    Rg8Sint = 27 Signed extended,
    R16Sint = 28 Signed extended,
    R8Sint = 29 Signed extended,
    Rgba32Uint = 30 Unsigned,
    Rgba16Uint = 31 Unsigned,
    Rgba8Uint = 32 Unsigned,
    R32Uint = 33 Unsigned,
    Rgb10A2Uint = 34 Unsigned extended,
    Rg32Uint = 35 Unsigned extended,
    Rg16Uint = 36 Unsigned extended,
    Rg8Uint = 37 Unsigned extended,
    R16Uint = 38 Unsigned extended,
    R8Uint = 39 Unsigned extended,
    R64Uint = 40 Unsigned,
}

impl ImageFormat {
    /// The number of components and the bits of each, if it is a SNORM format.
    pub const fn snorm(self) -> Option<(u32, u32)> {
        match self {
            Self::R8Snorm => Some((1, 8)),
            Self::Rg8Snorm => Some((2, 8)),
            Self::Rgba8Snorm => Some((4, 8)),
            Self::R16Snorm => Some((1, 16)),
            Self::Rg16Snorm => Some((2, 16)),
            Self::Rgba16Snorm => Some((4, 16)),
            _ => None,
        }
    }

    /// The format that has a number in SPIR-V.
    #[inline]
    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.get((number as usize).checked_sub(1)?).copied()
    }
}
