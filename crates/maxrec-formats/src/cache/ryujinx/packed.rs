//! Packed streams: a byte that names the compression, and then the data, with no length.

use std::io::{BufRead, Read};

use brotli_decompressor::{BrotliDecoderParameter, Decompressor};
use flate2::bufread::DeflateDecoder;

use crate::MAX_FILE_BYTES;
use crate::cache::fields::{Fields, RecordError};

const UNCOMPRESSED: u8 = 0;
const DEFLATE: u8 = 1;
const BROTLI: u8 = 2;

pub(super) const BUFFER_BYTES: usize = 1024;
/// How many times its size a cache may unpack to. Programs are shared between records, so it is far above what
/// compression alone gives.
const MOST_EXPANSION: u64 = 4096;
/// A decoder works ahead of what it is asked for. This is charged for a stream that was not seen to end.
const UNSEEN_BYTES: u64 = 1 << 20;

/// The bytes that may still be unpacked. Any number of records may name one stream, so no bound on each would do.
pub(super) struct Budget(Option<u64>);

impl Budget {
    pub(super) fn new(cache_bytes: u64) -> Self {
        Self(Some(cache_bytes.saturating_mul(MOST_EXPANSION).saturating_add(MAX_FILE_BYTES as u64)))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), RecordError> {
        self.0 = self.0.and_then(|left| left.checked_sub(bytes));
        self.0.map(drop).ok_or("the cache is past the limit of unpacking to 4,096 times its size".into())
    }
}

/// Lets `parse` read up to `most_bytes` of a stream.
pub(super) fn read<T>(
    source: &mut impl BufRead,
    most_bytes: u64,
    budget: &mut Budget,
    parse: impl FnOnce(&mut dyn Read) -> Result<T, RecordError>,
) -> Result<T, RecordError> {
    let packing = source.u8()?;
    // No encoder makes data this much larger, but a stream of empty blocks could be of any length.
    let most_input = 2 * most_bytes + 2 * BUFFER_BYTES as u64;
    let mut input = source.take(most_input);
    let decoder: Box<dyn Read> = match packing {
        UNCOMPRESSED => Box::new(&mut input),
        DEFLATE => Box::new(DeflateDecoder::new(&mut input)),
        BROTLI => {
            let mut decoder = Decompressor::new(&mut input, BUFFER_BYTES);
            // The extension would let a few bytes claim a window of 1 GiB.
            decoder.set_parameter(BrotliDecoderParameter::BROTLI_DECODER_PARAM_LARGE_WINDOW, 0);
            Box::new(decoder)
        }
        _ => return Err("its compression is unknown".into()),
    };
    let mut output = decoder.take(most_bytes);
    let result = parse(&mut output);
    let unpacked = most_bytes - output.limit();
    let has_ended = packing == UNCOMPRESSED || matches!(output.get_mut().read(&mut [0]), Ok(0));
    drop(output);
    budget.spend(unpacked.max(most_input - input.limit()) + if has_ended { 0 } else { UNSEEN_BYTES })?;
    result
}
