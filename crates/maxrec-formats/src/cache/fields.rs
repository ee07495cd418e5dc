//! Reads little-endian fields from a stream that may be damaged.

use std::io::{self, ErrorKind, Read};

use crate::Error;

const CUT_SHORT: &str = "it is cut short";

/// Why a record could not be read, without its position.
pub(super) enum RecordError {
    Damage(&'static str),
    System(io::Error),
}

impl RecordError {
    pub(super) fn at(self, record: u64, file: &'static str, offset: u64) -> Error {
        match self {
            Self::Damage(reason) => Error::Record { record, file, offset, reason },
            Self::System(error) => Error::Io(error),
        }
    }
}

impl From<&'static str> for RecordError {
    fn from(reason: &'static str) -> Self {
        Self::Damage(reason)
    }
}

impl From<io::Error> for RecordError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::UnexpectedEof => Self::Damage(CUT_SHORT),
            ErrorKind::InvalidData | ErrorKind::InvalidInput => Self::Damage("its compressed data is damaged"),
            _ => Self::System(error),
        }
    }
}

pub(super) trait Fields: Read {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], RecordError> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn u8(&mut self) -> Result<u8, RecordError> {
        self.array().map(u8::from_le_bytes)
    }

    fn u16(&mut self) -> Result<u16, RecordError> {
        self.array().map(u16::from_le_bytes)
    }

    fn u32(&mut self) -> Result<u32, RecordError> {
        self.array().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Result<u64, RecordError> {
        self.array().map(u64::from_le_bytes)
    }

    fn words<const N: usize>(&mut self) -> Result<[u32; N], RecordError> {
        let mut words = [[0; 4]; N];
        self.read_exact(words.as_flattened_mut())?;
        Ok(words.map(u32::from_le_bytes))
    }

    /// Memory is taken as the bytes arrive, so a false length costs nothing.
    fn run(&mut self, length: u64) -> Result<Vec<u8>, RecordError> {
        let mut bytes = Vec::with_capacity(length.min(16 << 10) as usize);
        Read::take(self, length).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == length { Ok(bytes) } else { Err(CUT_SHORT.into()) }
    }
}

impl<R: Read + ?Sized> Fields for R {}
