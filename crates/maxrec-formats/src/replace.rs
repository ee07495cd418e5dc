//! Puts a program back into the file that it came from.

use std::path::Path;

use maxrec_interface::Layout;

use crate::open::by_signature;
use crate::{Error, Format, Hints, MAX_FILE_BYTES, Program, dksh, mod_file, nn, nvn};

/// A copy of a file with one program replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replaced {
    /// The file.
    pub file: Vec<u8>,
    /// For an NVN program whose control blob is a file of its own, the new one of those.
    pub control: Option<Vec<u8>>,
}

/// Replaces one program of a DKSH, NVN, BNSH, BFSHA or mod file. `name` is its [`Program::name`], and is needed only if the
/// file has several of that stage. `path` is where the file lies, to find an NVN control blob beside it.
///
/// Where the program fits, only its own bytes and sizes change. Otherwise it is added to the file's code.
///
/// # Errors
/// If the file is damaged or of another format, has no such program, or is for another driver than the program.
pub fn replace(file: &[u8], path: Option<&Path>, name: Option<&str>, program: &Program) -> Result<Replaced, Error> {
    let format = by_signature(file).filter(|format| !matches!(format, Format::Yuzu | Format::Ryujinx));
    let format =
        format.ok_or(Error::Unusable("a program can be put only into a DKSH, NVN, BNSH, BFSHA or mod file"))?;
    let is_for_nvn =
        program.guest.layout.map(|it| it == Layout::Nvn).or(program.guest.handle_slot.map(|slot| slot != 0));
    if is_for_nvn.is_some_and(|is_for_nvn| is_for_nvn == (format == Format::Dksh)) {
        return Err(Error::Unusable(
            "one is for deko3d and the other for NVN, which keep their resources in different places",
        ));
    }
    if program.request.vertex_a.is_some() {
        return Err(Error::Unusable("a vertex program of two halves cannot be put into a file"));
    }

    let programs = match format {
        Format::Nvn => {
            vec![(None, nvn::read(file, Hints::default(), path, &mut nvn::Partners::default())?.request.stage)]
        }
        _ => crate::read(file.to_vec(), Hints::default())?.flatten().map(|it| (it.name, it.request.stage)).collect(),
    };
    let mut suitable = programs
        .iter()
        .filter(|it| it.1 == program.request.stage && name.is_none_or(|name| it.0.as_deref() == Some(name)));
    let number = match (suitable.next(), suitable.next()) {
        (Some((name, _)), None) => name.as_ref().and_then(|name| name.split('.').next()?.parse().ok()).unwrap_or(0),
        (None, _) if name.is_some() => return Err(Error::Unusable("the file has no program of that name and stage")),
        (None, _) => return Err(Error::Unusable("the file has no program of that stage")),
        (Some(_), Some(_)) => {
            return Err(Error::Unusable("the file has several programs of that stage: name one with --program"));
        }
    };
    let (file, control) = match format {
        Format::Nvn => nvn::replace_in_file(file, path, program)?,
        Format::Dksh => (dksh::replace(file, number, program)?, None),
        Format::Mod => (mod_file::replace(file, program)?, None),
        _ => (nn::replace(file, format, number, program)?, None),
    };
    if file.len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(Replaced { file, control }) }
}
