//! A record as the store holds it: a version and MessagePack with named fields, under the digest of both.

use maxrec::Stored;
use maxrec_pipeline::PipelineRecord;

/// A key and its value.
pub(crate) type Entry = ([u8; 32], Vec<u8>);

pub(crate) fn encode(record: &PipelineRecord) -> Entry {
    let mut bytes = PipelineRecord::VERSION.to_le_bytes().to_vec();
    // Only the writer could fail, and a vector does not.
    let _ = rmp_serde::encode::write_named(&mut bytes, record);
    (blake3::hash(&bytes).into(), bytes)
}

/// The record, unless the entry is damaged or of a later release.
pub(crate) fn decode((key, bytes): &Entry) -> Option<PipelineRecord> {
    let (version, record) = bytes.split_first_chunk().filter(|_| blake3::hash(bytes) == *key)?;
    (1..=PipelineRecord::VERSION).contains(&u32::from_le_bytes(*version)).then(|| rmp_serde::from_slice(record).ok())?
}
