//! Values that change from draw to draw, and the ways in which they can reach a module.

data! {
    /// How a value reaches a module.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub enum Supply {
        /// It is written into the module, so each value is another module.
        #[default]
        Baked,
        /// It is a specialization constant.
        Specialized,
        /// It is a push constant.
        Pushed,
        /// It is in a uniform buffer, which has the layout of [`Parameters::words`].
        Buffered,
    }

    /// A value, and how it reaches a module. Only one that is [baked](Supply::Baked) shapes the module.
    #[derive(Copy)]
    pub struct Setting<T> {
        /// The value.
        pub value: T,
        /// How it reaches a module.
        #[cfg_attr(feature = "serde", serde(default))]
        pub supply: Supply,
    }

    /// A value that a module needs from its caller.
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Supplied {
        /// Which value it is. [`Parameters::word`] gives its 32 bits.
        pub parameter: Parameter,
        /// How it reaches the module.
        pub supply: Supply,
        /// Its `SpecId`, or its offset in bytes within the push constants or the buffer.
        pub place: u32,
    }
}

/// A float that is compared by its bits, so that it can be part of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float(u32);

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self(value.to_bits())
    }
}

impl From<Float> for f32 {
    fn from(value: Float) -> Self {
        Self::from_bits(value.0)
    }
}

impl From<Float> for u32 {
    fn from(value: Float) -> Self {
        value.0
    }
}

/// JSON has no infinities and NaNs, so those are stored by their bits.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(untagged, expecting = "expected a number")]
enum StoredFloat {
    Number(f32),
    Bits { bits: u32 },
}

#[cfg(feature = "serde")]
impl serde::Serialize for Float {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match f32::from(*self) {
            _ if !to.is_human_readable() => self.0.serialize(to),
            number if number.is_finite() => StoredFloat::Number(number).serialize(to),
            _ => StoredFloat::Bits { bits: self.0 }.serialize(to),
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Float {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // A binary format need not say which of two forms follows.
        if !from.is_human_readable() {
            return u32::deserialize(from).map(Self);
        }
        Ok(match StoredFloat::deserialize(from)? {
            StoredFloat::Number(number) => number.into(),
            StoredFloat::Bits { bits } => Self(bits),
        })
    }
}

impl Supplied {
    /// A parameter at a place.
    #[doc(hidden)]
    pub const fn new(parameter: Parameter, supply: Supply, place: u32) -> Self {
        Self { parameter, supply, place }
    }
}

macro_rules! parameters {
    ($($(#[$doc:meta])* $variant:ident $field:ident: $ty:ident = $value:expr, $supply:ident;)*) => {
        data! {
            /// A value that changes from draw to draw.
            #[derive(Copy)]
            #[non_exhaustive]
            pub enum Parameter {
                $($(#[$doc])* $variant,)*
            }

            /// Each [`Parameter`], and how it reaches a module.
            #[derive(Copy)]
            #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
            #[non_exhaustive]
            pub struct Parameters {
                $($(#[$doc])* pub $field: Setting<$ty>,)*
            }
        }

        impl Parameter {
            /// Every parameter, in the order of its number.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($field: Setting { value: $value.into(), supply: Supply::$supply },)* }
            }
        }

        impl Parameters {
            /// The 32 bits of a parameter, with its supply.
            #[inline]
            pub fn word(&self, parameter: Parameter) -> Setting<u32> {
                match parameter {
                    $(Parameter::$variant => Setting { value: self.$field.value.into(), supply: self.$field.supply },)*
                }
            }

            /// Sets the 32 bits of a parameter, and its supply.
            pub fn set_word(&mut self, parameter: Parameter, Setting { value, supply }: Setting<u32>) {
                match parameter {
                    $(Parameter::$variant => self.$field = Setting { value: $ty::from_word(value), supply },)*
                }
            }
        }
    };
}

trait FromWord {
    fn from_word(word: u32) -> Self;
}

impl FromWord for u32 {
    fn from_word(word: u32) -> Self {
        word
    }
}

impl FromWord for Float {
    fn from_word(word: u32) -> Self {
        Self(word)
    }
}

parameters! {
    /// The draw's first vertex, on a host with no draw parameters.
    BaseVertex base_vertex: u32 = 0u32, Pushed;
    /// The draw's first instance, on a host with no draw parameters.
    BaseInstance base_instance: u32 = 0u32, Pushed;
    /// The draw's number within a multi-draw, on a host with no draw parameters.
    DrawIndex draw_index: u32 = 0u32, Pushed;
    /// What the alpha test compares with.
    AlphaReference alpha_reference: Float = 0f32, Baked;
    /// The fixed size of points.
    PointSize point_size: Float = 1f32, Baked;
    /// What `SR_Y_DIRECTION` reads: 1, or -1 when y is flipped.
    YDirection y_direction: Float = 1f32, Baked;
    /// The width of the viewport, in the guest's pixels.
    ViewportWidth viewport_width: Float = 1f32, Baked;
    /// The height of the viewport, in the guest's pixels.
    ViewportHeight viewport_height: Float = 1f32, Baked;
    /// The host's pixels to one of the guest's, in the targets that are drawn to.
    TargetScale target_scale: Float = 1f32, Baked;
    /// The host's texels to one of the guest's, in the textures and images that are scaled.
    TextureScale texture_scale: Float = 1f32, Baked;
    /// One bit for each of the reflection's first 32 textures that is scaled.
    ScaledTextures scaled_textures: u32 = 0u32, Pushed;
    /// One bit for each of the reflection's first 32 images that is scaled.
    ScaledImages scaled_images: u32 = 0u32, Pushed;
    /// With `scales_elements`: one bit for each element of the reflection's textures that is scaled, in their order.
    /// A texture that is no array has one element, and one of the bindless heap none. These are bits 0 to 31.
    ScaledTextureElements0 scaled_texture_elements0: u32 = 0u32, Pushed;
    /// Bits 32 to 63 of those.
    ScaledTextureElements1 scaled_texture_elements1: u32 = 0u32, Pushed;
    /// Bits 64 to 95 of those.
    ScaledTextureElements2 scaled_texture_elements2: u32 = 0u32, Pushed;
    /// Bits 96 to 127 of those.
    ScaledTextureElements3 scaled_texture_elements3: u32 = 0u32, Pushed;
    /// The same of the first 32 elements of images.
    ScaledImageElements scaled_image_elements: u32 = 0u32, Pushed;
}

impl Parameter {
    /// The words that have a bit for each element of the textures.
    pub const SCALED_TEXTURE_ELEMENTS: [Self; 4] = [
        Self::ScaledTextureElements0,
        Self::ScaledTextureElements1,
        Self::ScaledTextureElements2,
        Self::ScaledTextureElements3,
    ];
}

impl Parameters {
    /// The contents of the buffer for [`Supply::Buffered`]: each parameter in the order of its number.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// request.state.alpha_test = maxrec::Comparison::Greater;
    /// request.parameters.alpha_reference.supply = maxrec::Supply::Buffered;
    /// assert!(translator.translate(&request, &guest, &profile)?.reflection.parameter_buffer.is_some());
    ///
    /// // A new value needs no new module, only new contents for that buffer.
    /// request.parameters.alpha_reference.value = 0.5.into();
    /// assert!(request.parameters.words().any(|word| word == 0.5f32.to_bits()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn words(&self) -> impl Iterator<Item = u32> {
        Parameter::ALL.iter().map(|&parameter| self.word(parameter).value)
    }
}
