//! A guest whose answers are all at hand.

use crate::{Attributes, ConstantWord, DrawParameter, Guest, Handle, Layout, PoolSizes, Stage, TextureInfo};

data! {
    /// A [`Guest`] for callers who have everything at hand. What it does not hold is unknown.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let mut guest = maxrec::Snapshot::new(listing.code);
    /// guest.layout = Some(maxrec::Layout::Nvn);
    /// let translation = translator.translate(&request, &guest, &profile)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Snapshot {
        /// The code region, from address 0.
        #[cfg_attr(feature = "serde", serde(with = "crate::bytes"))]
        pub code: Vec<u8>,
        /// Runs of constant memory, each with the place of its first word.
        pub constants: Vec<(ConstantWord, Vec<u32>)>,
        /// The driver's layout. It gives the slot of handles, and the places of buffers and of draw parameters.
        pub layout: Option<Layout>,
        /// The layout's draw parameters come from the host's built-ins.
        pub indirect: bool,
        /// Further answers to [`Guest::draw_parameter`], which go before the layout's.
        pub draw_parameters: Vec<(ConstantWord, DrawParameter)>,
        /// The answer to [`Guest::handle_slot`], if it is not the layout's.
        pub handle_slot: Option<u8>,
        /// The answer to [`Guest::bound_slots`].
        pub bound_slots: Option<u32>,
        /// The answers to [`Guest::texture`].
        pub textures: Vec<(Handle, TextureInfo)>,
        /// The answers to [`Guest::handle_count`].
        pub handle_counts: Vec<(ConstantWord, u32)>,
        /// The pointers that the host cannot bind as they are.
        pub misaligned: Vec<ConstantWord>,
        /// The answer to [`Guest::passed_through`].
        pub passed_through: Option<Attributes>,
        /// The answer to [`Guest::pool_sizes`].
        pub pool_sizes: Option<PoolSizes>,
    }
}

impl Snapshot {
    /// A guest of which only the code is known.
    pub fn new(code: impl Into<Vec<u8>>) -> Self {
        Self { code: code.into(), ..Self::default() }
    }
}

/// Copies as much as there is and as fits, from an offset on.
#[inline]
pub(crate) fn copy_from(code: &[u8], offset: u32, buffer: &mut [u8]) -> usize {
    let rest = code.get(offset as usize..).unwrap_or_default();
    let length = rest.len().min(buffer.len());
    buffer[..length].copy_from_slice(&rest[..length]);
    length
}

impl Guest for Snapshot {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        copy_from(&self.code, address, buffer)
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        let mut runs = self.constants.iter().filter(|(first, _)| first.slot == word.slot);
        runs.find_map(|(first, words)| words.get(word.offset.checked_sub(first.offset)? as usize / 4).copied())
    }

    fn handle_slot(&self) -> Option<u8> {
        self.handle_slot.or(self.layout.map(Layout::handle_slot))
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

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        let listed = self.draw_parameters.iter().find(|&&(known, _)| known == word).map(|&(_, parameter)| parameter);
        listed.or_else(|| self.layout.filter(|_| self.indirect)?.draw_parameter(word))
    }

    fn is_misaligned(&self, pointer: ConstantWord, _alignment: u32) -> bool {
        self.misaligned.contains(&pointer)
    }

    fn passed_through(&self) -> Option<Attributes> {
        self.passed_through
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        self.layout?.buffer_pointer(stage, index)
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        self.pool_sizes
    }
}
