//! The buffers, textures and images that a module binds, and where the guest keeps each.

use crate::{ImageFormat, NumberType, Views};

/// The number of constant buffer slots.
pub const CONSTANT_SLOTS: u8 = 18;
/// The size of a full constant buffer.
pub const CONSTANT_BUFFER_BYTES: u32 = 0x1_0000;

data! {
    /// A place in a pipeline layout.
    #[derive(Copy, Default)]
    pub struct Binding {
        /// The descriptor set.
        pub set: u32,
        /// The binding within it.
        pub binding: u32,
    }

    /// The place of a word in constant memory.
    #[derive(Copy, Default, PartialOrd, Ord)]
    pub struct ConstantWord {
        /// The constant buffer's slot.
        pub slot: u8,
        /// The word's offset in bytes.
        pub offset: u32,
    }

    /// One term of a [`Handle`]: `(word & mask) << shift`.
    #[derive(Copy)]
    pub struct HandlePart {
        /// Where the word is.
        pub word: ConstantWord,
        /// The bits that are kept.
        pub mask: u32,
        /// How far they move left.
        pub shift: u8,
    }

    /// How to compute a handle from constant memory: the OR of the parts and the literal.
    ///
    /// A handle has the texture's index in bits 0 to 19 and the sampler's in bits 20 to 31.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Handle {
        /// The words that go into it.
        #[cfg_attr(feature = "serde", serde(with = "crate::padded"))]
        pub parts: [Option<HandlePart>; 2],
        /// The bits that the code supplies.
        pub literal: u32,
    }

    /// An array of descriptors. Element `n` has the handle whose first part lies `n * stride` bytes further on.
    ///
    /// The program need not use every element, even of an array of one. Bind a dummy for a handle that does not suit.
    #[derive(Copy)]
    pub struct HandleArray {
        /// The number of descriptors.
        pub count: u32,
        /// Bytes from one handle to the next.
        pub stride: u32,
    }

    /// The view type of a texture or an image.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub enum TextureKind {
        /// One dimension.
        #[cfg_attr(feature = "serde", serde(rename = "1d"))]
        D1,
        /// Layers of one dimension.
        #[cfg_attr(feature = "serde", serde(rename = "1d_array"))]
        D1Array,
        /// Two dimensions.
        #[default]
        #[cfg_attr(feature = "serde", serde(rename = "2d"))]
        D2,
        /// Layers of two dimensions.
        #[cfg_attr(feature = "serde", serde(rename = "2d_array"))]
        D2Array,
        /// Three dimensions.
        #[cfg_attr(feature = "serde", serde(rename = "3d"))]
        D3,
        /// Six faces.
        Cube,
        /// Layers of six faces.
        CubeArray,
        /// A texel buffer.
        Buffer,
    }

    /// What a renderer that raises the resolution may do with a texture or an image.
    #[derive(Copy, Default, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Scaling {
        /// The module does not depend on its size, so it may have any scale.
        #[default]
        Free,
        /// The module counts its texels. If it is scaled, set `scales_resolution` and its bit among the parameters.
        NeedsScale,
        /// The module counts its texels, and cannot make up for a scale. Bind it at the guest's size.
        Unscalable,
    }

    /// A uniform buffer that holds one slot of constant memory.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct ConstantBuffer {
        /// Where to bind it.
        pub binding: Binding,
        /// The guest's slot.
        pub slot: u8,
        /// The size that the module declares: a multiple of 16, and all of the slot if it is indexed.
        pub bytes: u32,
        /// The module reads it at computed offsets.
        pub indexed: bool,
    }

    /// A storage buffer that holds global memory from a guest address on.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct StorageBuffer {
        /// Where to bind it.
        pub binding: Binding,
        /// Where constant memory holds the 64-bit address of its first byte. Drivers often put a 32-bit size after it.
        pub pointer: ConstantWord,
        /// Bind from that address rounded down to a multiple of this: 1, unless the guest said that it is misaligned.
        pub alignment: u32,
        /// What the module does to it.
        pub access: Access,
        /// The types through which the module reaches it.
        pub views: Views,
        /// It is no memory of the guest and has no pointer, but is the buffer that a pass has asked for by this number.
        /// The numbers from 2 ^ 31 up are those of emulation, which `maxrec-pipeline` binds.
        pub own: Option<u32>,
    }

    /// A combined image sampler, a sampled image if it is `separate`, or for [`TextureKind::Buffer`] a uniform texel
    /// buffer.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Texture {
        /// Where to bind it.
        pub binding: Binding,
        /// Where to bind its sampler, if that is apart and the module uses one.
        pub sampler: Option<Binding>,
        /// The module filters or gathers, so the sampler matters.
        pub sampled: bool,
        /// The binding holds the image alone.
        pub separate: bool,
        /// Which texture and sampler it is.
        pub handle: Handle,
        /// Its length and stride, if it is an array of descriptors.
        pub array: Option<HandleArray>,
        /// Its view type.
        pub kind: TextureKind,
        /// The type of its components.
        pub number: NumberType,
        /// It is sampled with a depth comparison.
        pub compare: bool,
        /// It has several samples.
        pub multisample: bool,
        /// The module turns texels into fractions of its size, so its sampler takes normalized coordinates. In the
        /// bindless heap, it does so for the rectangles.
        #[doc(alias = "unnormalizedCoordinates")]
        pub rectangle: bool,
        /// It is a buffer of this SNORM format, which the host lacks. Bind a view of signed integers of the same size.
        pub snorm: Option<ImageFormat>,
        /// It has no handle: its array is the bindless heap, by the descriptor table's slots, as is that of its samplers.
        #[doc(alias = "bindless")]
        pub pooled: bool,
        /// Whether it may have a higher resolution than the guest's.
        pub scaling: Scaling,
    }

    /// A storage image, or for [`TextureKind::Buffer`] a storage texel buffer.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Image {
        /// Where to bind it.
        pub binding: Binding,
        /// Which texture it is.
        pub handle: Handle,
        /// Its length and stride, if it is an array of descriptors.
        pub array: Option<HandleArray>,
        /// Its view type.
        pub kind: TextureKind,
        /// The type of its components.
        pub number: NumberType,
        /// The format that the view must have, which may reinterpret the texture. With `None`, it has the texture's.
        pub format: Option<ImageFormat>,
        /// What the module does to it.
        pub access: Access,
        /// It has no handle: its array is the bindless heap, by the descriptor table's slots.
        #[doc(alias = "bindless")]
        pub pooled: bool,
        /// Whether it may have a higher resolution than the guest's.
        pub scaling: Scaling,
    }
}

bitflags::bitflags! {
    /// What a module does to a buffer or an image.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Access: u32 {
        /// It reads.
        const READ = 1 << 0;
        /// It writes.
        const WRITE = 1 << 1;
        /// It uses atomics, which also read and write.
        const ATOMIC = 1 << 2;
        /// It must see other invocations' writes, or they must see its own.
        const COHERENT = 1 << 3;
    }
}

impl Handle {
    /// The low bits of a handle, which are the index of its texture.
    pub const TEXTURE_BITS: u32 = 20;

    /// The handle that is one whole word.
    pub const fn word(word: ConstantWord) -> Self {
        Self { parts: [Some(HandlePart { word, mask: u32::MAX, shift: 0 }), None], literal: 0 }
    }

    /// The handle of element `index` of an array that starts with this one.
    ///
    /// ```
    /// use maxrec::{ConstantWord, Handle};
    ///
    /// let first = Handle::word(ConstantWord { slot: 2, offset: 0x20 });
    /// assert_eq!(first.element(3, 8), Handle::word(ConstantWord { slot: 2, offset: 0x38 }));
    /// ```
    pub fn element(mut self, index: u32, stride: u32) -> Self {
        if let Some(part) = &mut self.parts[0] {
            part.word.offset = part.word.offset.wrapping_add(index.wrapping_mul(stride));
        }
        self
    }

    /// Computes the handle from the words that `read` gives.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let reflection = translator.translate(&request, &guest, &profile)?.reflection;
    /// // The guest's constant buffer holds texture 7 and sampler 2 at the place that the program reads.
    /// let handle = reflection.textures[0].handle.evaluate(|word| if word.offset == 0x20 { 2 << 20 | 7 } else { 0 });
    /// assert_eq!((handle & 0xfffff, handle >> 20), (7, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&self, mut read: impl FnMut(ConstantWord) -> u32) -> u32 {
        let terms =
            self.parts.iter().flatten().map(|part| (read(part.word) & part.mask).unbounded_shl(part.shift.into()));
        terms.fold(self.literal, |handle, term| handle | term)
    }
}

impl TextureKind {
    /// Every kind, in the order of its number.
    pub const ALL: &[Self] =
        &[Self::D1, Self::D1Array, Self::D2, Self::D2Array, Self::D3, Self::Cube, Self::CubeArray, Self::Buffer];

    /// The number of coordinates, without the layer.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D2 | Self::D2Array => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// The components of a coordinate, with the layer.
    #[doc(hidden)]
    pub const fn coordinates(self) -> usize {
        self.dimensions() + self.is_array() as usize
    }

    /// The components of its size, with the layers. A cube has that of a face.
    #[doc(hidden)]
    pub const fn size_components(self) -> usize {
        self.coordinates() - self.is_cube() as usize
    }

    /// Whether it has layers.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray)
    }

    /// Whether a module can make up for a scale of its resolution.
    pub const fn is_scalable(self) -> bool {
        matches!(self, Self::D2 | Self::D2Array)
    }

    /// Whether it has faces.
    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}
