//! The buffers through which pointers and handles that cannot be traced are looked up.

use crate::TextureInfo;

/// The contents of the buffer that leads from the guest's 40-bit addresses to the host's device addresses.
///
/// The first 2 ^ 14 words are indexed by an address's top 14 bits. Each is 0, or the index of the word at which a leaf
/// starts. A leaf has a pair of words for each value of the next 14 bits: 0, or the device address of that 4 KiB page.
/// Reads of a page that is not mapped give 0, and writes to it do nothing.
///
/// ```
/// let mut pages = maxrec::PageTable::new();
/// pages.map(0x1_0000_0000, 0x7f00_0000_0000); // The guest's address, and what vkGetBufferDeviceAddress gave.
/// let upload: &[u32] = pages.words();
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageTable(Vec<u32>);

impl PageTable {
    /// The bits of an address that lie within a page.
    pub const PAGE_BITS: u32 = 12;
    /// The bits of an address that each of the two levels takes.
    pub const LEVEL_BITS: u32 = 14;

    /// A table in which nothing is mapped.
    pub fn new() -> Self {
        Self(vec![0; 1 << Self::LEVEL_BITS])
    }

    /// Maps the page that holds `address` to memory whose device address is a multiple of 16. With 0, unmaps it.
    ///
    /// Only the low 40 bits of `address` count, here as in a module.
    pub fn map(&mut self, address: u64, device_address: u64) {
        let level = |above: u32| (address >> (Self::PAGE_BITS + above)) as usize % (1 << Self::LEVEL_BITS);
        let top = level(Self::LEVEL_BITS);
        if self.0[top] == 0 {
            self.0[top] = self.0.len() as u32;
            self.0.resize(self.0.len() + (2 << Self::LEVEL_BITS), 0);
        }
        let entry = self.0[top] as usize + 2 * level(0);
        self.0[entry..entry + 2].copy_from_slice(&[device_address as u32, (device_address >> 32) as u32]);
    }

    /// What the buffer must hold.
    pub fn words(&self) -> &[u32] {
        &self.0
    }
}

impl Default for PageTable {
    fn default() -> Self {
        Self::new()
    }
}

/// A word of the descriptor table, which leads from a handle's texture to its slot in the bindless heap.
///
/// ```
/// use maxrec::{DirectoryEntry, TextureInfo};
///
/// // Entry 7 of the guest's texture pool is bound at slot 40 of the heap, at a raised resolution.
/// let mut table = [0u32; 16];
/// table[7] = DirectoryEntry::new(40, TextureInfo::default()).scaled(true).0;
/// ```
#[doc(alias = "descriptor table")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DirectoryEntry(pub u32);

impl DirectoryEntry {
    /// The lowest bit and the width of the texture's slot in the bindless heap.
    pub const SLOT: (u32, u32) = (0, 20);
    /// The same of its [`NumberType`](crate::NumberType), counted from 0.
    pub const NUMBER: (u32, u32) = (20, 2);
    /// The same of its [`TextureKind`](crate::TextureKind), counted from 0.
    pub const KIND: (u32, u32) = (22, 3);
    /// The bit that says that it has several samples.
    pub const MULTISAMPLE: (u32, u32) = (25, 1);
    /// The bit that says that it is a rectangle.
    pub const RECTANGLE: (u32, u32) = (26, 1);
    /// The bit that says that its resolution is scaled.
    pub const SCALED: (u32, u32) = (27, 1);

    /// The same entry, for a texture whose resolution is scaled or not.
    #[must_use]
    pub fn scaled(self, is_scaled: bool) -> Self {
        Self(self.0 & !(1 << Self::SCALED.0) | u32::from(is_scaled) << Self::SCALED.0)
    }

    /// The entry of a texture that is bound at a slot of each array of the heap that suits it.
    ///
    /// Only as many bits of `slot` count as [`Self::SLOT`] has, which are those of a handle's texture.
    pub fn new(slot: u32, info: TextureInfo) -> Self {
        let fields = [
            (Self::SLOT, slot),
            (Self::NUMBER, info.number as u32),
            (Self::KIND, info.kind as u32),
            (Self::MULTISAMPLE, info.multisample.into()),
            (Self::RECTANGLE, info.rectangle.into()),
        ];
        Self(fields.into_iter().fold(0, |word, ((low, width), value)| word | (value % (1 << width)) << low))
    }
}
