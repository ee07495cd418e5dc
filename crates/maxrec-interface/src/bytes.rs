//! Bytes that are stored as hexadecimal digits in a text format, and as they are in a binary one.

use serde::{Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() { hex::serialize(bytes, to) } else { serde_bytes::serialize(bytes, to) }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    if from.is_human_readable() { hex::deserialize(from) } else { serde_bytes::deserialize(from) }
}
