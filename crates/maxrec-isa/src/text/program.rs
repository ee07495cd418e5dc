//! Assembles whole programs: labels, scheduling words and constant data.

use maxrec_interface::CONSTANT_BUFFER_BYTES;

use super::directives::{self, Settings};
use super::disassembly::{PADDING_NOP, checksum};
use super::header_check::Declared;
use super::literal::{self, Labels};
use super::source::{self, ParseError, Parsed, Statement, SyntaxError, quote};
use super::{Listing, instruction};
use crate::schedule::{NEUTRAL, is_scheduling_word, safe_word};
use crate::{Header, decode};

const NOP: &str = "NOP";
/// As many words as a relative branch can span.
const MAX_WORDS: usize = 1 << 21;
/// What a disassembly of an ELF file says of its sections and symbols.
const ELF_DIRECTIVES: [&str; 12] = [
    ".section",
    ".sectioninfo",
    ".sectionflags",
    ".align",
    ".global",
    ".weak",
    ".type",
    ".size",
    ".other",
    ".headerflags",
    ".elftype",
    ".target",
];

/// Assembles a program.
///
/// ```
/// let listing = maxrec_isa::assemble(
///     ".stage compute
///      .workgroup_size 32, 1, 1
///      top: IADD R0.CC, R0, -1;
///           BRA CC.NE, top;
///           EXIT;",
/// )?;
/// assert_eq!(listing.code.len(), 32);
/// assert_eq!(maxrec_isa::assemble(&maxrec_isa::disassemble(&listing).unwrap())?, listing);
/// # Ok::<(), maxrec_isa::SyntaxError>(())
/// ```
///
/// # Errors
///
/// The first error found, with its line and column.
pub fn assemble(text: &str) -> Result<Listing, SyntaxError> {
    assemble_text(text).map(|(listing, _)| listing).map_err(|error| error.locate(text))
}

/// As [`assemble`], for code that a GPU is to run. Unless the text is an unchanged disassembly, it must agree with its
/// header. Unless it is that, or has no `.checksum` and all of its scheduling words, those are worked out anew.
///
/// ```
/// let error = maxrec_isa::assemble_for_gpu(".registers 4; MOV R4, RZ; EXIT").unwrap_err();
/// assert!(error.message.contains("raise .registers to 5"));
/// ```
///
/// # Errors
///
/// As [`assemble`], or an instruction contradicts the header.
pub fn assemble_for_gpu(text: &str) -> Result<Listing, SyntaxError> {
    let checked = assemble_text(text).and_then(|(mut listing, placed)| {
        let start = Header::bytes_in(listing.request.stage) as usize;
        if placed.checksum == Some(checksum(&listing)) {
            return Ok(listing);
        }
        let (header, is_edited) = (Header::parse(&listing.code[..start]).ok(), placed.checksum.is_some());
        let declared = Declared { header, registers: listing.registers, is_complete: is_edited };
        let words = listing.code[start..].as_chunks_mut::<8>().0;
        for (word, bits) in placed.words.iter().zip(&*words) {
            if let (Word::Instruction(at), Some(instruction)) = (word, decode(u64::from_le_bytes(*bits))) {
                declared.contradiction(instruction).map_or(Ok(()), |message| Err(ParseError::new(at, message)))?;
            }
        }
        let end = placed.padding_start.unwrap_or(words.len()).min(words.len());
        for bundle in words[..end].chunks_mut(4).filter(|_| is_edited || placed.lacks_scheduling) {
            bundle[0] =
                safe_word([1, 2, 3].map(|at| bundle.get(at).copied().map_or(0, u64::from_le_bytes))).to_le_bytes();
        }
        Ok(listing)
    });
    checked.map_err(|error| error.locate(text))
}

fn assemble_text(text: &str) -> Parsed<'_, (Listing, Placed<'_>)> {
    let statements = source::statements(text)?;
    let mut settings = Settings::new(&statements)?;
    let mut placed = Placed::default();
    let mut constants = Vec::new();
    for statement in statements {
        match statement {
            Statement::Label(name) => placed.waiting.push(name),
            Statement::Instruction(text) => placed.instruction(text, Word::Instruction(text))?,
            Statement::Directive(name, arguments) => match &*name.to_ascii_lowercase() {
                ".word" => placed.instruction(name, Word::Bits(literal::unsigned(arguments)?))?,
                ".sched" => placed.scheduling_word(name, literal::unsigned(arguments)?)?,
                ".padding" => placed.padding(name, arguments)?,
                ".checksum" => placed.checksum = Some(literal::unsigned(arguments)?),
                ".constants" => constants.extend(source::items(arguments)),
                name if ELF_DIRECTIVES.contains(&name) => {}
                _ => settings.apply(name, arguments)?,
            },
        }
    }
    placed.bind_labels()?;

    let mut listing = settings.finish();
    if let Some(excess) = constants.get(CONSTANT_BUFFER_BYTES as usize / 4) {
        return Err(ParseError::new(excess, "the constants are past the 64 KiB of a constant buffer"));
    }
    for (word, address) in placed.words.iter().zip((0..).step_by(8)) {
        let bits = match *word {
            Word::Bits(bits) => bits,
            Word::Instruction(text) => instruction::assemble(text, address, &placed.labels)?,
        };
        listing.code.extend(bits.to_le_bytes());
    }
    listing.constants =
        constants.iter().map(|text| literal::integer(text, &placed.labels)).collect::<Parsed<'_, _>>()?;
    Ok((listing, placed))
}

enum Word<'a> {
    Bits(u64),
    Instruction(&'a str),
}

/// Words in their places, before labels are resolved.
#[derive(Default)]
struct Placed<'a> {
    words: Vec<Word<'a>>,
    labels: Labels,
    /// Labels of the next word that the text gives.
    waiting: Vec<&'a str>,
    checksum: Option<u64>,
    /// The text has left out a scheduling word, or has put one too early.
    lacks_scheduling: bool,
    /// Where the words of a `.padding` start, if no instruction follows that.
    padding_start: Option<usize>,
}

impl<'a> Placed<'a> {
    fn address(&self) -> u32 {
        8 * self.words.len() as u32
    }

    fn instruction(&mut self, at: &'a str, word: Word<'a>) -> Parsed<'a, ()> {
        self.padding_start = None;
        if is_scheduling_word(self.address()) {
            self.words.push(Word::Bits(NEUTRAL));
            self.lacks_scheduling = true;
        }
        self.push(at, word)
    }

    /// So many NOPs, with neutral scheduling words among them, and then so many words of zeros.
    fn padding(&mut self, at: &'a str, arguments: &'a str) -> Parsed<'a, ()> {
        let [nops, zeros] = directives::exactly(arguments)?;
        let (start, lacked) = (self.words.len(), self.lacks_scheduling);
        (0..literal::unsigned(nops)?).try_for_each(|_| self.instruction(at, Word::Bits(PADDING_NOP)))?;
        (0..literal::unsigned(zeros)?).try_for_each(|_| self.push(at, Word::Bits(0)))?;
        (self.padding_start, self.lacks_scheduling) = (Some(start), lacked);
        Ok(())
    }

    /// Padding lets a person add and remove instructions without moving every `.sched`.
    fn scheduling_word(&mut self, at: &'a str, bits: u64) -> Parsed<'a, ()> {
        while !is_scheduling_word(self.address()) {
            self.words.push(Word::Instruction(NOP));
            self.lacks_scheduling = true;
        }
        self.push(at, Word::Bits(bits))
    }

    fn push(&mut self, at: &'a str, word: Word<'a>) -> Parsed<'a, ()> {
        if self.words.len() >= MAX_WORDS {
            return Err(ParseError::new(at, format!("the program is past the limit of {MAX_WORDS} words")));
        }
        self.bind_labels()?;
        self.words.push(word);
        Ok(())
    }

    fn bind_labels(&mut self) -> Parsed<'a, ()> {
        let address = self.address();
        for name in self.waiting.drain(..) {
            if !literal::is_label(name) {
                return Err(ParseError::expected("a label's name", name));
            }
            if self.labels.insert(name.to_ascii_lowercase(), address).is_some() {
                return Err(ParseError::new(name, format!("the label {} is defined twice", quote(name))));
            }
        }
        Ok(())
    }
}
