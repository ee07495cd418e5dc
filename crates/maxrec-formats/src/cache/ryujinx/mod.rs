//! The shader cache of Ryujinx.
//!
//! `shared.toc` lists the records in `shared.data`. Each names its programs by their indices in `guest.toc`, which
//! lists the code in `guest.data`. Since every record is found through a table, damage to one spoils no other.

mod packed;
mod state;

use std::io::{BufReader, Read, Seek, SeekFrom};

use maxrec_interface::{CONSTANT_BUFFER_BYTES, Stage};
use packed::Budget;
use state::State;

use super::fields::{Fields, RecordError};
use super::{Cache, LONE_FIRST_HALF, MOST_CODE_BYTES, TOO_MUCH_CODE};
use crate::bytes::word_at;
use crate::{Error, Program};

pub(crate) const GUEST_MAGIC: &[u8; 4] = b"TOCG";
pub(crate) const SHARED_MAGIC: &[u8; 4] = b"TOCS";
pub(crate) const SHARED_TOC: &str = "shared.toc";
pub(crate) const FILES: [&str; 4] = ["guest.toc", "guest.data", SHARED_TOC, "shared.data"];

/// The major number is in the high half.
const GUEST_VERSION: u32 = 0x1_0001;
const SHARED_VERSION: u32 = 0x1_0002;
const HEADER_BYTES: u64 = 32;
const GUEST_ENTRY_BYTES: u64 = 16;
const SHARED_ENTRY_BYTES: u64 = 8;
const MOST_RECORD_BYTES: u64 = 1 << 20;

/// One of the four files.
struct Part<R> {
    name: &'static str,
    source: R,
    length: u64,
}

impl<R: Read + Seek> Part<R> {
    fn new(name: &'static str, mut source: R) -> Result<Self, Error> {
        let length = source.seek(SeekFrom::End(0)).map_err(|cause| Error::Part { name, cause })?;
        Ok(Self { name, source, length })
    }

    /// Checks the header of a table. One that is empty has not been started.
    fn check(&mut self, magic: &[u8; 4], version: u32, kind: &'static str) -> Result<(), Error> {
        let mut header = Vec::new();
        self.source.rewind()?;
        self.source.by_ref().take(HEADER_BYTES).read_to_end(&mut header)?;
        match word_at(&header, 4) {
            _ if header.is_empty() => Ok(()),
            _ if !header.starts_with(magic) => Err(Error::Foreign(kind)),
            _ if self.length < HEADER_BYTES => {
                Err(Error::Short { part: "table's header", end: HEADER_BYTES, length: header.len() })
            }
            found if found != version => Err(Error::Version { found, lowest: version, highest: version }),
            _ => Ok(()),
        }
    }

    /// Reads from an offset on, for a record.
    fn at<T>(
        &mut self,
        record: u64,
        offset: u64,
        read: impl FnOnce(&mut BufReader<&mut R>) -> Result<T, RecordError>,
    ) -> Result<T, Error> {
        let result = if offset < self.length {
            self.source.seek(SeekFrom::Start(offset))?;
            read(&mut BufReader::with_capacity(packed::BUFFER_BYTES, &mut self.source))
        } else {
            Err("it lies past the end of the file".into())
        };
        result.map_err(|error| error.at(record, self.name, offset))
    }
}

pub(crate) struct Reader<R> {
    guest_toc: Part<R>,
    guest_data: Part<R>,
    shared_toc: Part<R>,
    shared_data: Part<R>,
    /// Where the next entry of `shared.toc` is.
    position: u64,
    budget: Budget,
}

impl<R: Read + Seek> Reader<R> {
    /// The files are in the order of [`FILES`].
    pub(crate) fn new([guest_toc, guest_data, shared_toc, shared_data]: [R; 4]) -> Result<Self, Error> {
        let (mut guest_toc, guest_data) = (Part::new(FILES[0], guest_toc)?, Part::new(FILES[1], guest_data)?);
        let (mut shared_toc, shared_data) = (Part::new(FILES[2], shared_toc)?, Part::new(FILES[3], shared_data)?);
        shared_toc.check(SHARED_MAGIC, SHARED_VERSION, "Ryujinx shared.toc")?;
        guest_toc.check(GUEST_MAGIC, GUEST_VERSION, "Ryujinx guest.toc")?;
        let lengths = [guest_toc.length, guest_data.length, shared_toc.length, shared_data.length];
        let budget = Budget::new(lengths.into_iter().fold(0, u64::saturating_add));
        Ok(Self { guest_toc, guest_data, shared_toc, shared_data, position: HEADER_BYTES, budget })
    }

    /// The code and the constants of an entry of `guest.toc`.
    fn read_guest(&mut self, record: u64, index: u32) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let entry = HEADER_BYTES + GUEST_ENTRY_BYTES * u64::from(index);
        let [offset, code_bytes, constant_bytes] = self.guest_toc.at(record, entry, |toc| match toc.words()? {
            [_, code_bytes, _] if u64::from(code_bytes) > MOST_CODE_BYTES => Err(TOO_MUCH_CODE.into()),
            [_, _, constant_bytes] if constant_bytes > CONSTANT_BUFFER_BYTES => {
                Err("the constants are larger than a constant buffer".into())
            }
            entry => Ok(entry),
        })?;
        self.guest_data.at(record, offset.into(), |data| {
            let constants = data.run(constant_bytes.into())?;
            self.budget.spend(constant_bytes.into())?;
            Ok((
                packed::read(data, code_bytes.into(), &mut self.budget, |code| code.run(code_bytes.into()))?,
                constants,
            ))
        })
    }
}

/// The entry of `guest.toc` for VertexA and then for each stage, and the state.
fn read_stored(source: &mut dyn Read) -> Result<([Option<u32>; 7], State), RecordError> {
    const COMPUTE: u32 = 1 << (Stage::Compute as u32 + 1);
    let mask = match source.u32()? {
        0 => COMPUTE,
        COMPUTE.. => return Err("it has a stage that is unknown".into()),
        mask if mask & 3 == 1 => return Err(LONE_FIRST_HALF.into()),
        mask => mask,
    };
    let mut indices = [None; 7];
    for (bit, index) in indices.iter_mut().enumerate() {
        *index = (mask >> bit & 1 != 0).then(|| source.u32()).transpose()?;
    }
    Ok((indices, State::read(source, mask == COMPUTE)?))
}

impl<R: Read + Seek + Send> Cache for Reader<R> {
    fn is_finished(&mut self) -> bool {
        self.position >= self.shared_toc.length || self.budget.is_spent()
    }

    fn read_record(&mut self, record: u64) -> Result<Vec<Program>, Error> {
        let entry = self.position;
        self.position += SHARED_ENTRY_BYTES;
        let offset = self.shared_toc.at(record, entry, |toc| toc.u64())?;
        let ([first_half, indices @ ..], state) = self
            .shared_data
            .at(record, offset, |data| packed::read(data, MOST_RECORD_BYTES, &mut self.budget, read_stored))?;

        let mut programs = Vec::new();
        for (stage, index) in Stage::ALL.into_iter().zip(indices) {
            let Some(index) = index else { continue };
            let (code, mut constants) = self.read_guest(record, index)?;
            let mut program = Program::new(stage, code);
            if let Some(index) = first_half.filter(|_| stage == Stage::Vertex) {
                let (code, own_constants) = self.read_guest(record, index)?;
                program.add_first_half(&code);
                // Each half has as much of one buffer as it reads.
                constants = std::cmp::max_by_key(own_constants, constants, Vec::len);
            }
            program.set_own_constants(&constants);
            programs.push(program);
        }
        state
            .apply(&mut programs)
            .map_err(|reason| RecordError::from(reason).at(record, self.shared_data.name, offset))?;
        Ok(programs)
    }

    fn progress(&self) -> (u64, u64) {
        (self.position - HEADER_BYTES, self.shared_toc.length.saturating_sub(HEADER_BYTES))
    }
}
