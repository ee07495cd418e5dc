//! Puts a program into two blobs.

use std::path::Path;

use maxrec_interface::Stage;
use maxrec_isa::Header;

use super::control;
use super::partners::Partners;
use super::read::{SIZE_BYTES, belong_together, from_blobs, launch, split};
use crate::bytes::{fill, set_word, word_at};
use crate::program::ALIGNMENT;
use crate::{Error, Program};

/// Compilers pad code to a multiple of this.
const CODE_ALIGNMENT: usize = 64;

/// The new control blob and program blob. Neither gets shorter, and only the second may get longer.
pub(crate) fn replace(old_control: &[u8], old_blob: &[u8], program: &Program) -> Result<[Vec<u8>; 2], Error> {
    let (old, mut control, mut blob) = (from_blobs(old_control, old_blob)?, old_control.to_vec(), old_blob.to_vec());
    let (code, constants) = (program.unpadded_code(), program.own_constants());
    if (code, &constants) != (old.unpadded_code(), &old.own_constants()) {
        let [entry, old_bytes] =
            [control::ENTRY, control::PROGRAM_BYTES].map(|field| word_at(old_control, field) as usize);
        // A compute program may have room for a header before it.
        let start = entry + old_bytes - old.guest.code.len();
        let fits = code.len() <= old.guest.code.len();
        let end = if fits { entry + old_bytes } else { (start + code.len()).next_multiple_of(CODE_ALIGNMENT) };
        let old_constants = (word_at(old_control, control::CONSTANTS) as usize).min(old_blob.len());
        let first_constant =
            end.max(if old.own_constants().is_empty() { 0 } else { old_constants }).next_multiple_of(ALIGNMENT);
        let all = if constants.is_empty() { end } else { first_constant + constants.len() };
        blob.resize(if all > old_blob.len() { all.next_multiple_of(ALIGNMENT) } else { old_blob.len() }, 0);
        fill(&mut blob[start..all], code);
        if !constants.is_empty() {
            blob[first_constant..all].copy_from_slice(&constants);
            set_word(&mut control, control::CONSTANTS, first_constant as u32);
        }
        let stated = word_at(old_control, control::BLOB_BYTES) as usize;
        let blob_bytes = if all > stated { all.next_multiple_of(ALIGNMENT).min(blob.len()) } else { stated };
        for (field, bytes) in [
            (control::PROGRAM_BYTES, end - entry),
            (control::CONSTANT_BYTES, constants.len()),
            (control::BLOB_BYTES, blob_bytes),
        ] {
            set_word(&mut control, field, bytes as u32);
        }
    }
    let launch = launch(old_control).filter(|_| old.request.stage == Stage::Compute);
    for ((offset, bytes, before), (.., value)) in settings(&old, launch).into_iter().zip(settings(program, launch)) {
        let field = control.get_mut(offset..offset + bytes).filter(|_| before != value);
        field.into_iter().for_each(|field| fill(field, &value.to_le_bytes()));
    }
    Ok([control, blob])
}

/// What a control blob says of a program besides its sizes: each offset, with the bytes and the value of its field.
fn settings(program: &Program, launch: Option<usize>) -> Vec<(usize, usize, u32)> {
    let (request, state) = (&program.request, &program.request.state);
    let mut fields = vec![
        (control::REGISTERS, 4, program.registers),
        (control::WARP_SCRATCH_BYTES, 4, program.warp_scratch_bytes()),
    ];
    if request.stage == Stage::Fragment {
        let writes_depth = Header::parse(program.unpadded_code()).is_ok_and(|header| header.writes_depth());
        let offsets = [control::EARLY_TESTS, control::POST_DEPTH_COVERAGE, control::PER_SAMPLE, control::WRITES_DEPTH];
        let flags = [state.early_tests, state.post_depth_coverage, state.per_sample, writes_depth];
        fields.extend(offsets.into_iter().zip(flags).map(|(offset, flag)| (offset, 1, flag.into())));
    }
    if let Some(first) = launch {
        let [x, y, z] = request.launch.workgroup_size;
        let words = [x, y, z, request.launch.shared_bytes, request.launch.local_bytes, 0, 0, program.barriers];
        fields.extend((0..).zip(words).map(|(index, word)| (first + 4 * index, 4, word)));
    }
    fields
}

/// The new file, and the new control blob if that lies beside it.
pub(crate) fn replace_in_file(
    file: &[u8],
    path: Option<&Path>,
    program: &Program,
) -> Result<(Vec<u8>, Option<Vec<u8>>), Error> {
    let (control, old_blob) = match split(file) {
        (Some(control), Some(blob)) => (control, blob),
        (None, Some(blob)) => {
            let control = Partners::default().find(path, |other| belong_together(other, blob));
            let control = control
                .ok_or(Error::Unusable("the NVN program has no control blob beside it, which must change with it"))?;
            let [control, new] = replace(&control, blob, program)?;
            let mut new_file = [&file[..file.len() - blob.len()], &new].concat();
            if file.len() > blob.len() && new.len() != blob.len() {
                set_word(&mut new_file, 0, new.len() as u32);
            }
            return Ok((new_file, Some(control)));
        }
        (_, None) => return Err(Error::Unusable("an NVN control blob holds no code: give its program blob")),
    };
    let start = |part: &[u8]| part.as_ptr().addr() - file.as_ptr().addr();
    // In a file with sizes, that of the control blob follows the program blob.
    let is_sized = start(old_blob) == SIZE_BYTES && old_blob.len() >= SIZE_BYTES;
    let old_blob = &old_blob[..old_blob.len() - if is_sized { SIZE_BYTES } else { 0 }];
    let ([new_control, blob], mut new) = (replace(control, old_blob, program)?, file.to_vec());
    new[start(control)..][..control.len()].copy_from_slice(&new_control);
    if is_sized && blob.len() != old_blob.len() {
        set_word(&mut new, 0, blob.len() as u32);
    }
    new.splice(start(old_blob)..start(old_blob) + old_blob.len(), blob);
    Ok((new, None))
}
