//! BNSH, the shader file of Nintendo's graphics library. Each of its variations has an NVN program for each stage.

use std::collections::BTreeMap;
use std::ops::Range;

use maxrec_interface::{Names, Stage};

use super::binary::Binary;
use crate::Error;

pub(crate) const MAGIC: &[u8] = b"BNSH";
const MOST_VARIATIONS: usize = 1 << 17;
const MOST_BLOB_BYTES: usize = 8 << 20;

const VARIATION_COUNT: usize = 0x7c;
const VARIATIONS: usize = 0x80;
pub(super) const POOL: usize = 0x88;
const VARIATION_BYTES: usize = 64;
const BINARY_PROGRAM: usize = 16;
const STAGES: usize = 8;
const REFLECTIONS: usize = 120;

/// The offsets in what describes one stage's code.
pub(super) mod code {
    pub(in crate::nn) const CONTROL: usize = 8;
    pub(in crate::nn) const BLOB: usize = 16;
    pub(in crate::nn) const BLOB_BYTES: usize = 24;
    pub(in crate::nn) const CONTROL_BYTES: usize = 28;
}

/// Where the two blobs of a program are.
#[derive(Clone)]
pub(super) struct Blobs {
    pub(super) stage: Stage,
    pub(super) description: usize,
    pub(super) control: Range<usize>,
    pub(super) blob: Range<usize>,
}

/// The place of each variation.
pub(super) fn variations(file: Binary) -> Result<impl Iterator<Item = usize> + use<>, Error> {
    let count = file.number(file.base + VARIATION_COUNT, 4)?;
    if count > MOST_VARIATIONS {
        return Err(Error::Field {
            offset: file.base + VARIATION_COUNT,
            reason: "it is past the limit of 131,072 variations",
        });
    }
    Ok(file
        .range(file.pointer(file.base + VARIATIONS)?.unwrap_or(0), count * VARIATION_BYTES)?
        .step_by(VARIATION_BYTES))
}

fn program(file: Binary, variation: usize) -> Result<usize, Error> {
    let at = variation + BINARY_PROGRAM;
    file.pointer(at)?
        .ok_or(Error::Field { offset: at, reason: "the variation has only source text, and no Maxwell code" })
}

pub(super) fn blobs(file: Binary, variation: usize) -> Result<Vec<Blobs>, Error> {
    let (program, mut all) = (program(file, variation)?, Vec::new());
    for stage in Stage::ALL {
        let Some(description) = file.pointer(program + STAGES + 8 * stage as usize)? else { continue };
        let part = |pointer: usize, bytes: usize| match file.number(description + bytes, 4)? {
            length @ ..=MOST_BLOB_BYTES => file.range(file.required(description + pointer)?, length),
            _ => Err(Error::Field { offset: description + bytes, reason: "a blob is past the limit of 8 MiB" }),
        };
        all.push(Blobs {
            stage,
            description,
            control: part(code::CONTROL, code::CONTROL_BYTES)?,
            blob: part(code::BLOB, code::BLOB_BYTES)?,
        });
    }
    Ok(all)
}

/// The names of a stage's reflection, if it has one.
pub(super) fn names(file: Binary, variation: usize, stage: Stage) -> Result<Names, Error> {
    const FIRST_INDICES: usize = 40;
    const BINDINGS: usize = 56;
    let mut names = Names::default();
    let Some(stages) = file.pointer(program(file, variation)? + REFLECTIONS)? else { return Ok(names) };
    let Some(reflection) = file.pointer(stages + 8 * stage as usize)? else { return Ok(names) };
    let lists: [&mut BTreeMap<u32, String>; 5] =
        [&mut names.inputs, &mut names.outputs, &mut names.samplers, &mut names.blocks, &mut names.buffers];
    for (list, names) in lists.into_iter().enumerate() {
        // All lists share one array of bindings, in which the inputs come first.
        let first = if list == 0 { 0 } else { file.number(reflection + FIRST_INDICES + 4 * (list - 1), 4)? & 0xffff };
        for (index, name) in file.keys(reflection + 8 * list)?.into_iter().enumerate() {
            let binding = file.number(file.required(reflection + BINDINGS)? + 4 * (first + index), 4)? as u32;
            names.extend((binding.cast_signed() >= 0).then_some((binding, name)));
        }
    }
    Ok(names)
}
