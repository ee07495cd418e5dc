//! Reads the two blobs, or one alone.

use std::path::Path;

use maxrec_interface::{CONSTANT_BUFFER_BYTES, Layout, Stage};
use maxrec_isa::Header;

use super::control;
use super::partners::Partners;
use crate::bytes::{word_at, words_at};
use crate::program::ALIGNMENT;
use crate::{Error, Hints, Program, code, dksh, infer, names, note};

const PROGRAM_MAGIC: [u8; 4] = 0x1234_5678_u32.to_le_bytes();
pub(crate) const CONTROL_MAGIC: [u8; 4] = 0x9876_1234_u32.to_le_bytes();
/// Where the header is in a program blob.
const ENTRY: usize = 0x30;
/// uam-nvn can write both blobs to one file, each after its size in this many bytes.
pub(super) const SIZE_BYTES: usize = 8;

/// Whether a file starts with either blob.
pub(crate) fn has_signature(file: &[u8]) -> bool {
    let is_sized = word_at(file, 4) == 0 && file.get(SIZE_BYTES..).is_some_and(|rest| rest.starts_with(&PROGRAM_MAGIC));
    file.starts_with(&PROGRAM_MAGIC) || file.starts_with(&CONTROL_MAGIC) || is_sized
}

/// Whether a file has a program blob, and is not just a control blob.
pub(crate) fn has_program(file: &[u8]) -> bool {
    has_signature(file) && split(file).1.is_some()
}

/// The control blob and the program blob of a file that has either or both.
pub(super) fn split(file: &[u8]) -> (Option<&[u8]>, Option<&[u8]>) {
    let starts = |from: usize, magic: [u8; 4]| (from..file.len()).filter(move |&at| file[at..].starts_with(&magic));
    if file.starts_with(&CONTROL_MAGIC) {
        let start = starts(control::LEAST_BYTES, PROGRAM_MAGIC).next();
        return (Some(&file[..start.unwrap_or(file.len())]), start.map(|start| &file[start..]));
    }
    let first = if file.starts_with(&PROGRAM_MAGIC) { 0 } else { SIZE_BYTES };
    // Constants may hold the signature too, but are not followed by the version.
    let start = starts(first + ENTRY, CONTROL_MAGIC).rfind(|&at| word_at(file, at + 4) == 1);
    (start.map(|start| &file[start..]), file.get(first..start.unwrap_or(file.len())))
}

/// Whether a control blob states the stage of a program blob, and its size with or without padding.
pub(super) fn belong_together(control: &[u8], program: &[u8]) -> bool {
    let padded = |bytes: u64| bytes.next_multiple_of(ALIGNMENT as u64);
    let stage = program.get(ENTRY..).and_then(code::header).map(|header| header.stage());
    control.starts_with(&CONTROL_MAGIC)
        && stage.is_none_or(|stage| dksh::STAGES.get(word_at(control, control::STAGE) as usize) == Some(&stage))
        && program.starts_with(&PROGRAM_MAGIC)
        && padded(word_at(control, control::BLOB_BYTES).into()) == padded(program.len() as u64)
}

/// Reads a file that has either blob or both. The other is looked for beside it.
pub(crate) fn read(file: &[u8], hints: Hints, path: Option<&Path>, partners: &mut Partners) -> Result<Program, Error> {
    if !has_signature(file) {
        return Err(Error::Foreign("NVN program"));
    }
    let program = match split(file) {
        (Some(control), Some(blob)) => with_control(control, blob)?,
        (None, Some(blob)) => match partners.find(path, |other| belong_together(other, blob)) {
            Some(control) => with_control(&control, blob)?,
            None => alone(blob, hints.stage.or_else(|| names::stage(path?)))?,
        },
        (_, None) => {
            let reason = "an NVN control blob holds no code, and no program of its name and size is beside it";
            with_control(
                file,
                &partners.find(path, |other| belong_together(file, other)).ok_or(Error::Unusable(reason))?,
            )?
        }
    };
    Ok(for_nvn(program))
}

pub(crate) fn from_blobs(control: &[u8], blob: &[u8]) -> Result<Program, Error> {
    if !control.starts_with(&CONTROL_MAGIC) {
        return Err(Error::Field { offset: 0, reason: "no NVN control blob is there" });
    }
    with_control(control, blob).map(for_nvn)
}

fn for_nvn(mut program: Program) -> Program {
    program.guest.layout = Some(Layout::Nvn);
    program.notes.extend((program.request.stage == Stage::TessEval).then_some(note::TESSELLATION));
    program
}

fn with_control(control: &[u8], blob: &[u8]) -> Result<Program, Error> {
    if control.len() < control::LEAST_BYTES {
        return Err(Error::Short { part: "control blob", end: control::LEAST_BYTES as u64, length: control.len() });
    }
    let bad = |offset, reason| Error::Field { offset, reason };
    let section = |part, start: usize, bytes: usize| {
        let (start, bytes) = (word_at(control, start), word_at(control, bytes));
        let section = blob.get(start as usize..).and_then(|rest| rest.get(..bytes as usize));
        section.ok_or(Error::Short { part, end: u64::from(start) + u64::from(bytes), length: blob.len() })
    };
    let stage = dksh::STAGES.get(word_at(control, control::STAGE) as usize);
    let stage = *stage.ok_or(bad(control::STAGE, "the control blob's stage is unknown"))?;
    let code = section("code", control::ENTRY, control::PROGRAM_BYTES)?;

    let mut program = match stage {
        Stage::Compute => compute(control, code)?,
        _ => Program::new(stage, code),
    };
    program.registers = word_at(control, control::REGISTERS);
    match word_at(control, control::CONSTANT_BYTES) {
        0 => {}
        1..=CONSTANT_BUFFER_BYTES => {
            program.set_own_constants(section("constant data", control::CONSTANTS, control::CONSTANT_BYTES)?);
        }
        _ => {
            return Err(bad(control::CONSTANT_BYTES, "the control blob's constants are larger than a constant buffer"));
        }
    }
    if stage == Stage::Fragment {
        let state = &mut program.request.state;
        [state.early_tests, state.post_depth_coverage, state.per_sample] =
            [control::EARLY_TESTS, control::POST_DEPTH_COVERAGE, control::PER_SAMPLE]
                .map(|offset| control.get(offset) == Some(&1));
    }
    Ok(program)
}

fn compute(control: &[u8], code: &[u8]) -> Result<Program, Error> {
    // uam-nvn leaves room for a header, though compute has none.
    let code = code.get(Header::BYTES..).filter(|_| !code::starts_well(code)).unwrap_or(code);
    let Some([x, y, z, shared_bytes, local_bytes, _, _, barriers]) = launch(control).map(|at| words_at(control, at))
    else {
        return infer::program(Stage::Compute, code.to_vec());
    };
    let mut program = Program::new(Stage::Compute, code);
    let launch = &mut program.request.launch;
    (launch.workgroup_size, launch.shared_bytes, launch.local_bytes) = ([x, y, z], shared_bytes, local_bytes);
    program.barriers = barriers;
    Ok(program)
}

/// Where a control blob has a launch that is possible.
pub(super) fn launch(control: &[u8]) -> Option<usize> {
    let is_possible = |[x, y, z]: [u32; 3]| (1..=1024).contains(&x.saturating_mul(y).saturating_mul(z));
    control::LAUNCHES.into_iter().find(|&offset| is_possible(words_at(control, offset)))
}

/// Reads a program blob without its control blob.
fn alone(blob: &[u8], stage: Option<Stage>) -> Result<Program, Error> {
    const CODE: usize = ENTRY + Header::BYTES;
    let from = |start: usize| blob.get(start..).unwrap_or_default();
    let header = code::header(from(ENTRY));
    let mut starts = [ENTRY, CODE, ALIGNMENT].into_iter();
    let start = if header.is_some() { Some(CODE) } else { starts.find(|&start| code::starts_well(from(start))) };
    let start = start.ok_or(Error::Field { offset: ENTRY, reason: "neither a program header nor code is there" })?;
    let end = code::end(from(start)).map_or(blob.len(), |length| start + length);

    let mut program = match (header, stage) {
        (Some(header), _) => Program::new(header.stage(), &blob[ENTRY..end]),
        (None, Some(stage)) => infer::program(stage, blob[start..end].to_vec())?,
        (None, None) => infer::compute(blob[start..end].to_vec())?,
    };
    let constants = from(end.next_multiple_of(ALIGNMENT));
    program.set_own_constants(&constants[..constants.len().min(CONSTANT_BUFFER_BYTES as usize)]);
    program.notes.push(note::NO_CONTROL);
    Ok(program)
}
