//! Real programs, damaged as a guest's may be.

use std::path::Path;

use fastrand::Rng;
use maxrec::{Profile, Stage, Translator};
use maxrec_formats::Program;
use maxrec_isa::Header;

use crate::choices::{Choices, SETTINGS_BYTES};
use crate::made::Made;
use crate::seeds::{programs_in, seeds};
use crate::{cache, decompiler, guest, host, oracle, parsers, pipelines, registers};

type Target = fn(&[u8]) -> Made;

/// The targets whose seeds are damaged too, as they take more than one program.
const BEYOND_PROGRAMS: [(&str, Target); 4] = [
    ("cache", cache::cache),
    ("containers", parsers::containers),
    ("pipelines", pipelines::pipelines),
    ("registers", registers::registers),
];

/// Makes and runs numbered mutations of a folder's cases.
pub struct Mutator {
    programs: Vec<Program>,
    seeds: [Vec<Vec<u8>>; BEYOND_PROGRAMS.len()],
}

/// One of some seeds, with a few of its bytes changed.
pub fn changed_seed(seeds: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seeds[random.usize(..seeds.len())].clone();
    for _ in 0..random.usize(..8) {
        let end = if random.bool() { bytes.len() } else { bytes.len().min(SETTINGS_BYTES / 2) };
        let (place, other) = (random.usize(..end), bytes[random.usize(..bytes.len())]);
        bytes[place] = if random.bool() { random.u8(..) } else { other };
    }
    bytes
}

impl Mutator {
    /// Reads the cases.
    pub fn new(folder: &Path) -> Self {
        Self { programs: programs_in(folder), seeds: BEYOND_PROGRAMS.map(|(name, _)| seeds(name, folder)) }
    }

    /// Runs one. Three in four are of a single program, and nearly all others of a pipeline, registers or a file.
    pub fn run(&self, number: u64) -> Made {
        let random = &mut Rng::with_seed(number);
        if random.u32(..1000) == 0 {
            let Program { request, guest, .. } = self.any(random).clone();
            return cache::damaged_store(&[(request, guest)], random);
        }
        let kind = random.usize(..4 * BEYOND_PROGRAMS.len());
        match BEYOND_PROGRAMS.get(kind) {
            Some((_, target)) => target(&changed_seed(&self.seeds[kind], random)),
            None => self.translate(number, random),
        }
    }

    /// With the default limits. The presets take turns, and half of the programs get any state and answers.
    fn translate(&self, number: u64, random: &mut Rng) -> Made {
        let Program { mut request, guest: mut known, .. } = self.any(random).clone();
        self.damage(&mut known.code, random);

        let (_, profile) = Profile::PRESETS[number as usize % Profile::PRESETS.len()].clone();
        let settings: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(SETTINGS_BYTES).collect();
        let choices = &mut Choices::new(&settings);
        if random.u8(..32) == 0 {
            request.stage = choices.of(&Stage::ALL);
        }
        if random.bool() {
            let (mut made, settings) =
                (oracle::translate(&request, &known, profile, choices)?, decompiler::settings(choices));
            let glsl = decompiler::decompile(&mut Translator::new(), &request, &known, &made.profile, &settings);
            made.glsl = glsl.map(|text| (text, request.stage, settings.target));
            return Some(made);
        }
        let any = host::request(choices);
        (request.state, request.options, request.parameters) = (any.state, any.options, any.parameters);
        oracle::translate(&request, &guest::Random::new(known, choices), profile, choices)
    }

    fn any(&self, random: &mut Rng) -> &Program {
        &self.programs[random.usize(..self.programs.len())]
    }

    fn damage(&self, code: &mut Vec<u8>, random: &mut Rng) {
        // The zeros that pad a program are never read.
        let used = |code: &[u8]| code.iter().rposition(|&byte| byte != 0).unwrap_or(0) / 8 + 1;
        let (other, words) = (&self.any(random).guest.code, used(code));
        let mut flip = |end: usize, random: &mut Rng| {
            for _ in 0..1 << random.u32(..4) {
                let offset = random.usize(..end.min(code.len()));
                code[offset] ^= 1 << random.u32(..8);
            }
        };
        let (offset, length) = (8 * random.usize(..words), 8 << random.u32(..5));
        let end = (offset + length).min(8 * words);
        match random.u8(..10) {
            0..4 => flip(8 * words, random),
            4 => flip(Header::BYTES, random),
            5 if random.bool() => code.truncate(random.usize(..8 * words)),
            5 => _ = code.drain(offset..end),
            6 | 7 => {
                _ = code.splice(offset..end, other.iter().skip(8 * random.usize(..used(other))).take(length).copied())
            }
            8 => random.fill(&mut code[offset..end.min(offset + 16)]),
            _ => _ = code.splice(..Header::BYTES.min(8 * words), other.iter().take(Header::BYTES).copied()),
        }
    }
}
