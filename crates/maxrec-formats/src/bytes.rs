//! A file's bytes, up to a limit, and the words in them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, MAX_FILE_BYTES};

/// Reads a whole file.
///
/// # Errors
/// If it cannot be read, or is past [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_stream(File::open(path)?)
}

/// Reads a stream, such as standard input, to its end.
///
/// # Errors
/// As for [`read_file`].
pub fn read_stream(source: impl Read) -> Result<Vec<u8>, Error> {
    read_rest(source, Vec::new())
}

pub(crate) fn read_rest(source: impl Read, mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

/// Up to four little-endian bytes.
pub(crate) fn word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

/// The word at an offset. What lies past the end reads as zeros.
pub(crate) fn word_at(bytes: &[u8], offset: usize) -> u32 {
    let rest = bytes.get(offset..).unwrap_or_default();
    word(&rest[..rest.len().min(4)])
}

/// The `N` words from an offset on.
pub(crate) fn words_at<const N: usize>(bytes: &[u8], offset: usize) -> [u32; N] {
    std::array::from_fn(|index| word_at(bytes, offset + 4 * index))
}

/// Writes a word, if it lies within the bytes.
pub(crate) fn set_word(bytes: &mut [u8], offset: usize, word: u32) {
    bytes
        .get_mut(offset..)
        .and_then(|rest| rest.first_chunk_mut())
        .into_iter()
        .for_each(|own| *own = word.to_le_bytes());
}

/// Puts new contents into a part, and zeros after them.
pub(crate) fn fill(part: &mut [u8], contents: &[u8]) {
    part.iter_mut().zip(contents.iter().chain(std::iter::repeat(&0))).for_each(|(own, &byte)| *own = byte);
}
