//! The buffers, textures and constants that the programs run with.

use std::fmt;

use fastrand::Rng;
use maxrec::{Stage, TextureKind};
use maxrec_cases::{Case, Constants, Format, Memory, Sampler, Texture};

use crate::random::program::{Buffer, OWN_BYTES, POINTERS, ROW_WORDS, THREADS};

/// A word of constant memory.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) slot: u8,
    pub(super) offset: u32,
}

impl Word {
    pub(super) fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// The operand of an LDC that adds a register.
    pub(super) fn indexed(self, register: u32) -> String {
        format!("c[{}][R{register}+{:#x}]", self.slot, self.offset)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "c[{}][{:#x}]", self.slot, self.offset)
    }
}

/// A buffer has two halves, and a thread owns some bytes of each.
pub(super) const HALF_BYTES: u32 = THREADS as u32 * OWN_BYTES;
/// The buffers that are only read, and then as many that are written. Within each group, any low word of an address
/// goes with any high word. Some cross a multiple of 4 GiB.
pub(super) const GROUP: u32 = 4;
const LOW_WORDS: [[u32; 2]; 2] = [[0xffff_fa00, 0x4000_0000], [0x7fff_fc00, 0x1000]];
const HIGH_WORDS: [u32; 2] = [2, 5];
/// The choices of texture, of sampler and of image.
pub(super) const CHOICES: u32 = 4;
const FIRST_IMAGE: u32 = 1 + CHOICES;
pub(super) const SAMPLER_SHIFT: u32 = 20;

/// Each buffer's address and size, 16 bytes apart.
pub(super) const DESCRIPTORS: Word = Word { slot: 0, offset: POINTERS + 32 };
/// The descriptor of a buffer that holds a copy of [`RAW_POINTERS`], and after it one of [`HANDLES`].
pub(super) const TABLE: Word = Word { slot: 0, offset: POINTERS + 16 };
pub(super) const HANDLES_IN_TABLE: u32 = 4 * GROUP * 8;
const TABLE_ADDRESS: u64 = 0x9_0000_0000;
/// A pointer to the start of each buffer, and then one to the middle of each, with no sizes.
pub(super) const RAW_POINTERS: Word = Word { slot: 3, offset: 0 };
/// Four numbers, each 0 or 1.
pub(super) const FLAGS: Word = Word { slot: 4, offset: 0 };
/// The whole handle of each texture, and then of each image.
pub(super) const HANDLES: Word = Word { slot: 2, offset: 0x20 };
/// The textures' handles with no sampler, and the samplers' with no texture.
pub(super) const TEXTURES: Word = Word { slot: 4, offset: 0x20 };
pub(super) const SAMPLERS: Word = Word { slot: 2, offset: 0x160 };
/// Arrays that end their slots, with their strides: two of textures, and one of images.
pub(super) const TEXTURE_ARRAYS: [(Word, u32); 2] =
    [(Word { slot: 5, offset: 0 }, 8), (Word { slot: 6, offset: 0x18 }, 48)];
pub(super) const IMAGE_ARRAY: (Word, u32) = (Word { slot: 7, offset: 0x10 }, 4);

pub(super) fn texture_index(choice: u32) -> u32 {
    1 + choice
}

fn address_words(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}

fn random_words(rng: &mut Rng, count: usize) -> Vec<u32> {
    (0..count).map(|_| rng.u32(..)).collect()
}

pub(super) fn draw(rng: &mut Rng) -> Case {
    let mut case = Case::compute(&[], [1; 3]);
    let address = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    let buffers = LOW_WORDS.iter().flatten().flat_map(|&low| HIGH_WORDS.map(|high| address(low, high)));
    let raw = [0, HALF_BYTES].map(|bias| buffers.clone().flat_map(move |start| address_words(start + u64::from(bias))));
    let raw: Vec<_> = raw.into_iter().flatten().collect();
    let textures = (0..CHOICES).map(|choice| texture_index(choice) | choice << SAMPLER_SHIFT);
    let handles: Vec<_> = textures.chain(FIRST_IMAGE..FIRST_IMAGE + CHOICES).collect();

    case.memory.push(Memory::new(Buffer::Rows.address(), random_words(rng, THREADS * ROW_WORDS)));
    case.memory.push(Memory::new(TABLE_ADDRESS, [&raw[..], &handles].concat()));
    case.memory.extend(buffers.map(|start| Memory::new(start, random_words(rng, HALF_BYTES as usize / 2))));
    let descriptor = |range: &Memory| [address_words(range.address), [4 * range.words.len() as u32, 0]].concat();
    let mut constants = vec![
        (Word { slot: 0, offset: POINTERS }, case.memory.iter().flat_map(descriptor).collect()),
        (RAW_POINTERS, raw),
        (FLAGS, (0..4).map(|_| rng.u32(0..2)).collect()),
        (TEXTURES, (0..CHOICES).map(texture_index).collect()),
        (SAMPLERS, (0..CHOICES).map(|choice| choice << SAMPLER_SHIFT).collect()),
    ];
    let (textures, images) = handles.split_at(CHOICES as usize);
    for ((first, stride), handles) in TEXTURE_ARRAYS.into_iter().chain([IMAGE_ARRAY]).zip([textures, textures, images])
    {
        constants.extend((0..).zip(handles).map(|(index, &handle)| (first.plus(index * stride), vec![handle])));
    }
    constants.push((HANDLES, handles));
    case.handle_buffer = HANDLES.slot;
    case.constants =
        constants.into_iter().map(|(at, words)| Constants::new(Stage::Compute, at.slot, at.offset, words)).collect();

    // Sometimes one texture among the integer ones holds floats.
    let floats = rng.u32(0..4 * CHOICES);
    for choice in 0..2 * CHOICES {
        let width = 2 + choice;
        let is_float = choice == floats && choice < CHOICES;
        let texel = |word: u32| if is_float { (word as f32).to_bits() } else { word };
        let texels: Vec<_> = random_words(rng, 2 * width as usize).into_iter().map(texel).collect();
        let format = if is_float { Format::R32Float } else { Format::R32Uint };
        case.textures.push(Texture::new(texture_index(choice), TextureKind::D2, format, [width, 2, 1], texels));
    }
    case.samplers.extend((0..CHOICES).map(Sampler::new));
    case
}
