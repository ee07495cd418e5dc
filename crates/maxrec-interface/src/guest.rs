//! The questions that a translation asks about the guest.

use crate::{ConstantWord, Handle, ImageFormat, NumberType, TextureKind};

/// The guest, as a translation sees it. Only the code is needed: every other answer may be left unknown.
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
}

data! {
    /// What a translation needs to know of a texture.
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
    }

    /// A [`Guest`] for callers who have everything at hand. What it does not hold is unknown.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Snapshot {
        /// The code region, from address 0.
        pub code: Vec<u8>,
        /// Runs of constant memory, each with the place of its first word.
        pub constants: Vec<(ConstantWord, Vec<u32>)>,
        /// The answer to [`Guest::handle_slot`].
        pub handle_slot: Option<u8>,
        /// The answer to [`Guest::bound_slots`].
        pub bound_slots: Option<u32>,
        /// The answers to [`Guest::texture`].
        pub textures: Vec<(Handle, TextureInfo)>,
        /// The answers to [`Guest::handle_count`].
        pub handle_counts: Vec<(ConstantWord, u32)>,
    }
}

impl TextureInfo {
    /// A texture with one sample.
    pub const fn new(kind: TextureKind, number: NumberType) -> Self {
        Self { kind, number, multisample: false, format: None }
    }
}

impl Snapshot {
    /// A guest of which only the code is known.
    pub fn new(code: impl Into<Vec<u8>>) -> Self {
        Self { code: code.into(), ..Self::default() }
    }
}

impl Guest for Snapshot {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        let rest = self.code.get(address as usize..).unwrap_or_default();
        let length = rest.len().min(buffer.len());
        buffer[..length].copy_from_slice(&rest[..length]);
        length
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        let mut runs = self.constants.iter().filter(|(first, _)| first.slot == word.slot);
        runs.find_map(|(first, words)| words.get(word.offset.checked_sub(first.offset)? as usize / 4).copied())
    }

    fn handle_slot(&self) -> Option<u8> {
        self.handle_slot
    }

    fn bound_slots(&self) -> Option<u32> {
        self.bound_slots
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.textures.iter().find(|(known, _)| known == handle).map(|&(_, info)| info)
    }

    fn handle_count(&self, first: ConstantWord, _stride: u32) -> Option<u32> {
        self.handle_counts.iter().find(|&&(known, _)| known == first).map(|&(_, count)| count)
    }
}
