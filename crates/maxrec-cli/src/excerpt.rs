//! The instructions around the one that an error names.

use std::fmt;
use std::ops::Range;

use maxrec_formats::Program;
use maxrec_isa::schedule::is_scheduling_word;
use maxrec_isa::{Header, disassemble_word};

use crate::source::Source;

const WORD_BYTES: u32 = u64::BITS / 8;
/// The bytes of code that are shown on each side.
const AROUND: u32 = 4 * WORD_BYTES;

/// A translation's error, with lines that the console prints below it.
#[derive(Debug)]
pub(crate) struct Refusal {
    error: maxrec::Error,
    pub(crate) excerpt: Vec<String>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Refusal {}

/// A word of code that is not a scheduling word. It shows as its address and its text.
pub(crate) struct Line {
    address: u32,
    word: u64,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#06x}  {}", self.address, disassemble_word(self.word, self.address))
    }
}

/// The instructions in a range of addresses.
pub(crate) fn lines(program: &Program, addresses: Range<u32>) -> impl Iterator<Item = Line> {
    let start = program.request.address.saturating_add(Header::bytes_in(program.request.stage));
    let (words, _) = program.guest.code.get(start as usize..).unwrap_or_default().as_chunks();
    let line =
        |address: u32| Some(Line { address, word: u64::from_le_bytes(*words.get((address / WORD_BYTES) as usize)?) });
    addresses.step_by(WORD_BYTES as usize).filter(|&address| !is_scheduling_word(address)).map_while(line)
}

fn excerpt(program: &Program, address: u32) -> Vec<String> {
    let near = lines(program, address.saturating_sub(AROUND)..address.saturating_add(AROUND + WORD_BYTES));
    // Files pad their code with zeros.
    let shown = near.take_while(|line| line.address <= address || line.word != 0);
    shown.map(|line| format!("{} {line}", if line.address == address { '>' } else { ' ' })).collect()
}

impl Source<'_> {
    /// An error of this program's translation.
    pub(crate) fn refusal(&self, error: maxrec::Error) -> anyhow::Error {
        // An address does not say which half of a vertex program it is in.
        let address = error.address().filter(|_| self.program.request.first_half().is_none());
        let excerpt = address.map(|address| excerpt(&self.program, address)).unwrap_or_default();
        anyhow::Error::new(Refusal { error, excerpt }).context(self.to_string())
    }
}
