//! Tells a file's format, and hands the file to its reader.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use crate::bytes::read_rest;
use crate::cache::{ryujinx, yuzu};
use crate::{Error, Format, Hints, MAX_FILE_BYTES, Programs, code, dksh, dump, mod_file, names, nn, nvn};

/// Enough to tell any format, and to see past an NVN control blob.
const HEAD_BYTES: u64 = 8 << 10;
/// yuzu's cache for OpenGL, which has the same signature as `vulkan.bin` but other records.
const OPENGL_CACHE: &str = "opengl.bin";

fn head(file: &mut File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// A file that cannot be read starts with nothing.
fn head_at(path: &Path) -> Vec<u8> {
    File::open(path).and_then(|mut file| head(&mut file)).unwrap_or_default()
}

pub(crate) fn by_signature(head: &[u8]) -> Option<Format> {
    let signatures: [(&[u8], _); 6] = [
        (nn::bnsh::MAGIC, Format::Bnsh),
        (nn::bfsha::MAGIC, Format::Bfsha),
        (dksh::MAGIC, Format::Dksh),
        (yuzu::MAGIC, Format::Yuzu),
        (ryujinx::GUEST_MAGIC, Format::Ryujinx),
        (ryujinx::SHARED_MAGIC, Format::Ryujinx),
    ];
    let found = signatures.into_iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, format)| format);
    found.or(nvn::has_signature(head).then_some(Format::Nvn)).or(mod_file::has_signature(head).then_some(Format::Mod))
}

/// Whether a file that is met while searching a folder is one to [`open`].
///
/// Of NVN's two blobs it is true for the program, and of Ryujinx's cache for `shared.toc`. It is true for both copies
/// of a dump of Ryujinx, as a search may cover only one: [`full_dump`](crate::full_dump) pairs them.
pub fn recognise(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let has_stage = names::stage(path).is_some();
    if names::has_extension(path, &["dksh"]) || names::is_emulator_dump(path) {
        return true;
    }
    let head = head_at(path);
    match by_signature(&head) {
        Some(Format::Yuzu) => !names::is_named(path, OPENGL_CACHE),
        Some(Format::Ryujinx) => names::is_named(path, ryujinx::SHARED_TOC),
        Some(Format::Nvn) => nvn::has_program(&head),
        Some(_) => true,
        None if names::has_extension(path, &["raw"]) && has_stage => true,
        None if names::has_extension(path, &["raw", "bin", "code", "dump"]) => {
            code::header(&head).is_some() || has_stage && code::starts_well(&head) && !head.is_ascii()
        }
        None => false,
    }
}

/// Whether a file is a cache or a part of one, a file with NVN blobs or an emulator's dump.
///
/// A tool should not write over one: [`open`] may read it for a neighbour's sake, and nothing here can make it again.
pub fn is_original(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    // Ryujinx keeps its host code in further pairs of such files.
    if names::has_extension(path, &["toc", "data"]) && path.with_file_name(ryujinx::SHARED_TOC).is_file() {
        return true;
    }
    let head = head_at(path);
    match by_signature(&head) {
        Some(format) => format != Format::Dksh,
        None => names::is_emulator_dump(path) && (code::header(&head).is_some() || code::starts_well(&head)),
    }
}

/// Opens a file of any format, for reading alone. It may be a pipe.
///
/// Ryujinx's cache may be named by its folder or by any of its four files, and an NVN program by either blob.
///
/// # Errors
/// If it cannot be read, is of no known format, needs a hint, or is damaged. Damage after the start of a cache is
/// reported by the iterator instead.
pub fn open(path: &Path, hints: Hints) -> Result<Programs, Error> {
    Opener::new().open(path, hints)
}

/// Opens many files. Where [`open`] lists the folder of each NVN program whose other blob it cannot find, this lists a
/// folder once, and does not see the files that come later.
///
/// ```
/// use maxrec_formats::{Hints, Opener, recognise};
///
/// let mut opener = Opener::new();
/// for entry in std::fs::read_dir("../../tests/cases/scenes")? {
///     let path = entry?.path();
///     if recognise(&path) {
///         assert_eq!(opener.open(&path, Hints::default())?.count(), 1);
///     }
/// }
/// # Ok::<(), maxrec_formats::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Opener {
    partners: nvn::Partners,
}

impl Opener {
    /// One that has listed no folder yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`open`].
    ///
    /// # Errors
    /// The same.
    pub fn open(&mut self, path: &Path, hints: Hints) -> Result<Programs, Error> {
        let may_be = |format| hints.format.is_none_or(|hint| hint == format);
        if may_be(Format::Ryujinx) && path.is_dir() {
            return open_ryujinx(path);
        }
        let mut file = File::open(path)?;
        if may_be(Format::Ryujinx) && ryujinx::FILES.iter().any(|name| names::is_named(path, name)) {
            return open_ryujinx(names::folder(path));
        }
        let head = head(&mut file)?;
        let named = names::has_extension(path, &["dksh"]).then_some(Format::Dksh);
        match hints.format.or(by_signature(&head)).or(named) {
            Some(Format::Yuzu) if hints.format.is_none() && names::is_named(path, OPENGL_CACHE) => {
                Err(Error::Unusable(
                    "yuzu's cache for OpenGL cannot be read: give its vulkan.bin, or --format yuzu if this is one",
                ))
            }
            Some(Format::Yuzu) => {
                let length = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
                let cache = yuzu::Reader::new(BufReader::new(Cursor::new(head).chain(file)), length)?;
                Ok(Programs::of_cache(Format::Yuzu, cache))
            }
            format => read_whole(read_rest(file, head)?, format, hints, Some(path), &mut self.partners),
        }
    }
}

/// Reads the contents of one file. The two blobs of an NVN program may be joined, in either order.
///
/// # Errors
/// As for [`open`].
pub fn read(bytes: Vec<u8>, hints: Hints) -> Result<Programs, Error> {
    let format = hints.format.or(by_signature(&bytes));
    read_whole(bytes, format, hints, None, &mut nvn::Partners::default())
}

fn read_whole(
    bytes: Vec<u8>,
    format: Option<Format>,
    hints: Hints,
    path: Option<&Path>,
    partners: &mut nvn::Partners,
) -> Result<Programs, Error> {
    // The first blob of a mod file may lie past the head.
    match format.or_else(|| by_signature(&bytes)) {
        Some(Format::Yuzu) => {
            let length = bytes.len() as u64;
            Ok(Programs::of_cache(Format::Yuzu, yuzu::Reader::new(Cursor::new(bytes), Some(length))?))
        }
        Some(Format::Ryujinx) => {
            Err(Error::Unusable("Ryujinx's cache is four files, so give the folder that has its shared.toc"))
        }
        _ if bytes.len() > MAX_FILE_BYTES => Err(Error::TooLarge),
        Some(Format::Dksh) => Ok(Programs::new(Format::Dksh, dksh::read(&bytes)?)),
        Some(Format::Nvn) => Ok(Programs::new(Format::Nvn, vec![nvn::read(&bytes, hints, path, partners)?])),
        Some(format @ (Format::Bnsh | Format::Bfsha)) => {
            Ok(Programs::of_cache(format, nn::Reader::new(bytes, format)?))
        }
        Some(Format::Mod) => Ok(Programs::new(Format::Mod, mod_file::read(&bytes)?)),
        Some(Format::Dump | Format::Code) | None => {
            dump::read(bytes, hints, path).map(|(format, program)| Programs::new(format, vec![program]))
        }
    }
}

fn open_ryujinx(folder: &Path) -> Result<Programs, Error> {
    let [guest_toc, guest_data, shared_toc, shared_data] =
        ryujinx::FILES.map(|name| File::open(folder.join(name)).map_err(|cause| Error::Part { name, cause }));
    let shared_toc = shared_toc?;
    let cache = ryujinx::Reader::new([guest_toc?, guest_data?, shared_toc, shared_data?])?;
    Ok(Programs::of_cache(Format::Ryujinx, cache))
}

/// Reads Ryujinx's cache from the contents of `guest.toc`, `guest.data`, `shared.toc` and `shared.data`.
///
/// # Errors
/// If a table of contents has another signature or version.
pub fn read_ryujinx(files: [Vec<u8>; 4]) -> Result<Programs, Error> {
    Ok(Programs::of_cache(Format::Ryujinx, ryujinx::Reader::new(files.map(Cursor::new))?))
}
