//! The `vulkan.bin` of yuzu and Eden.
//!
//! A record is its stages, each with its code and the answers that were asked for, and then the pipeline's key. No
//! length or mark sets one off from the next, so reading ends at the first whose size cannot be told.

use std::collections::BTreeMap;
use std::io::{BufRead, Read, Take};
use std::ops::RangeInclusive;
use std::{array, mem};

use maxrec_interface::{
    AttributeType, Attributes, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, DrawParameter, Handle, Layout,
    Stage, TessellationOutput, TextureInfo, TextureKind,
};
use maxrec_isa::{Form, Header, Opcode};

use super::draw::{self, COMPARISONS, Draw};
use super::fields::{Fault, Fields};
use super::{Cache, MOST_CODE_BYTES, TOO_MUCH_CODE, handles, texels};
use crate::bytes::{word_at, words_at};
use crate::program::OWN_CONSTANTS;
use crate::{Error, Program, code, note};

pub(crate) const MAGIC: &[u8; 8] = b"yuzucach";
const VERSIONS: RangeInclusive<u32> = 11..=18;
/// The stages' numbers are those of [`Stage`], and then this.
const VERTEX_A: u32 = 6;
/// The kinds' numbers are those of [`TextureKind`], and then this.
const RECTANGLE: u32 = 8;
const DRAW_PARAMETERS: [DrawParameter; 3] =
    [DrawParameter::BaseInstance, DrawParameter::BaseVertex, DrawParameter::DrawIndex];
const COMPUTE_KEY_BYTES: u64 = 24;
const HASHES_BYTES: u64 = 6 * 8;
/// The most answers of one sort for one stage.
const MOST_ANSWERS: u64 = 1 << 15;
/// The most words that are tried in pairs as a texture and a sampler, and the most recipes that come of it.
const MOST_PAIRED_WORDS: usize = 128;
const MOST_RECIPES: usize = 8192;

/// The offsets in a graphics pipeline's state, before version 18.
mod state {
    pub(super) const TARGET_FORMATS: usize = 8;
    /// Version 18 has the host's driver here, and all that follows is later by this much.
    pub(super) const DRIVER: std::ops::Range<usize> = 16..24;
    pub(super) const ALPHA_REFERENCE: usize = 16;
    pub(super) const POINT_SIZE: usize = 20;
    pub(super) const DYNAMIC_ATTRIBUTES: usize = 56;
    pub(super) const ATTRIBUTES: usize = 104;
    pub(super) const FEEDBACK: usize = 424;
    pub(super) const FEEDBACK_LOCATIONS: usize = FEEDBACK + 4 * 12;

    pub(super) const fn bytes(version: u32) -> u64 {
        match version {
            ..=11 => 984,
            12..=17 => 1000,
            18.. => 1008,
        }
    }
}

pub(crate) struct Reader<R> {
    /// Its limit counts the bytes that are read.
    source: Take<R>,
    length: Option<u64>,
    version: u32,
    is_lost: bool,
}

/// One stage of a record.
#[derive(Default)]
struct Stored {
    number: u32,
    code: Vec<u8>,
    address: u32,
    handle_slot: u32,
    transforms_viewport: bool,
    local_bytes: u32,
    /// The workgroup's size, then its shared memory.
    launch: [u32; 4],
    skip_mask: Option<[u32; 8]>,
    /// Each is a handle and its answer.
    kinds: Vec<[u32; 2]>,
    formats: Vec<[u32; 2]>,
    /// Each is an offset, a slot and its answer.
    constants: Vec<[u32; 3]>,
    replacements: Vec<[u32; 3]>,
}

impl<R: BufRead> Reader<R> {
    pub(crate) fn new(source: R, length: Option<u64>) -> Result<Self, Error> {
        let (mut source, mut head) = (source.take(u64::MAX), Vec::new());
        source.by_ref().take(12).read_to_end(&mut head)?;
        if !head.starts_with(MAGIC) {
            return Err(Error::Foreign("yuzu cache"));
        }
        if head.len() < 12 {
            return Err(Error::Short { part: "header", end: 12, length: head.len() });
        }
        let version = word_at(&head, MAGIC.len());
        if !VERSIONS.contains(&version) {
            return Err(Error::Version { found: version, lowest: *VERSIONS.start(), highest: *VERSIONS.end() });
        }
        Ok(Self { source, length, version, is_lost: false })
    }

    fn position(&self) -> u64 {
        u64::MAX - self.source.limit()
    }

    /// A record's stages, and its state unless it is for compute.
    fn read_stored(&mut self) -> Result<(Vec<Stored>, Option<Vec<u8>>), Fault> {
        let count = self.source.u32()?;
        if !(1..=6).contains(&count) {
            return Err("the number of stages is not from 1 to 6".into());
        }
        let stages = (0..count).map(|_| self.read_stage()).collect::<Result<Vec<_>, _>>()?;
        if stages[0].number == Stage::Compute as u32 {
            self.source.run(COMPUTE_KEY_BYTES)?;
            return Ok((stages, None));
        }
        self.source.run(HASHES_BYTES)?;
        Ok((stages, Some(self.source.run(state::bytes(self.version))?)))
    }

    fn read_stage(&mut self) -> Result<Stored, Fault> {
        let source = &mut self.source;
        let code_bytes = source.u64()?;
        let counts @ [kinds, formats, constants, replacements] =
            [source.u64()?, source.u64()?, source.u64()?, source.u64()?];
        let [local_bytes, handle_slot, address, _, _, viewport_transform, number] = source.words()?;
        if number > VERTEX_A {
            return Err("a stage's number is unknown".into());
        }
        if code_bytes > MOST_CODE_BYTES {
            return Err(TOO_MUCH_CODE.into());
        }
        if counts.iter().any(|&count| count > MOST_ANSWERS) {
            return Err("a stage is past the limit of 32,768 answers of one sort".into());
        }
        let mut stored = Stored {
            number,
            address,
            handle_slot,
            local_bytes,
            transforms_viewport: viewport_transform != 0,
            code: source.run(code_bytes)?,
            kinds: (0..kinds).map(|_| source.words()).collect::<Result<_, _>>()?,
            formats: (0..formats).map(|_| source.words()).collect::<Result<_, _>>()?,
            constants: (0..constants).map(|_| source.words()).collect::<Result<_, _>>()?,
            replacements: (0..replacements).map(|_| source.words()).collect::<Result<_, _>>()?,
            ..Stored::default()
        };
        if number == Stage::Compute as u32 {
            stored.launch = source.words()?;
        } else {
            // The code starts with the same header.
            source.array::<{ Header::BYTES }>()?;
            stored.skip_mask = (number == Stage::Geometry as u32).then(|| source.words()).transpose()?;
        }
        Ok(stored)
    }
}

impl<R: BufRead + Send> Cache for Reader<R> {
    fn is_finished(&mut self) -> bool {
        self.is_lost || self.source.fill_buf().is_ok_and(<[u8]>::is_empty)
    }

    fn read_record(&mut self, record: u64) -> Result<Vec<Program>, Error> {
        let (offset, stored) = (self.position(), self.read_stored());
        self.is_lost = stored.is_err();
        let programs = stored.and_then(|(stages, state)| Ok(pipeline(stages, state, self.version)?));
        programs.map_err(|fault| fault.at(record, "the cache", offset))
    }

    fn progress(&self) -> (u64, u64) {
        self.length.map_or((0, 1), |length| (self.position(), length))
    }
}

fn pipeline(mut stages: Vec<Stored>, state: Option<Vec<u8>>, version: u32) -> Result<Vec<Program>, &'static str> {
    stages.sort_by_key(|stage| stage.number);
    let has_compute = stages.iter().any(|stage| stage.number == Stage::Compute as u32);
    if has_compute && stages.len() > 1 || stages.windows(2).any(|pair| pair[0].number == pair[1].number) {
        return Err("its stages do not make a pipeline");
    }
    let positions_are_pixels = stages.iter().any(|stage| !stage.transforms_viewport);
    let mut first_half = stages.pop_if(|stage| stage.number == VERTEX_A);
    if first_half.is_some() && stages.first().is_none_or(|stage| stage.number != Stage::Vertex as u32) {
        return Err("it has the first half of a vertex program without the second");
    }
    let programs = stages.into_iter().map(|stage| program(stage, first_half.take()));
    let mut programs = programs.collect::<Result<Vec<_>, _>>()?;
    if let Some(state) = state {
        Draw { positions_are_pixels, ..draw(state, version) }.apply(&mut programs)?;
    }
    Ok(programs)
}

fn program(mut stored: Stored, first_half: Option<Stored>) -> Result<Program, &'static str> {
    let mut program = Program::new(Stage::ALL[stored.number as usize], mem::take(&mut stored.code));
    if let Some(first) = first_half {
        program.add_first_half(&first.code);
        stored.kinds.extend(first.kinds);
        stored.formats.extend(first.formats);
        stored.constants.extend(first.constants);
        stored.replacements.extend(first.replacements);
    }
    if program.request.stage == Stage::Compute {
        let (launch, [x, y, z, shared_bytes]) = (&mut program.request.launch, stored.launch);
        (launch.workgroup_size, launch.shared_bytes, launch.local_bytes) =
            ([x, y, z], shared_bytes, stored.local_bytes);
    }
    let is_absolute = |opcode| matches!(opcode, Opcode::Jmp | Opcode::Jmx | Opcode::Jcal);
    if stored.address != 0 && code::of_program(&program).any(|instruction| is_absolute(instruction.opcode())) {
        program.notes.push(note::ABSOLUTE_JUMPS);
    }

    let constants = stored.constants.iter().map(|&[offset, slot, value]| Ok((place(slot, offset)?, value)));
    let constants = constants.collect::<Result<BTreeMap<_, _>, &'static str>>()?;
    program.guest.textures = textures(&stored, &constants, &program)?;
    let guest = &mut program.guest;
    for (word, value) in constants {
        match guest.constants.last_mut() {
            Some((first, run)) if (first.slot, first.offset + 4 * run.len() as u32) == (word.slot, word.offset) => {
                run.push(value);
            }
            _ => guest.constants.push((word, vec![value])),
        }
    }
    guest.passed_through = stored.skip_mask.map(|mask| Attributes::from_words(mask.map(|word| !word)));
    guest.handle_slot = Some(place(stored.handle_slot, 0)?.slot);
    guest.layout = Some(Layout::Nvn).filter(|layout| guest.handle_slot == Some(layout.handle_slot()));

    for &[offset, slot, which] in &stored.replacements {
        let parameter = DRAW_PARAMETERS.get(which as usize).ok_or("a draw parameter is unknown")?;
        guest.draw_parameters.push((place(slot, offset)?, *parameter));
    }
    Ok(program)
}

fn place(slot: u32, offset: u32) -> Result<ConstantWord, &'static str> {
    let exists = slot < CONSTANT_SLOTS.into() && offset <= CONSTANT_BUFFER_BYTES;
    exists.then_some(ConstantWord { slot: slot as u8, offset }).ok_or("it names a place outside constant memory")
}

/// Answers are stored by a handle's value, and the words that were read to compute it are among the constants.
fn textures(
    stored: &Stored,
    constants: &BTreeMap<ConstantWord, u32>,
    program: &Program,
) -> Result<Vec<(Handle, TextureInfo)>, &'static str> {
    let mut known = BTreeMap::<u32, TextureInfo>::new();
    for &[handle, kind] in &stored.kinds {
        let info = known.entry(handle).or_default();
        match kind {
            RECTANGLE => info.rectangle = true,
            _ => info.kind = *TextureKind::ALL.get(kind as usize).ok_or("a texture's kind is unknown")?,
        }
    }
    for &[handle, format] in &stored.formats {
        let info = known.entry(handle).or_default();
        (info.number, info.format) = texels::from_yuzu(format);
    }

    let words = constants.iter().filter(|(word, _)| word.slot != OWN_CONSTANTS.slot);
    let whole = words.clone().filter_map(|(&word, value)| Some((Handle::word(word), *known.get(value)?)));
    let mut textures: Vec<_> = whole.collect();
    if !known.is_empty() && code::of_program(program).any(|instruction| instruction.form() == Form::Bindless) {
        let words = words.take(MOST_PAIRED_WORDS);
        let pairs = words.clone().flat_map(|first| words.clone().map(move |second| (first, second)));
        let pairs = pairs.filter(|(first, second)| first.0 != second.0);
        let joins = pairs.flat_map(|pair| [(pair, 0), (pair, handles::SAMPLER_SHIFT)]);
        let recipes = joins.filter_map(|(((&texture, low), (&sampler, high)), shift)| {
            let info = *known.get(&(low | high << shift))?;
            Some(handles::joined(texture, sampler, shift).map(move |handle| (handle, info)))
        });
        let samplers = handles::stated_samplers(program);
        let stated =
            words.clone().filter_map(|(&word, value)| Some((word, *known.get(value)?))).flat_map(|(word, info)| {
                samplers.iter().flat_map(move |&sampler| handles::with_sampler(word, sampler)).map(move |it| (it, info))
            });
        textures.extend(recipes.flatten().chain(stated).take(MOST_RECIPES));
    }
    Ok(textures)
}

fn draw(mut bytes: Vec<u8>, version: u32) -> Draw {
    use AttributeType::*;
    if version >= 18 {
        bytes.drain(state::DRIVER);
    }
    // Bits count from the start of the state.
    let bits = |first: usize, width: u32| word_at(&bytes, first / 32 * 4) >> (first % 32) & ((1 << width) - 1);
    let flag = |bit: usize| bits(bit, 1) != 0;

    let attribute = |index: usize| {
        let first = 8 * state::ATTRIBUTES + 32 * index;
        match flag(5) {
            true => [Disabled, Float, Signed, Unsigned][bits(8 * state::DYNAMIC_ATTRIBUTES + 2 * index, 2) as usize],
            false if !flag(first) => Disabled,
            false => [Disabled, Float, Float, Signed, Unsigned, UnsignedScaled, SignedScaled, Float]
                [bits(first + 20, 3) as usize],
        }
    };
    let buffer = |index: usize| {
        let [stream, count, stride] = words_at(&bytes, state::FEEDBACK + 12 * index);
        draw::feedback(stream, stride, count, &bytes[state::FEEDBACK_LOCATIONS + 128 * index..][..128])
    };
    let domain = bits(10, 2);
    let output = match (domain, flag(14)) {
        (0, _) => TessellationOutput::Lines,
        (_, true) => TessellationOutput::Clockwise,
        (_, false) => TessellationOutput::CounterClockwise,
    };
    Draw {
        topology: bits(24, 4),
        tessellation: domain | bits(12, 2) << 4 | (output as u32) << 8,
        attribute_types: array::from_fn(attribute),
        feedback: (0..4).filter(|_| flag(6)).map(buffer).collect(),
        symmetric_depth: flag(7),
        point_size: f32::from_bits(word_at(&bytes, state::POINT_SIZE)),
        target_types: array::from_fn(|target| texels::of_target(bytes[state::TARGET_FORMATS + target])),
        early_tests: flag(32 + 4),
        alpha_test: COMPARISONS[bits(32 + 1, 3) as usize],
        alpha_reference: f32::from_bits(word_at(&bytes, state::ALPHA_REFERENCE)),
        flips_y: flag(32 + 11),
        dual_source: version >= 18 && flag(21),
        ..Draw::default()
    }
}
