//! Puts a program into a BNSH or a BFSHA file.

use super::binary::{Binary, insert};
use super::bnsh::{self, Blobs, code};
use super::reader::variations;
use crate::bytes::set_word;
use crate::program::ALIGNMENT;
use crate::{Error, Format, Program, nvn};

/// The code must lie in the file's memory pool, which has whole pages.
const PAGE_BYTES: usize = 4096;
const POOL_BYTES: usize = 4;
const POOL_START: usize = 8;

pub(crate) fn replace(all: &[u8], format: Format, variation: usize, program: &Program) -> Result<Vec<u8>, Error> {
    let (variations, absent) = (variations(all, format)?, || Error::Unusable("the file has no such program"));
    let variation = *variations.get(variation).ok_or_else(absent)?;
    let own = variation.blobs(all)?.into_iter().find(|it| it.stage == program.request.stage).ok_or_else(absent)?;
    let [control, blob] = nvn::replace(&all[own.control.clone()], &all[own.blob.clone()], program)?;
    let (changes_control, changes_blob) = (control != all[own.control.clone()], blob != all[own.blob.clone()]);

    // Variations share the blobs that are equal, and the others must keep theirs.
    let mut others = variations
        .iter()
        .flat_map(|it| it.blobs(all).unwrap_or_default())
        .filter(|it| it.description != own.description);
    let is_shared = |it: Blobs| changes_control && it.control == own.control || changes_blob && it.blob == own.blob;
    let mut file = all.to_vec();
    if blob.len() == own.blob.len() && !others.any(is_shared) {
        file[own.control].copy_from_slice(&control);
        file[own.blob].copy_from_slice(&blob);
        return Ok(file);
    }

    let shaders = variation.file(all);
    let pool = shaders.required(shaders.base + bnsh::POOL)?;
    let end = shaders.range(shaders.required(pool + POOL_START)?, shaders.number(pool + POOL_BYTES, 4)?)?.end;
    if own.description >= end {
        return Err(Error::Field {
            offset: pool,
            reason: "the memory pool lies before the programs, so it cannot grow",
        });
    }
    let mut moved = [shaders.words_to_move(end)?, vec![pool + POOL_BYTES]].concat();
    if format == Format::Bfsha {
        moved.extend(Binary { all, base: 0 }.words_to_move(end)?);
    }
    let (mut added, mut starts) = (Vec::new(), Vec::new());
    for part in [&blob, &control] {
        starts.push((end - shaders.base + added.len()).next_multiple_of(ALIGNMENT));
        added.resize(starts[starts.len() - 1] + shaders.base - end, 0);
        added.extend(part);
    }
    added.resize(added.len().next_multiple_of(PAGE_BYTES), 0);
    insert(&mut file, end, &added, moved);
    for (field, value) in [(code::BLOB, starts[0]), (code::CONTROL, starts[1]), (code::BLOB_BYTES, blob.len())] {
        set_word(&mut file, own.description + field, value as u32);
    }
    Ok(file)
}
