//! The questions that a translation asks about the guest.

use crate::{Attributes, ConstantWord, Handle, ImageFormat, NumberType, Stage, TextureKind};

/// The guest, as a translation sees it. Only the code is needed: every other answer may be left unknown.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// use maxrec::Guest;
///
/// struct Shader<'a> {
///     code: &'a [u8],
/// }
///
/// impl Guest for Shader<'_> {
///     fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
///         let mut rest = self.code.get(address as usize..).unwrap_or_default();
///         std::io::Read::read(&mut rest, buffer).unwrap_or(0)
///     }
///
///     fn handle_slot(&self) -> Option<u8> {
///         Some(2)
///     }
/// }
///
/// let translation = translator.translate(&request, &Shader { code: &listing.code }, &profile)?;
/// translation.reflection.textures[0].handle.evaluate(|word| {
///     assert_eq!(word.slot, 2);
///     0
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Guest {
    /// Copies the code region from `address` on into `buffer`, and returns how many bytes there were.
    ///
    /// Nothing states a program's length, so code is asked for piece by piece as control flow reaches it. A piece
    /// may reach past the program's end.
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize;

    /// A word of constant memory that shapes the translation, such as an entry of a jump table.
    fn constant(&self, word: ConstantWord) -> Option<u32> {
        let _ = word;
        None
    }

    /// The slot from which bound texture instructions read their handles: 2 under NVN, 0 under deko3d. If unknown, 0.
    fn handle_slot(&self) -> Option<u8> {
        None
    }

    /// The slots that hold a buffer, one bit each, for a program that computes the slot. If unknown, all of them.
    fn bound_slots(&self) -> Option<u32> {
        None
    }

    /// The texture that a handle names now. If unknown, it holds floats and has the kind that the instruction states.
    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        let _ = handle;
        None
    }

    /// The length of the array of handles or pointers that starts at `first`, with `stride` bytes to each. If unknown,
    /// there are 32 handles or 16 pointers.
    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        let _ = (first, stride);
        None
    }

    /// Whether a word that a vertex program reads from slot 0 is to come from the host's built-in instead, as after an
    /// indirect draw. [`Layout::draw_parameter`](crate::Layout::draw_parameter) knows the places.
    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        let _ = word;
        None
    }

    /// Whether the address at `pointer` is no multiple of `alignment`, so that the host cannot bind it as it is.
    fn is_misaligned(&self, pointer: ConstantWord, alignment: u32) -> bool {
        let _ = (pointer, alignment);
        false
    }

    /// The attributes that a passthrough geometry program passes on: those whose bit is clear in the hardware's mask.
    /// If unknown, all of `previous_outputs`, or without those what the header, the state and the next stage call for.
    fn passed_through(&self) -> Option<Attributes> {
        None
    }

    /// Where the driver keeps the address of a stage's storage buffer `index`, or `None` past the last. A host without
    /// device addresses searches these for a pointer that cannot be traced. If unknown, it searches the traced ones.
    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        let _ = (stage, index);
        None
    }

    /// The bindless heap, for handles that cannot be traced. If unknown, they are [`PoolSizes::USUAL`].
    fn pool_sizes(&self) -> Option<PoolSizes> {
        None
    }

    /// The form in which a translation asks for [`texture`](Self::texture), so that a record holds only the facts that
    /// mattered. There is no need to implement it.
    #[doc(hidden)]
    #[inline]
    fn texture_facts(&self, handle: &Handle, facts: TextureFacts) -> Option<TextureInfo> {
        let info = self.texture(handle);
        (info.is_some() || !facts.contains(TextureFacts::KNOWN))
            .then(|| TextureInfo::default().with(facts, info.unwrap_or_default()))
    }
}

data! {
    /// What a translation needs to know of a texture.
    ///
    /// ```
    /// use maxrec::{NumberType, TextureInfo, TextureKind};
    ///
    /// let mut info = TextureInfo::new(TextureKind::D2, NumberType::Unsigned);
    /// info.multisample = true;
    /// ```
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct TextureInfo {
        /// Its view type.
        pub kind: TextureKind,
        /// The type of its components.
        pub number: NumberType,
        /// It has several samples.
        pub multisample: bool,
        /// Its format, which a host may need to know of a storage image.
        pub format: Option<ImageFormat>,
        /// Its coordinates are texels, and not fractions of its size.
        pub rectangle: bool,
    }

    /// The lengths of the arrays of the bindless heap.
    #[doc(alias = "bindless heap")]
    #[derive(Copy)]
    pub struct PoolSizes {
        /// The slots for textures and images, which the descriptor table leads to.
        pub textures: u32,
        /// The samplers.
        pub samplers: u32,
    }

    /// A value that a driver keeps in constant memory, and that the host has as a built-in.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum DrawParameter {
        /// The draw's first vertex.
        BaseVertex,
        /// The draw's first instance.
        BaseInstance,
        /// The draw's number within a multi-draw.
        DrawIndex,
    }
}

bitflags::bitflags! {
    /// The parts of a [`TextureInfo`] that a translation asks for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct TextureFacts: u8 {
        /// Whether the guest knows the texture at all.
        const KNOWN = 1 << 0;
        /// Its kind, and whether it has several samples.
        const SHAPE = 1 << 1;
        /// Whether it is a buffer.
        const BUFFER = 1 << 2;
        /// The type of its components.
        const NUMBER = 1 << 3;
        /// Its format.
        const FORMAT = 1 << 4;
        /// Whether it is a rectangle.
        const RECTANGLE = 1 << 5;
        /// Whether it has one dimension, and is no buffer.
        const ROW = 1 << 6;
    }
}

impl PoolSizes {
    /// What is assumed of a guest that does not know.
    pub const USUAL: Self = Self { textures: 4096, samplers: 2048 };
}

impl TextureInfo {
    /// A texture with one sample.
    pub const fn new(kind: TextureKind, number: NumberType) -> Self {
        Self { kind, number, multisample: false, format: None, rectangle: false }
    }

    /// The same, with some facts taken from another.
    #[inline]
    pub(crate) fn with(self, facts: TextureFacts, other: Self) -> Self {
        let source = |fact| if facts.contains(fact) { other } else { self };
        let is_buffer = source(TextureFacts::BUFFER).kind == TextureKind::Buffer;
        Self {
            kind: match (source(TextureFacts::ROW).kind, source(TextureFacts::SHAPE).kind) {
                _ if is_buffer => TextureKind::Buffer,
                (row @ (TextureKind::D1 | TextureKind::D1Array), _) if !facts.contains(TextureFacts::SHAPE) => row,
                (_, kind) => kind,
            },
            number: source(TextureFacts::NUMBER).number,
            multisample: source(TextureFacts::SHAPE).multisample,
            format: source(TextureFacts::FORMAT).format,
            rectangle: source(TextureFacts::RECTANGLE).rectangle,
        }
    }
}
