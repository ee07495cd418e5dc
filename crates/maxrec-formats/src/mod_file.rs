//! The file in which mod frameworks keep their own shaders: four offsets, then the NVN blobs of a fragment and a vertex
//! program, each of which may be padded.

use std::ops::Range;

use maxrec_interface::Stage;

use crate::bytes::{set_word, words_at};
use crate::program::ALIGNMENT;
use crate::{Error, Program, nvn};

/// The stages in the order of the offsets. Those of both control blobs come first.
const STAGES: [Stage; 2] = [Stage::Fragment, Stage::Vertex];
const HEADER_BYTES: usize = 16;

/// Whether the start of a file may be that of one. It has no signature of its own.
pub(crate) fn has_signature(head: &[u8]) -> bool {
    let offsets = words_at::<4>(head, 0).map(|offset| offset as usize);
    let mut controls = offsets[..2].iter().filter_map(|&offset| head.get(offset..offset.checked_add(4)?)).peekable();
    offsets.iter().all(|&offset| offset >= HEADER_BYTES)
        && controls.peek().is_some()
        && controls.all(|start| start == nvn::CONTROL_MAGIC)
}

/// Each part reaches up to the next.
fn parts(file: &[u8]) -> Result<[Range<usize>; 4], Error> {
    let offsets = words_at::<4>(file, 0).map(|offset| offset as usize);
    if let Some(at) = offsets.iter().position(|offset| !(HEADER_BYTES..file.len()).contains(offset)) {
        return Err(Error::Field { offset: 4 * at, reason: "the offset of a blob lies outside the file" });
    }
    Ok(offsets.map(|start| start..offsets.into_iter().filter(|&other| other > start).fold(file.len(), usize::min)))
}

pub(crate) fn read(file: &[u8]) -> Result<Vec<Program>, Error> {
    let parts = parts(file)?;
    let read = |at: usize| {
        let (control, blob) = (parts[at].clone(), parts[2 + at].clone());
        let mut program =
            nvn::from_blobs(&file[control.clone()], &file[blob]).map_err(|error| error.within(control.start))?;
        if program.request.stage != STAGES[at] {
            return Err(Error::Field {
                offset: 4 * at,
                reason: "the fragment program must come first, and then the vertex program",
            });
        }
        program.name = Some(STAGES[at].name().into());
        Ok(program)
    };
    (0..STAGES.len()).rev().map(read).collect()
}

pub(crate) fn replace(original: &[u8], program: &Program) -> Result<Vec<u8>, Error> {
    let (parts, at) = (parts(original)?, usize::from(program.request.stage != STAGES[0]));
    let (old_control, old_blob, mut file) = (parts[at].clone(), parts[2 + at].clone(), original.to_vec());
    let [control, blob] = nvn::replace(&original[old_control.clone()], &original[old_blob.clone()], program)?;
    file[old_control].copy_from_slice(&control);
    if blob.len() == old_blob.len() || old_blob.end == file.len() {
        file.splice(old_blob, blob);
    } else {
        let start = file.len().next_multiple_of(ALIGNMENT);
        set_word(&mut file, 4 * (2 + at), start as u32);
        file.resize(start, 0);
        file.extend(blob);
    }
    Ok(file)
}
