//! BFSHA, the shader archive of Nintendo's model library. Each of its shading models has a BNSH file, and names for the
//! resources of its programs.

use std::collections::BTreeMap;

use maxrec_interface::{Names, Stage};

use super::binary::Binary;
use crate::Error;

pub(crate) const MAGIC: &[u8] = b"FSHA";
const MODELS: usize = 0x48;
const MOST_UNIFORMS: usize = 1 << 14;

/// What differs between the versions. The offsets in a model are those of its pointers to arrays, each of which a pointer
/// to a dictionary follows if it has names.
#[derive(Clone, Copy)]
pub(super) struct Version {
    model_bytes: usize,
    blocks: usize,
    buffers: Option<usize>,
    programs: usize,
    program_count: usize,
    program_bytes: usize,
    /// In a program: its tables of bindings for images, blocks and buffers, after that for samplers; then its variation.
    tables: [Option<usize>; 3],
    variation: usize,
    /// The stages that have a column in such a table, and the number of its columns.
    stages: (&'static [Stage], usize),
}

const ATTRIBUTES: usize = 0x28;
const SAMPLERS: usize = 0x38;
const IMAGES: usize = 0x48;
/// From a model's pointer to its programs.
const SHADER_FILE: usize = 32;

pub(super) fn version(archive: Binary) -> Result<Version, Error> {
    use Stage::*;
    const FOUR: &[Stage] = &[Vertex, Geometry, Fragment, Compute];
    let oldest = Version {
        model_bytes: 0xc0,
        blocks: 0x48,
        buffers: None,
        programs: 0x60,
        program_count: 0xac,
        program_bytes: 0x30,
        tables: [None, Some(8), None],
        variation: 16,
        stages: (FOUR, 4),
    };
    let seventh = Version {
        model_bytes: 0xe8,
        buffers: Some(0x60),
        programs: 0x78,
        program_count: 0xd8,
        program_bytes: 0x38,
        tables: [None, Some(8), Some(16)],
        variation: 24,
        ..oldest
    };
    let eighth = Version {
        model_bytes: 0x100,
        blocks: 0x58,
        buffers: Some(0x70),
        programs: 0x88,
        program_count: 0xe8,
        program_bytes: 0x40,
        tables: [Some(8), Some(16), Some(24)],
        variation: 32,
        stages: (FOUR, 6),
    };
    match archive.major_version()? {
        3 | 4 => Ok(oldest),
        5 | 6 => Ok(Version { program_bytes: 0x38, ..oldest }),
        7 => Ok(seventh),
        8 => Ok(eighth),
        9 => Ok(Version { stages: (&[Vertex, Fragment], 2), ..eighth }),
        _ => Err(Error::Field { offset: 0xa, reason: "the archive's version is not from 3 to 9" }),
    }
}

pub(super) struct Model {
    pub(super) place: usize,
    pub(super) shader_file: usize,
    /// For the place of each variation, that of the first program which has it.
    pub(super) programs: BTreeMap<usize, usize>,
}

pub(super) fn models(archive: Binary) -> Result<impl Iterator<Item = Result<Model, Error>>, Error> {
    let (version, count) = (version(archive)?, archive.keys(MODELS + 8)?.len());
    let models = archive.range(archive.pointer(MODELS)?.unwrap_or(0), count * version.model_bytes)?;
    Ok(models.step_by(version.model_bytes).map(move |place| {
        let (first, count) =
            (archive.pointer(place + version.programs)?, archive.number(place + version.program_count, 2)?);
        let programs =
            archive.range(first.unwrap_or(0), count * version.program_bytes)?.step_by(version.program_bytes).rev();
        let programs = programs
            .map(|program| Ok((archive.required(program + version.variation)?, program)))
            .collect::<Result<_, Error>>()?;
        Ok(Model { place, shader_file: archive.required(place + version.programs + SHADER_FILE)?, programs })
    }))
}

/// Adds the names that a model gives one stage of a program.
pub(super) fn add_names(
    archive: Binary,
    [model, program]: [usize; 2],
    stage: Stage,
    names: &mut Names,
) -> Result<(), Error> {
    let version = version(archive)?;
    // Each resource that the stage has: its number in the model, its binding and its name.
    let bound = |list: Option<usize>, table: Option<usize>| -> Result<Vec<(usize, u32, String)>, Error> {
        let ((stages, columns), mut all) = (version.stages, Vec::new());
        let Some(((list, table), column)) = list.zip(table).zip(stages.iter().position(|&it| it == stage)) else {
            return Ok(all);
        };
        let Some(table) = archive.pointer(program + table)? else { return Ok(all) };
        for (index, name) in archive.keys(model + list + 8)?.into_iter().enumerate() {
            let binding = archive.number(table + 4 * (columns * index + column), 4)? as u32;
            all.extend((binding.cast_signed() >= 0).then_some((index, binding, name)));
        }
        Ok(all)
    };
    let ([images, blocks, buffers], by_binding) = (version.tables, |(_, binding, name)| (binding, name));
    names.samplers.extend(bound(Some(SAMPLERS), Some(0))?.into_iter().map(by_binding));
    names.images.extend(bound(Some(IMAGES), images)?.into_iter().map(by_binding));
    names.buffers.extend(bound(version.buffers, buffers)?.into_iter().map(by_binding));

    let mut count = 0;
    for (index, binding, name) in bound(Some(version.blocks), blocks)? {
        let block = archive.required(model + version.blocks)? + 32 * index;
        for (index, name) in archive.keys(block + 8)?.into_iter().enumerate() {
            // It counts from 1, and is 0 for a uniform that no program reads.
            let offset = archive.number(archive.required(block)? + 16 * index + 12, 2)? as u32;
            names.uniforms.extend(offset.checked_sub(1).map(|offset| ((binding, offset), name)));
            count += 1;
        }
        if count > MOST_UNIFORMS {
            return Err(Error::Field { offset: block, reason: "a program is past the limit of 16,384 uniforms" });
        }
        names.blocks.insert(binding, name);
    }
    for (index, name) in
        archive.keys(model + ATTRIBUTES + 8)?.into_iter().enumerate().filter(|_| stage == Stage::Vertex)
    {
        let location = archive.number(archive.required(model + ATTRIBUTES)? + 2 * index + 1, 1)? as u32;
        names.inputs.extend((location < 0x80).then_some((location, name)));
    }
    Ok(())
}
