//! Whole programs: labels, scheduling words and constant data.

use std::collections::BTreeSet;

use maxrec_interface::{CONSTANT_BUFFER_BYTES, ErrorKind, Stage};

use super::directives::{self, Settings};
use super::literal::{self, Labels};
use super::source::{self, ParseError, Parsed, Statement, SyntaxError, quote};
use super::{Listing, instruction, print};
use crate::Header;
use crate::schedule::{NEUTRAL, is_scheduling_word};

const NOP: &str = "NOP";
/// As many words as a relative branch can span.
const MAX_WORDS: usize = 1 << 21;
const CONSTANTS_PER_LINE: usize = 8;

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
    assemble_text(text).map_err(|error| error.locate(text))
}

fn assemble_text(text: &str) -> Parsed<'_, Listing> {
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
                ".constants" => constants.extend(source::items(arguments)),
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
    Ok(listing)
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
}

impl<'a> Placed<'a> {
    fn address(&self) -> u32 {
        8 * self.words.len() as u32
    }

    fn instruction(&mut self, at: &'a str, word: Word<'a>) -> Parsed<'a, ()> {
        if is_scheduling_word(self.address()) {
            self.words.push(Word::Bits(NEUTRAL));
        }
        self.push(at, word)
    }

    /// Padding lets a person add and remove instructions without moving every `.sched`.
    fn scheduling_word(&mut self, at: &'a str, bits: u64) -> Parsed<'a, ()> {
        while !is_scheduling_word(self.address()) {
            self.words.push(Word::Instruction(NOP));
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

/// The text of a program, which [`assemble`] turns into the same bytes. A last word cut short is filled with zeros.
///
/// # Errors
///
/// If a graphics program's header is bad, or is that of another stage.
pub fn disassemble(listing: &Listing) -> Result<String, ErrorKind> {
    let (header, code) = match listing.request.stage {
        Stage::Compute => (None, &listing.code[..]),
        requested => match Header::parse(&listing.code)? {
            header if header.stage() == requested => (Some(header), &listing.code[Header::BYTES..]),
            header => return Err(ErrorKind::WrongStage { requested, found: header.stage() }),
        },
    };
    let mut text = directives::print(listing, header.as_ref());
    for line in listing.constants.chunks(CONSTANTS_PER_LINE) {
        let words: Vec<_> = line.iter().map(|word| format!("{word:#010x}")).collect();
        text += &format!(".constants {}\n", words.join(", "));
    }
    text.push('\n');

    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let words = || code.chunks(8).map(word).zip((0..=u32::MAX).step_by(8));
    let instructions = words().filter(|&(_, address)| !is_scheduling_word(address));
    let targets = instructions.filter_map(|(word, address)| print::relative_target(word, address));
    let targets: BTreeSet<_> =
        targets.filter(|target| target % 8 == 0 && (0..code.len() as i64).contains(target)).collect();
    let label = |address: i64| targets.contains(&address).then(|| format!("L_{address:04x}"));

    for (word, address) in words() {
        if let Some(name) = label(address.into()) {
            text += &format!("{name}:\n");
        }
        let line = if is_scheduling_word(address) {
            format!(".sched {word:#018x}")
        } else {
            print::labelled(word, address, &label)
        };
        text += &format!("    /*{address:04x}*/  {line}\n");
    }
    Ok(text)
}
