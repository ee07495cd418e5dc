//! Goes through the variations of a BNSH or a BFSHA file.

use super::binary::Binary;
use super::bnsh::Blobs;
use super::{bfsha, bnsh};
use crate::cache::Cache;
use crate::{Error, Format, Program, nvn};

const MOST_VARIATIONS: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(super) struct Variation {
    /// The start of its BNSH file, and its own place.
    base: usize,
    place: usize,
    /// In an archive, its model and a program that has it.
    owner: Option<[usize; 2]>,
}

impl Variation {
    pub(super) fn file(self, all: &[u8]) -> Binary<'_> {
        Binary { all, base: self.base }
    }

    pub(super) fn blobs(self, all: &[u8]) -> Result<Vec<Blobs>, Error> {
        bnsh::blobs(self.file(all), self.place)
    }
}

pub(super) fn variations(all: &[u8], format: Format) -> Result<Vec<Variation>, Error> {
    let places = |base| bnsh::variations(Binary::new(all, base, bnsh::MAGIC, "BNSH")?);
    if format == Format::Bnsh {
        return Ok(places(0)?.map(|place| Variation { base: 0, place, owner: None }).collect());
    }
    let (mut variations, mut programs) = (Vec::new(), 0);
    for model in bfsha::models(Binary::new(all, 0, bfsha::MAGIC, "BFSHA")?)? {
        let model = model?;
        let base = model.shader_file;
        let owner = |place| model.programs.get(&place).map(|&program| [model.place, program]);
        variations.extend(places(base)?.map(|place| Variation { base, place, owner: owner(place) }));
        programs += model.programs.len();
        if variations.len().max(programs) > MOST_VARIATIONS {
            return Err(Error::Field {
                offset: model.place,
                reason: "the archive is past the limit of 262,144 variations",
            });
        }
    }
    Ok(variations)
}

pub(crate) struct Reader {
    file: Vec<u8>,
    variations: Vec<Variation>,
    done: usize,
}

impl Reader {
    pub(crate) fn new(file: Vec<u8>, format: Format) -> Result<Self, Error> {
        Ok(Self { variations: variations(&file, format)?, file, done: 0 })
    }
}

impl Cache for Reader {
    fn is_finished(&mut self) -> bool {
        self.done == self.variations.len()
    }

    fn read_record(&mut self, _: u64) -> Result<Vec<Program>, Error> {
        let (variation, all) = (self.variations[self.done], &self.file[..]);
        self.done += 1;
        let read = |Blobs { stage, control, blob, .. }| {
            let mut program =
                nvn::from_blobs(&all[control.clone()], &all[blob]).map_err(|error| error.within(control.start))?;
            program.names = bnsh::names(variation.file(all), variation.place, stage)?;
            if let Some(owner) = variation.owner {
                bfsha::add_names(Binary { all, base: 0 }, owner, stage, &mut program.names)?;
            }
            Ok(program)
        };
        variation.blobs(all)?.into_iter().map(read).collect()
    }

    fn progress(&self) -> (u64, u64) {
        (self.done as u64, self.variations.len() as u64)
    }
}
