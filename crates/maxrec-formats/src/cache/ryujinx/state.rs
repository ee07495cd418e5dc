//! The state and the answers in one record.

use std::array;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use maxrec_engine::{DrawState, TextureHeader, comparison, feedback};
use maxrec_interface::{
    AttributeType, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, Comparison, ConstantWord, Guest, Handle, Launch, Layout,
    NumberType, PoolSizes, Stage, TextureInfo, TextureKind,
};
use maxrec_isa::{Opcode, ops};

use crate::bytes::{word_at, words_at};
use crate::cache::fields::{Fields, RecordError};
use crate::cache::{OUTSIDE_CONSTANTS, draw, handles};
use crate::{Program, code, note};

/// The flags that say which lists a record has.
const HAS_FEEDBACK: u32 = 1 << 3;
const HAS_BUFFER_ARRAYS: u32 = 1 << 4;
const HAS_POOL_ARRAYS: u32 = 1 << 5;
/// The lengths of arrays count handles of this size.
const HANDLE_BYTES: u32 = 8;
/// The handles of a stage whose masks are looked for, each in all its code.
const MOST_MASKED: usize = 64;
/// Drivers keep their pointers within this much of slot 0.
const DRIVER_DATA_BYTES: u32 = 0x1000;
/// The driver that is assumed, since the slot of handles is not stored.
const DRIVER: Layout = Layout::Nvn;

/// The offsets in the state of a graphics pipeline.
mod graphics {
    pub(super) const EARLY_TESTS: usize = 0;
    pub(super) const TOPOLOGY: usize = 4;
    pub(super) const TESSELLATION: usize = 8;
    pub(super) const ALPHA_TO_COVERAGE: usize = 12;
    pub(super) const DITHER: usize = 13;
    pub(super) const NO_VIEWPORT_TRANSFORM: usize = 14;
    pub(super) const DEPTH_MINUS_ONE_TO_ONE: usize = 15;
    pub(super) const PROGRAM_POINT_SIZE: usize = 16;
    pub(super) const POINT_SIZE: usize = 20;
    pub(super) const ALPHA_TEST: usize = 24;
    pub(super) const ALPHA_FUNCTION: usize = 28;
    pub(super) const ALPHA_REFERENCE: usize = 32;
    pub(super) const ATTRIBUTE_TYPES: usize = 36;
    pub(super) const INDIRECT: usize = 68;
    pub(super) const MISALIGNED: usize = 69;
    pub(super) const TARGET_TYPES: usize = 70;
    pub(super) const DUAL_SOURCE: usize = 78;
    pub(super) const FLIPS_Y: usize = 79;
    pub(super) const BYTES: usize = 80;
}

/// Stages are numbered as [`Stage`] is, but compute is 0.
#[derive(Default)]
pub(super) struct State {
    launch: Launch,
    draw: Option<DrawState>,
    is_indirect: bool,
    is_misaligned: bool,
    bound_slots: [Option<u32>; 8],
    textures: Vec<(Key, TextureInfo)>,
    /// How many handles lie from a key's word to the end of its buffer.
    array_lengths: Vec<(Key, u32)>,
    pool_sizes: Option<PoolSizes>,
}

/// Where a stage finds a handle.
#[derive(Clone, Copy)]
struct Key {
    stage: u32,
    texture: ConstantWord,
    sampler: ConstantWord,
    recipe: u32,
}

/// A struct after its tag and its size. Older versions wrote fewer fields, which read as zeros.
fn tagged<const N: usize>(source: &mut dyn Read, tag: &[u8; 4]) -> Result<[u8; N], RecordError> {
    if source.array()? != *tag {
        return Err("a part of its state has the wrong tag".into());
    }
    let length = source.u32()?;
    let bytes = source.run(length.into())?;
    Ok(array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}

/// The count of a list that is there only if a flag is set.
fn count(source: &mut dyn Read, is_there: bool) -> Result<u16, RecordError> {
    if is_there { source.u16() } else { Ok(0) }
}

impl Key {
    fn read(source: &mut dyn Read) -> Result<Self, RecordError> {
        let [stage, handle, slots] = words_at(&tagged::<12>(source, b"TEXK")?, 0);
        let slots = match (slots & 0xffff, slots >> 16) {
            (_, 0x8000..) => [DRIVER.handle_slot().into(); 2],
            (texture, 0) => [texture; 2],
            (texture, sampler) => [texture, sampler - 1],
        };
        if slots.iter().any(|&slot| slot >= CONSTANT_SLOTS.into()) {
            return Err(OUTSIDE_CONSTANTS.into());
        }
        let word = |part: usize| ConstantWord { slot: slots[part] as u8, offset: 4 * (handle >> (14 * part) & 0x3fff) };
        Ok(Self { stage, texture: word(0), sampler: word(1), recipe: handle >> 28 })
    }

    fn handles(self) -> Vec<Handle> {
        match self.recipe {
            0 => vec![Handle::word(self.texture)],
            1 => handles::joined(self.texture, self.sampler, 0).collect(),
            2 => handles::joined(self.texture, self.sampler, handles::SAMPLER_SHIFT).collect(),
            // The sampler's index stands in place of its word.
            3 => handles::with_sampler(self.texture, self.sampler.offset / 4).collect(),
            // The handle was not traced.
            _ => Vec::new(),
        }
    }
}

fn read_texture(source: &mut dyn Read) -> Result<TextureInfo, RecordError> {
    let bytes @ [.., kind, is_normalized] = tagged::<11>(source, b"TEXS")?;
    let mut info = TextureInfo::default();
    // Descriptors are stored whether or not they were valid.
    info.kind = TextureHeader::kind(kind.into());
    info.rectangle = info.kind == TextureKind::D2 && is_normalized == 0;
    // Only the formats of the header's first word are stored.
    let stored = TextureHeader::new([word_at(&bytes, 4), 0, 0, 0, 0, 0, 0, 0]).info;
    (info.number, info.format) = (stored.number, stored.format);
    Ok(info)
}

fn read_draw(bytes: &[u8; graphics::BYTES]) -> DrawState {
    use graphics::*;
    let flag = |offset: usize| bytes[offset] != 0;
    // The top two bits are for fetching vertices in a compute shader.
    let attribute = |index: usize| match bytes[ATTRIBUTE_TYPES + index] & 0x3f {
        1 => AttributeType::Signed,
        2 => AttributeType::Unsigned,
        3 => AttributeType::SignedScaled,
        4 => AttributeType::UnsignedScaled,
        _ => AttributeType::Float,
    };
    let target = |index: usize| match bytes[TARGET_TYPES + index] {
        1 => NumberType::Signed,
        2 => NumberType::Unsigned,
        _ => NumberType::Float,
    };
    DrawState {
        topology: word_at(bytes, TOPOLOGY),
        tessellation: word_at(bytes, TESSELLATION),
        attribute_types: array::from_fn(attribute),

        depth_minus_one_to_one: flag(DEPTH_MINUS_ONE_TO_ONE),
        viewport_transform_off: flag(NO_VIEWPORT_TRANSFORM),
        point_size: f32::from_bits(word_at(bytes, POINT_SIZE)),
        overrides_point_size: !flag(PROGRAM_POINT_SIZE),
        target_types: array::from_fn(target),
        early_tests: flag(EARLY_TESTS),
        alpha_test: if flag(ALPHA_TEST) { comparison(word_at(bytes, ALPHA_FUNCTION)) } else { Comparison::Always },
        alpha_reference: f32::from_bits(word_at(bytes, ALPHA_REFERENCE)),
        dithered_coverage: flag(ALPHA_TO_COVERAGE) && flag(DITHER),
        flips_y: flag(FLIPS_Y),
        dual_source: flag(DUAL_SOURCE),
        ..DrawState::default()
    }
}

impl State {
    pub(super) fn read(source: &mut dyn Read, is_compute: bool) -> Result<Self, RecordError> {
        let (mut state, flags) = (Self::default(), source.u32()?);
        if (source.u8()? != 0) != is_compute {
            return Err("its stages and its state disagree on whether it is for compute".into());
        }
        if is_compute {
            let bytes @ [.., is_misaligned] = tagged::<21>(source, b"COMS")?;
            let (launch, [x, y, z, local_bytes, shared_bytes]) = (&mut state.launch, words_at(&bytes, 0));
            (launch.workgroup_size, launch.local_bytes, launch.shared_bytes) = ([x, y, z], local_bytes, shared_bytes);
            state.is_misaligned = is_misaligned != 0;
        } else {
            let bytes = tagged(source, b"GFXS")?;
            state.draw = Some(read_draw(&bytes));
            (state.is_indirect, state.is_misaligned) =
                (bytes[graphics::INDIRECT] != 0, bytes[graphics::MISALIGNED] != 0);
        }
        let stages = source.u8()?;
        for (stage, slots) in state.bound_slots.iter_mut().enumerate() {
            *slots = (stages >> stage & 1 != 0).then(|| source.u32()).transpose()?;
        }
        if source.u8()? != 0 {
            // The host's pipeline state, which shapes no shader.
            tagged::<0>(source, b"PGPS")?;
        }
        for _ in 0..count(source, flags & HAS_FEEDBACK != 0)? {
            let bytes = tagged::<140>(source, b"TFBD")?;
            let [stream, stride, words] = words_at(&bytes, 0);
            if let Some(draw) = &mut state.draw {
                draw.feedback.push(feedback(stream, stride, words, &bytes[12..]));
            }
        }
        for _ in 0..source.u16()? {
            state.textures.push((Key::read(source)?, read_texture(source)?));
        }
        for _ in 0..count(source, flags & HAS_BUFFER_ARRAYS != 0)? {
            state.array_lengths.push((Key::read(source)?, source.u32()?));
        }
        for _ in 0..count(source, flags & HAS_POOL_ARRAYS != 0)? {
            let sizes = state.pool_sizes.get_or_insert(PoolSizes::USUAL);
            let size = if tagged(source, b"TEXK")? == [0] { &mut sizes.textures } else { &mut sizes.samplers };
            *size = source.u32()?;
        }
        Ok(state)
    }

    pub(super) fn apply(&self, programs: &mut [Program]) -> Result<(), &'static str> {
        for program in &mut *programs {
            let stage = if self.draw.is_some() { program.request.stage as u32 } else { 0 };
            program.assume_driver(DRIVER);
            program.request.launch = self.launch;
            program.guest.handle_counts = self.handle_counts(stage, program);
            if self.is_misaligned {
                program.guest.misaligned = possible_pointers(program);
            }
            self.assume_masks(stage, program);
            let guest = &mut program.guest;
            guest.indirect = self.is_indirect && program.request.stage == Stage::Vertex;
            (guest.bound_slots, guest.pool_sizes) = (self.bound_slots[stage as usize], self.pool_sizes);
            for &(key, info) in self.textures.iter().filter(|(key, _)| key.stage == stage) {
                guest.textures.extend(key.handles().into_iter().map(|handle| (handle, info)));
            }
        }
        self.draw.as_ref().map_or(Ok(()), |state| draw::apply(state, programs))
    }

    /// Ryujinx takes the masks of a joined handle for granted, so it does not store those that are constants.
    fn assume_masks(&self, stage: u32, program: &mut Program) {
        let joined = self.textures.iter().filter(|(key, _)| key.stage == stage && key.recipe == 1).take(MOST_MASKED);
        let masks: BTreeMap<_, _> =
            joined.flat_map(|(key, _)| handles::masks(program, key.texture, key.sampler)).collect();
        let unknown: Vec<_> = masks.into_iter().filter(|&(word, _)| program.guest.constant(word).is_none()).collect();
        program.notes.extend((!unknown.is_empty()).then_some(note::MASKS));
        program.guest.constants.extend(unknown.into_iter().map(|(word, mask)| (word, vec![mask])));
    }

    /// A length is stored for a whole buffer, but is asked for by an array's first word.
    fn handle_counts(&self, stage: u32, program: &Program) -> Vec<(ConstantWord, u32)> {
        let stored = self.array_lengths.iter().filter(|(key, _)| key.stage == stage);
        let stored: BTreeMap<_, _> = stored.map(|&(key, length)| (key.texture, length)).collect();
        if stored.is_empty() {
            return Vec::new();
        }
        let loads = program.instructions().filter(|it| it.opcode() == Opcode::Ldc).map(ops::Ldc::from);
        let indexed: BTreeSet<_> = loads.filter(|load| !load.a().is_zero()).map(|load| load.slot() as u8).collect();
        let measured: BTreeSet<_> = stored.keys().map(|first| first.slot).collect();
        let mut counts = stored.clone();
        for &slot in indexed.intersection(&measured) {
            // The register may hold a part of an array's offset, so any word of the buffer can be a first one.
            counts.extend((0..CONSTANT_BUFFER_BYTES).step_by(4).filter_map(|offset| {
                let word = ConstantWord { slot, offset };
                let (first, length) = stored.range(..=word).next_back().filter(|(first, _)| first.slot == slot)?;
                Some((word, length.checked_sub((offset - first.offset) / HANDLE_BYTES)?))
            }));
        }
        counts.into_iter().collect()
    }
}

/// One flag stands for all pointers: any in the driver's data, and any pair of words that the code names.
fn possible_pointers(program: &Program) -> Vec<ConstantWord> {
    let named = program.instructions().filter_map(code::constant);
    let named = named.map(|(slot, offset)| ConstantWord { slot, offset: offset & !7 });
    let bound = (0..DRIVER_DATA_BYTES).step_by(16).map(|offset| ConstantWord { slot: 0, offset });
    named.chain(bound).collect::<BTreeSet<_>>().into_iter().collect()
}
