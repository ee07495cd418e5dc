//! Real programs, damaged as a guest's may be.

use fastrand::Rng;
use maxrec::{Profile, Stage};
use maxrec_formats::Program;
use maxrec_isa::Header;

use crate::choices::Choices;
use crate::{Made, guest, host, oracle};

/// Translates numbered mutations of some programs.
pub struct Mutator(pub Vec<Program>);

impl Mutator {
    /// Translates one, with the default limits. The presets take turns, and every other iteration has any state and answers.
    pub fn translate(&self, number: u64) -> Made {
        let random = &mut Rng::with_seed(number);
        let Program { mut request, guest: mut known, .. } = self.any(random).clone();
        self.damage(&mut known.code, random);

        let (_, profile) = Profile::PRESETS[number as usize % Profile::PRESETS.len()].clone();
        let settings: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(crate::SETTINGS_BYTES).collect();
        let choices = &mut Choices::new(&settings);
        if random.u8(..32) == 0 {
            request.stage = choices.of(&Stage::ALL);
        }
        if random.bool() {
            return oracle::translate(&request, &known, profile, choices);
        }
        let any = host::request(choices);
        (request.state, request.options, request.parameters) = (any.state, any.options, any.parameters);
        oracle::translate(&request, &guest::Random::new(known, choices), profile, choices)
    }

    fn any(&self, random: &mut Rng) -> &Program {
        &self.0[random.usize(..self.0.len())]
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
