//! The guest that registers and memory make.

use maxrec_interface::{
    Attributes, CONSTANT_BUFFER_BYTES, ConstantWord, DrawParameter, Guest, Handle, Layout, PoolSizes, Stage,
    TextureInfo,
};

use crate::constants::Slots;
use crate::memory::words;
use crate::{BufferRange, GpuMemory, SamplerDescriptor, TextureHeader};

/// A pool of texture headers or of samplers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub(crate) address: u64,
    pub(crate) last: u32,
}

/// What the emulator knows beside the registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hints {
    pub(crate) layout: Option<Layout>,
    pub(crate) is_indirect: bool,
    pub(crate) pool_sizes: Option<PoolSizes>,
}

/// What one stage sees of the guest. It answers a translation's questions, and says what to bind.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// registers[method::HEADER_POOL as usize / 4 + 2] = 7; // The pool's last index.
/// let programs = Engine::new(&registers, &memory).draw(&constants)?;
/// let (_, guest) = &programs[0];
///
/// assert_eq!(guest.constant_buffer(3), None);
/// assert!(guest.texture_header(7).is_some() && guest.sampler(7).is_some());
/// assert!(guest.texture_header(8).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct StageGuest<M> {
    pub(crate) memory: M,
    pub(crate) program_region: u64,
    pub(crate) slots: Slots,
    pub(crate) handle_slot: u8,
    pub(crate) headers: Pool,
    pub(crate) samplers: Pool,
    pub(crate) linked_samplers: bool,
    pub(crate) passed_through: Attributes,
    pub(crate) hints: Hints,
}

impl<M: GpuMemory> StageGuest<M> {
    /// The constant buffer in a slot, if one is bound.
    pub fn constant_buffer(&self, slot: u8) -> Option<BufferRange> {
        self.slots.get(usize::from(slot)).copied().filter(|range| range.bytes > 0)
    }

    /// The texture that the value of a handle names, if the pool holds it.
    pub fn texture_header(&self, handle: u32) -> Option<TextureHeader> {
        self.entry(self.headers, handle % (1 << Handle::TEXTURE_BITS)).map(TextureHeader::new)
    }

    /// The sampler that the value of a handle names, if the pool holds it.
    pub fn sampler(&self, handle: u32) -> Option<SamplerDescriptor> {
        // With linked samplers, the hardware does not look at the pool's last index.
        let (pool, index) = match self.linked_samplers {
            true => (Pool { last: self.headers.last, ..self.samplers }, handle % (1 << Handle::TEXTURE_BITS)),
            false => (self.samplers, handle >> Handle::TEXTURE_BITS),
        };
        self.entry(pool, index).map(SamplerDescriptor::new)
    }

    fn entry(&self, pool: Pool, index: u32) -> Option<[u32; 8]> {
        (index <= pool.last).then(|| words(&self.memory, pool.address + 32 * u64::from(index)))?
    }

    fn word(&self, word: ConstantWord) -> u32 {
        self.constant(word).unwrap_or(0)
    }
}

impl<M: GpuMemory> Guest for StageGuest<M> {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.memory.read(self.program_region + u64::from(address), buffer)
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        let range = self.constant_buffer(word.slot).filter(|range| word.offset < range.bytes)?;
        words(&self.memory, range.address.checked_add(word.offset.into())?).map(|[word]| word)
    }

    fn handle_slot(&self) -> Option<u8> {
        Some(self.handle_slot)
    }

    fn bound_slots(&self) -> Option<u32> {
        Some(self.slots.iter().rfold(0, |slots, range| slots << 1 | u32::from(range.bytes > 0)))
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        let handle = handle.evaluate(|word| self.word(word));
        let mut info = self.texture_header(handle)?.info;
        info.rectangle |= info.kind.is_scalable() && self.sampler(handle).is_some_and(|sampler| sampler.unnormalized);
        Some(info)
    }

    /// An array reaches to the end of its buffer, but for the driver's own, which holds other things too.
    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        let range = self.constant_buffer(first.slot).filter(|_| first.slot != 0)?;
        Some(range.bytes.min(CONSTANT_BUFFER_BYTES).checked_sub(first.offset.checked_add(4)?)?.checked_div(stride)? + 1)
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        self.hints.layout.filter(|_| self.hints.is_indirect)?.draw_parameter(word)
    }

    fn is_misaligned(&self, pointer: ConstantWord, alignment: u32) -> bool {
        !self.word(pointer).is_multiple_of(alignment)
    }

    fn passed_through(&self) -> Option<Attributes> {
        Some(self.passed_through)
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        self.hints.layout?.buffer_pointer(stage, index)
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        self.hints.pool_sizes
    }
}
