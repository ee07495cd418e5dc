//! The `vulkan.bin` of yuzu and Eden.
//!
//! A record is its stages, each with its code and the answers that were asked for, and then the pipeline's key. No
//! length or mark sets one off from the next, so reading ends at the first whose size cannot be told.

mod stage;
mod state;
mod texels;

use std::io::{BufRead, Read, Take};
use std::ops::RangeInclusive;

use maxrec_engine::DrawState;
use maxrec_interface::Stage;
use stage::{Stored, VERTEX_A};

use super::fields::{Fields, RecordError};
use super::{Cache, LONE_FIRST_HALF, draw};
use crate::bytes::word_at;
use crate::{Error, Program};

pub(crate) const MAGIC: &[u8; 8] = b"yuzucach";
/// The signature and the version.
const HEADER_BYTES: u64 = MAGIC.len() as u64 + 4;
const VERSIONS: RangeInclusive<u32> = 11..=18;
const COMPUTE_KEY_BYTES: u64 = 24;
const HASHES_BYTES: u64 = 6 * 8;

pub(crate) struct Reader<R> {
    /// Its limit counts the bytes that are read.
    source: Take<R>,
    length: Option<u64>,
    version: u32,
    is_lost: bool,
}

impl<R: BufRead> Reader<R> {
    pub(crate) fn new(source: R, length: Option<u64>) -> Result<Self, Error> {
        let (mut source, mut head) = (source.take(u64::MAX), Vec::new());
        source.by_ref().take(HEADER_BYTES).read_to_end(&mut head)?;
        if !head.starts_with(MAGIC) {
            return Err(Error::Foreign("yuzu cache"));
        }
        if (head.len() as u64) < HEADER_BYTES {
            return Err(Error::Short { part: "header", end: HEADER_BYTES, length: head.len() });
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
    fn read_stored(&mut self) -> Result<(Vec<Stored>, Option<Vec<u8>>), RecordError> {
        let count = self.source.u32()?;
        if !(1..=6).contains(&count) {
            return Err("the number of stages is not from 1 to 6".into());
        }
        let stages = (0..count).map(|_| Stored::read(&mut self.source)).collect::<Result<Vec<_>, _>>()?;
        if stages[0].number == Stage::Compute as u32 {
            self.source.run(COMPUTE_KEY_BYTES)?;
            return Ok((stages, None));
        }
        self.source.run(HASHES_BYTES)?;
        Ok((stages, Some(self.source.run(state::bytes(self.version))?)))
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
        programs.map_err(|error| error.at(record, "the cache", offset))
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
    let viewport_transform_off = stages.iter().any(|stage| !stage.transforms_viewport);
    let mut first_half = stages.pop_if(|stage| stage.number == VERTEX_A);
    if first_half.is_some() && stages.first().is_none_or(|stage| stage.number != Stage::Vertex as u32) {
        return Err(LONE_FIRST_HALF);
    }
    let programs = stages.into_iter().map(|stage| stage.into_program(first_half.take()));
    let mut programs = programs.collect::<Result<Vec<_>, _>>()?;
    if let Some(state) = state {
        draw::apply(&DrawState { viewport_transform_off, ..state::read(state, version) }, &mut programs)?;
    }
    Ok(programs)
}
