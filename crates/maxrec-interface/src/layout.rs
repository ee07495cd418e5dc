//! Where the known drivers keep things in constant memory.

use crate::{ConstantWord, DrawParameter, Stage};

/// The storage buffers of a stage.
const BUFFERS: u32 = 16;
/// Its textures, and the images whose handles follow theirs.
const TEXTURES: u32 = 32;
const IMAGES: u32 = 8;

data! {
    /// A driver's layout of constant memory, from which a [`Guest`](crate::Guest) can answer. Tracing needs none.
    ///
    /// ```
    /// use maxrec::{Layout, Stage};
    ///
    /// assert_eq!(Layout::Nvn.handle_slot(), 2);
    /// let pointer = Layout::Nvn.buffer_pointer(Stage::Compute, 0).unwrap();
    /// assert_eq!((pointer.slot, pointer.offset), (0, 0x310));
    /// ```
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Layout {
        /// That of NVIDIA's driver for games.
        Nvn,
        /// That of deko3d, for homebrew.
        Deko3d,
    }
}

struct Row {
    handle_slot: u8,
    first_uniform_slot: u8,
    draw_parameters: u32,
    /// For each stage, the offset of its first storage buffer's address.
    buffers: [u32; 6],
    /// For each stage, the offset of its first handle; and the bytes from one handle to the next.
    handles: ([u32; 6], u32),
}

impl Layout {
    const fn row(self) -> Row {
        match self {
            Self::Nvn => Row {
                handle_slot: 2,
                first_uniform_slot: 3,
                draw_parameters: 0x640,
                buffers: [0x110, 0x210, 0x310, 0x410, 0x510, 0x310],
                handles: ([0x20; 6], 8),
            },
            Self::Deko3d => Row {
                handle_slot: 0,
                first_uniform_slot: 2,
                draw_parameters: 0,
                buffers: [0x0b0, 0x250, 0x3f0, 0x590, 0x730, 0x140],
                handles: ([0x010, 0x1b0, 0x350, 0x4f0, 0x690, 0x0a0], 4),
            },
        }
    }

    /// The slot from which bound texture instructions read their handles.
    pub const fn handle_slot(self) -> u8 {
        self.row().handle_slot
    }

    /// The slot of the application's uniform buffer 0.
    pub const fn first_uniform_slot(self) -> u8 {
        self.row().first_uniform_slot
    }

    /// The draw parameter that a word holds.
    pub fn draw_parameter(self, word: ConstantWord) -> Option<DrawParameter> {
        let place = word.offset.checked_sub(self.row().draw_parameters).filter(|_| word.slot == 0)? as usize / 4;
        [DrawParameter::BaseVertex, DrawParameter::BaseInstance, DrawParameter::DrawIndex].get(place).copied()
    }

    /// Where the handle of a stage's texture is.
    pub fn texture_handle(self, stage: Stage, index: u32) -> Option<ConstantWord> {
        (index < TEXTURES).then(|| self.handle(stage, index))
    }

    /// Where the handle of a stage's storage image is.
    pub fn image_handle(self, stage: Stage, index: u32) -> Option<ConstantWord> {
        (index < IMAGES).then(|| self.handle(stage, TEXTURES + index))
    }

    fn handle(self, stage: Stage, index: u32) -> ConstantWord {
        let (first, stride) = self.row().handles;
        ConstantWord { slot: self.handle_slot(), offset: first[stage as usize] + stride * index }
    }

    /// Where the address of a stage's storage buffer is. Its size follows it.
    pub fn buffer_pointer(self, stage: Stage, index: u32) -> Option<ConstantWord> {
        (index < BUFFERS).then(|| ConstantWord { slot: 0, offset: self.row().buffers[stage as usize] + 16 * index })
    }
}
