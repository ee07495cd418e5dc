//! The formats of texels, pixels and vertex elements.

use half::f16;
use maxrec_interface::{ImageFormat, NumberType, VertexAttribute, VertexNumber};

use crate::stored::stored;

/// How one component is stored.
#[derive(Clone, Copy)]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

macro_rules! formats {
    ($($name:ident: $components:literal x $bits:literal $encoding:ident $(as $image:ident)?,)*) => {
        stored! {
            /// The format of a texel, a pixel or a vertex element.
            #[derive(Copy, Eq, Hash)]
            pub enum Format {
                $(#[doc = concat!($components, " x ", $bits, " bits, ", stringify!($encoding), ".")] $name,)*
            }
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The same format, as a module declares it for a storage image.
            pub const fn image_format(self) -> Option<ImageFormat> {
                match self {
                    $(Self::$name => [$(Some(ImageFormat::$image),)? None][0],)*
                }
            }

            const fn layout(self) -> (usize, usize, Encoding) {
                match self {
                    $(Self::$name => ($components, $bits, Encoding::$encoding),)*
                }
            }
        }
    };
}

formats! {
    R8Uint: 1 x 8 Uint as R8Uint,
    R16Uint: 1 x 16 Uint as R16Uint,
    Rgba8Unorm: 4 x 8 Unorm as Rgba8Unorm,
    Rgba8Snorm: 4 x 8 Snorm as Rgba8Snorm,
    Rgba8Uint: 4 x 8 Uint as Rgba8Uint,
    Rgba8Sint: 4 x 8 Sint as Rgba8Sint,
    Rgba16Float: 4 x 16 Float as Rgba16Float,
    R32Float: 1 x 32 Float as R32Float,
    R32Uint: 1 x 32 Uint as R32Uint,
    R32Sint: 1 x 32 Sint as R32Sint,
    Rg32Float: 2 x 32 Float as Rg32Float,
    Rg32Uint: 2 x 32 Uint as Rg32Uint,
    // Only atomics use it, and cases hold its texels as two words.
    R64Uint: 2 x 32 Uint as R64Uint,
    Rgba32Float: 4 x 32 Float as Rgba32Float,
    Rgba32Uint: 4 x 32 Uint as Rgba32Uint,
    Rgba32Sint: 4 x 32 Sint as Rgba32Sint,
    D32Float: 1 x 32 Float,
}

impl Format {
    /// The components of one element.
    pub const fn components(self) -> usize {
        self.layout().0
    }

    /// The size of one element.
    pub const fn bytes(self) -> usize {
        self.components() * self.layout().1 / 8
    }

    /// How a shader reads its components.
    pub const fn number(self) -> NumberType {
        match self.layout().2 {
            Encoding::Unorm | Encoding::Snorm | Encoding::Float => NumberType::Float,
            Encoding::Uint => NumberType::Unsigned,
            Encoding::Sint => NumberType::Signed,
        }
    }

    /// The same as a vertex attribute, whose integers are read as floats if it is `scaled`.
    pub(crate) fn as_attribute(self, location: u32, buffer: u32, scaled: bool) -> VertexAttribute {
        let (components, bits, encoding) = self.layout();
        let number = match (encoding, scaled) {
            (Encoding::Unorm, _) => VertexNumber::Unorm,
            (Encoding::Snorm, _) => VertexNumber::Snorm,
            (Encoding::Float, _) => VertexNumber::Float,
            (Encoding::Uint, false) => VertexNumber::Unsigned,
            (Encoding::Uint, true) => VertexNumber::UnsignedScaled,
            (Encoding::Sint, false) => VertexNumber::Signed,
            (Encoding::Sint, true) => VertexNumber::SignedScaled,
        };
        VertexAttribute::new(
            location,
            buffer,
            std::array::from_fn(|at| if at < components { bits as u8 } else { 0 }),
            number,
        )
    }

    /// The words that a tightly packed block of elements fills, the last perhaps in part.
    pub fn words(self, size: [u32; 3]) -> usize {
        size.iter().fold(self.bytes(), |bytes, &side| bytes.saturating_mul(side as usize)).div_ceil(4)
    }

    /// The value of each component in `words`.
    pub fn values(self, words: &[u32]) -> impl Iterator<Item = f64> {
        let (_, bits, encoding) = self.layout();
        let mask = u32::MAX >> (32 - bits);
        let fields = words.iter().flat_map(move |word| (0..32).step_by(bits).map(move |low| word >> low & mask));
        let signed = move |field: u32| f64::from((field << (32 - bits)).cast_signed() >> (32 - bits));
        fields.map(move |field| match encoding {
            Encoding::Unorm => f64::from(field) / f64::from(mask),
            Encoding::Uint => field.into(),
            Encoding::Sint => signed(field),
            Encoding::Snorm => (signed(field) / f64::from(mask >> 1)).max(-1.0),
            Encoding::Float if bits == 16 => f16::from_bits(field as u16).into(),
            Encoding::Float => f32::from_bits(field).into(),
        })
    }
}
