//! The frame of Nintendo's binary files: pointers that count from the file's start, strings, dictionaries, and a table of
//! all pointers by which a game relocates them.

use std::ops::Range;

use crate::Error;
use crate::bytes::{set_word, word, word_at};

const MOST_NAMES: usize = 4096;
const LONGEST_NAME: usize = 1024;

/// The offsets in a file's header.
mod header {
    pub(super) const VERSION: usize = 0xa;
    pub(super) const BYTE_ORDER: usize = 0xc;
    pub(super) const NAME: usize = 0x10;
    pub(super) const FIRST_BLOCK: usize = 0x16;
    pub(super) const RELOCATIONS: usize = 0x18;
    pub(super) const FILE_BYTES: usize = 0x1c;
}

/// A file, which may lie within another. Its places count from the start of the outermost.
#[derive(Clone, Copy)]
pub(super) struct Binary<'a> {
    pub(super) all: &'a [u8],
    pub(super) base: usize,
}

impl<'a> Binary<'a> {
    pub(super) fn new(all: &'a [u8], base: usize, magic: &[u8], name: &'static str) -> Result<Self, Error> {
        let this = Self { all, base };
        if this.bytes(base, magic.len())? != magic {
            return Err(Error::Foreign(name));
        }
        match this.number(base + header::BYTE_ORDER, 2)? {
            0xfeff => Ok(this),
            _ => Err(Error::Field {
                offset: base + header::BYTE_ORDER,
                reason: "it is not little-endian, as a Switch's files are",
            }),
        }
    }

    pub(super) fn major_version(self) -> Result<usize, Error> {
        self.number(self.base + header::VERSION, 2)
    }

    pub(super) fn range(self, start: usize, length: usize) -> Result<Range<usize>, Error> {
        match start.checked_add(length).filter(|&end| end <= self.all.len()) {
            Some(end) => Ok(start..end),
            None => Err(Error::Short { part: "data", end: start as u64 + length as u64, length: self.all.len() }),
        }
    }

    fn bytes(self, start: usize, length: usize) -> Result<&'a [u8], Error> {
        Ok(&self.all[self.range(start, length)?])
    }

    /// A number of up to four bytes.
    pub(super) fn number(self, at: usize, bytes: usize) -> Result<usize, Error> {
        Ok(word(self.bytes(at, bytes)?) as usize)
    }

    /// Where a pointer leads, unless it is null. No file that is read is so large that its high half matters.
    pub(super) fn pointer(self, at: usize) -> Result<Option<usize>, Error> {
        match self.number(at, 4)? {
            0 => Ok(None),
            offset if offset <= self.all.len() - self.base => Ok(Some(self.base + offset)),
            _ => Err(Error::Field { offset: at, reason: "it points past the end of the file" }),
        }
    }

    pub(super) fn required(self, at: usize) -> Result<usize, Error> {
        self.pointer(at)?.ok_or(Error::Field { offset: at, reason: "a pointer that is needed is null" })
    }

    /// The keys of the dictionary that a pointer leads to, in the order of its values.
    pub(super) fn keys(self, at: usize) -> Result<Vec<String>, Error> {
        let Some(dictionary) = self.pointer(at)? else { return Ok(Vec::new()) };
        let count = self.number(dictionary + 4, 4)?;
        if count > MOST_NAMES {
            return Err(Error::Field {
                offset: dictionary + 4,
                reason: "a dictionary is past the limit of 4,096 names",
            });
        }
        // The first node is the root of its tree.
        let key = |node: usize| {
            let string = self.required(dictionary + 8 + 16 * node + 8)?;
            Ok(String::from_utf8_lossy(self.bytes(string + 2, self.number(string, 2)?.min(LONGEST_NAME))?).into())
        };
        (1..=count).map(key).collect()
    }

    /// The words that must grow if bytes are inserted at a place: those that point past it, and sizes that span it.
    pub(super) fn words_to_move(self, place: usize) -> Result<Vec<usize>, Error> {
        let (base, table) = (self.base, self.required(self.base + header::RELOCATIONS)?);
        if self.bytes(table, 4)? != b"_RLT" {
            return Err(Error::Field { offset: table, reason: "the relocation table is missing" });
        }
        let (mut places, mut sizes) =
            (vec![base + header::NAME, base + header::RELOCATIONS, table + 4], vec![base + header::FILE_BYTES]);
        let spans = |start: usize, size: usize| {
            start < place && place <= start.saturating_add(word_at(self.all, size) as usize)
        };

        let mut block = Some(base + self.number(base + header::FIRST_BLOCK, 2)?).filter(|&block| block > base);
        while let Some(start) = block.filter(|&start| start < place) {
            sizes.extend([start + 4, start + 8].into_iter().filter(|&size| spans(start, size)));
            block = Some(self.number(start + 4, 4)?).filter(|&step| step >= 12).map(|step| start.saturating_add(step));
        }

        let sections = self.range(table + 16, self.number(table + 8, 4)?.saturating_mul(24))?;
        let mut entries = 0;
        for section in sections.clone().step_by(24) {
            places.push(section + 8);
            sizes.extend(
                Some(section + 12)
                    .filter(|&size| spans(base.saturating_add(word_at(self.all, section + 8) as usize), size)),
            );
            entries = self.number(section + 20, 4)?.saturating_add(entries);
        }
        for entry in self.range(sections.end, entries.saturating_mul(8))?.step_by(8) {
            let (first, records) = (base.saturating_add(self.number(entry, 4)?), self.number(entry + 4, 2)?);
            let (pointers, others) = (self.number(entry + 6, 1)?, self.number(entry + 7, 1)?);
            if places.len() + records * pointers.max(1) > self.all.len() {
                return Err(Error::Field {
                    offset: entry,
                    reason: "the relocation table has more pointers than the file could hold",
                });
            }
            let starts = (0..records).map(|record| first.saturating_add(8 * record * (pointers + others)));
            places.extend(
                starts
                    .flat_map(|start| (0..pointers).map(move |pointer| start.saturating_add(8 * pointer)))
                    .chain([entry]),
            );
        }
        places.retain(|&at| at < self.all.len() && base.saturating_add(word_at(self.all, at) as usize) >= place);
        Ok([places, sizes].concat())
    }
}

/// Inserts bytes, and adds their number to some words.
pub(super) fn insert(file: &mut Vec<u8>, place: usize, bytes: &[u8], mut words: Vec<usize>) {
    words.sort_unstable();
    words.dedup();
    for at in words {
        let moved = word_at(file, at).wrapping_add(bytes.len() as u32);
        set_word(file, at, moved);
    }
    file.splice(place..place, bytes.iter().copied());
}
