//! One stage of a record: its code, and the answers that were asked for.

use std::collections::BTreeMap;
use std::io::Read;
use std::mem;

use maxrec_interface::{
    Attributes, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, DrawParameter, Handle, Layout, Stage, TextureInfo,
    TextureKind,
};
use maxrec_isa::{Form, Header, Opcode};

use crate::cache::fields::{Fields, RecordError};
use crate::cache::{MOST_CODE_BYTES, OUTSIDE_CONSTANTS, TOO_MUCH_CODE, handles};
use crate::program::OWN_CONSTANTS;
use crate::{Program, note};

/// The stages' numbers are those of [`Stage`], and then this.
pub(super) const VERTEX_A: u32 = 6;
/// The kinds' numbers are those of [`TextureKind`], and then this.
const RECTANGLE: u32 = 8;
const DRAW_PARAMETERS: [DrawParameter; 3] =
    [DrawParameter::BaseInstance, DrawParameter::BaseVertex, DrawParameter::DrawIndex];
/// The most answers of one sort for one stage.
const MOST_ANSWERS: u64 = 1 << 15;
/// The most words that are tried in pairs as a texture and a sampler, and the most recipes that come of it.
const MOST_PAIRED_WORDS: usize = 128;
const MOST_RECIPES: usize = 8192;

#[derive(Default)]
pub(super) struct Stored {
    pub(super) number: u32,
    code: Vec<u8>,
    address: u32,
    handle_slot: u32,
    pub(super) transforms_viewport: bool,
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

impl Stored {
    pub(super) fn read(source: &mut impl Read) -> Result<Self, RecordError> {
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
        let mut stored = Self {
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
            ..Self::default()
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

    pub(super) fn into_program(mut self, first_half: Option<Self>) -> Result<Program, &'static str> {
        let mut program = Program::new(Stage::ALL[self.number as usize], mem::take(&mut self.code));
        if let Some(first) = first_half {
            program.add_first_half(&first.code);
            self.kinds.extend(first.kinds);
            self.formats.extend(first.formats);
            self.constants.extend(first.constants);
            self.replacements.extend(first.replacements);
        }
        if program.request.stage == Stage::Compute {
            let (launch, [x, y, z, shared_bytes]) = (&mut program.request.launch, self.launch);
            (launch.workgroup_size, launch.shared_bytes, launch.local_bytes) =
                ([x, y, z], shared_bytes, self.local_bytes);
        }
        let is_absolute = |opcode| matches!(opcode, Opcode::Jmp | Opcode::Jmx | Opcode::Jcal);
        if self.address != 0 && program.instructions().any(|instruction| is_absolute(instruction.opcode())) {
            program.notes.push(note::ABSOLUTE_JUMPS);
        }

        let constants = self.constants.iter().map(|&[offset, slot, value]| Ok((constant_word(slot, offset)?, value)));
        let constants = constants.collect::<Result<BTreeMap<_, _>, &'static str>>()?;
        program.guest.textures = textures(&self, &constants, &program)?;
        let guest = &mut program.guest;
        guest.constants = runs(constants);
        guest.passed_through = self.skip_mask.map(|mask| Attributes::from_words(mask.map(|word| !word)));
        guest.handle_slot = Some(constant_word(self.handle_slot, 0)?.slot);
        guest.layout = Some(Layout::Nvn).filter(|layout| guest.handle_slot == Some(layout.handle_slot()));

        for &[offset, slot, which] in &self.replacements {
            let parameter = DRAW_PARAMETERS.get(which as usize).ok_or("a draw parameter is unknown")?;
            guest.draw_parameters.push((constant_word(slot, offset)?, *parameter));
        }
        Ok(program)
    }
}

/// Joins words that follow one another.
fn runs(constants: BTreeMap<ConstantWord, u32>) -> Vec<(ConstantWord, Vec<u32>)> {
    let mut runs = Vec::<(ConstantWord, Vec<u32>)>::new();
    for (word, value) in constants {
        match runs.last_mut() {
            Some((first, run)) if (first.slot, first.offset + 4 * run.len() as u32) == (word.slot, word.offset) => {
                run.push(value);
            }
            _ => runs.push((word, vec![value])),
        }
    }
    runs
}

fn constant_word(slot: u32, offset: u32) -> Result<ConstantWord, &'static str> {
    let exists = slot < CONSTANT_SLOTS.into() && offset <= CONSTANT_BUFFER_BYTES;
    exists.then_some(ConstantWord { slot: slot as u8, offset }).ok_or(OUTSIDE_CONSTANTS)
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
        (info.number, info.format) = super::texels::from_number(format);
    }

    let words = constants.iter().filter(|(word, _)| word.slot != OWN_CONSTANTS.slot);
    let whole = words.clone().filter_map(|(&word, value)| Some((Handle::word(word), *known.get(value)?)));
    let mut textures: Vec<_> = whole.collect();
    if !known.is_empty() && program.instructions().any(|instruction| instruction.form() == Form::Bindless) {
        let words = words.take(MOST_PAIRED_WORDS);
        let pairs = words.clone().flat_map(|first| words.clone().map(move |second| (first, second)));
        let pairs = pairs.filter(|(first, second)| first.0 != second.0);
        let joins = pairs.flat_map(|pair| [(pair, 0), (pair, handles::SAMPLER_SHIFT)]);
        let recipes = joins.filter_map(|(((&texture, low), (&sampler, high)), shift)| {
            let info = *known.get(&(low | high << shift))?;
            // yuzu takes a mask of the sampler's bits for a shift to them.
            let masked = handles::joined_by_masks(texture, sampler, 0).filter(move |_| shift > 0);
            Some(handles::joined(texture, sampler, shift).chain(masked).map(move |handle| (handle, info)))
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
