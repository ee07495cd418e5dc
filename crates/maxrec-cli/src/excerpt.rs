//! The instructions round the one that an error names.

use std::fmt;
use std::ops::Range;

use maxrec_formats::Program;
use maxrec_isa::schedule::is_scheduling_word;
use maxrec_isa::{Header, disassemble_word};

use crate::programs::Source;

/// The bytes of code that are shown on each side.
const AROUND: u32 = 32;

/// A translation's error, with lines that the console prints below it.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) error: maxrec::Error,
    pub(crate) excerpt: Vec<String>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl std::error::Error for Refusal {}

/// The address and the text of each instruction in a range.
pub(crate) fn instructions(program: &Program, addresses: Range<u32>) -> impl Iterator<Item = (u32, String)> {
    let start = program.request.address.saturating_add(Header::bytes_in(program.request.stage));
    let (words, _) = program.guest.code.get(start as usize..).unwrap_or_default().as_chunks();
    let text = |address: u32| {
        Some((address, disassemble_word(u64::from_le_bytes(*words.get(address as usize / 8)?), address)))
    };
    addresses.step_by(8).filter(|&address| !is_scheduling_word(address)).map_while(text)
}

impl Source<'_> {
    /// An error of this program's translation.
    pub(crate) fn refusal(&self, error: maxrec::Error) -> anyhow::Error {
        // An address does not say which half of a vertex program it is in.
        let place = error.address().filter(|_| self.program.request.first_half().is_none());
        let lines = place.into_iter().flat_map(|place| {
            let shown = instructions(&self.program, place.saturating_sub(AROUND)..place.saturating_add(AROUND + 8));
            shown.map(move |(address, text)| {
                format!("{} {address:#06x}  {text}", if address == place { '>' } else { ' ' })
            })
        });
        anyhow::Error::new(Refusal { excerpt: lines.collect(), error }).context(self.to_string())
    }
}
