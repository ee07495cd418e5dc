//! Dumps: code with or without its header, and nothing else.

use std::path::{Path, PathBuf};

use maxrec_interface::{Layout, Stage};
use maxrec_isa::Header;

use crate::program::OWN_CONSTANTS;
use crate::{Error, Format, Hints, Program, code, infer, names, note, read_file};

/// Reads a file without a signature, and tells whether it is a [`Format::Dump`] or [`Format::Code`].
pub(crate) fn read(bytes: Vec<u8>, hints: Hints, path: Option<&Path>) -> Result<(Format, Program), Error> {
    let header = match hints.format {
        Some(Format::Code) => None,
        Some(_) if hints.stage != Some(Stage::Compute) => Header::parse(&bytes).ok(),
        _ => code::header(&bytes),
    };
    let is_dump = path.is_some_and(names::is_emulator_dump);
    let (format, mut program) = match header {
        Some(header) => (Format::Dump, Program::new(header.stage(), bytes)),
        None if hints.format.is_none() && !code::is_code(&bytes) => return Err(Error::Unknown),
        None => (Format::Code, without_header(bytes, hints, path)?),
    };
    if program.request.stage == Stage::TessEval {
        program.notes.push(note::TESSELLATION);
    }
    if program.instructions().filter_map(code::constant).any(|(slot, _)| slot == OWN_CONSTANTS.slot) {
        program.notes.push(note::NO_CONSTANTS);
    }
    // Of the tools that write dumps, only uam is not an emulator, and it writes no header.
    program.assume_driver(if is_dump || format == Format::Dump { Layout::Nvn } else { Layout::Deko3d });
    Ok((format, program))
}

fn without_header(code: Vec<u8>, hints: Hints, path: Option<&Path>) -> Result<Program, Error> {
    if let Some((_, mut program)) = path.and_then(|path| from_full_dump(path, &code))
        && hints.stage.is_none_or(|stage| stage == program.request.stage)
    {
        program.notes.insert(0, note::HEADER_BESIDE);
        return Ok(program);
    }
    match hints.stage.or_else(|| names::stage(path?)) {
        Some(stage) if stage != Stage::Compute && hints.format == Some(Format::Dump) => Err(Error::NoHeader),
        Some(stage) => infer::program(stage, code),
        None if path.is_some_and(|path| dumps_folder(path, "Full").is_some()) => infer::compute(code),
        None if hints.format == Some(Format::Dump) => Err(Error::NoHeader),
        None => Err(Error::NeedsStage),
    }
}

/// The folder above `kind`, if the file is one of Ryujinx's dumps in a folder of that name.
fn dumps_folder(path: &Path, kind: &str) -> Option<PathBuf> {
    let folder = names::is_ryujinx_dump(path).then(|| names::folder(path))?.canonicalize().ok()?;
    folder.parent().filter(|_| names::is_named(&folder, kind)).map(Path::to_owned)
}

/// For one of Ryujinx's dumps in `Code`, the file in `Full` that holds the same program with its header.
pub fn full_dump(path: &Path) -> Option<PathBuf> {
    dumps_folder(path, "Code")?;
    from_full_dump(path, &read_file(path).ok()?).map(|(twin, _)| twin)
}

fn from_full_dump(path: &Path, code: &[u8]) -> Option<(PathBuf, Program)> {
    let twin = dumps_folder(path, "Code")?.join("Full").join(path.file_name()?);
    let full = twin.is_file().then(|| read_file(&twin).ok())??;
    let program = match code::header(&full) {
        Some(header) => code.starts_with(&full[Header::BYTES..]).then(|| Program::new(header.stage(), full)),
        None if code::is_code(&full) && code.starts_with(&full) => infer::compute(full).ok(),
        None => None,
    };
    Some((twin, program?))
}
