//! The hexadecimal strings in which the format stores data, as modules for serde's `with`.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One item of a string.
pub(crate) trait Word: Sized {
    const DIGITS: usize;
    fn parse(text: &str) -> Option<Self>;
    fn print(&self) -> String;
}

impl Word for u64 {
    const DIGITS: usize = 16;

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
        Self::from_str_radix(digits, 16).ok()
    }

    fn print(&self) -> String {
        format!("{self:016x}")
    }
}

impl Word for u32 {
    const DIGITS: usize = 8;

    fn parse(text: &str) -> Option<Self> {
        u64::parse(text)?.try_into().ok()
    }

    fn print(&self) -> String {
        format!("{self:08x}")
    }
}

const ANYTHING: &str = "xxxxxxxx";

impl Word for Option<u32> {
    const DIGITS: usize = 8;

    fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case(ANYTHING) { Some(None) } else { u32::parse(text).map(Some) }
    }

    fn print(&self) -> String {
        self.map_or(ANYTHING.into(), |word| word.print())
    }
}

/// Words, separated by spaces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Words<W: Word>(#[serde(with = "words")] pub(crate) Vec<W>);

pub(crate) mod words {
    use super::*;

    pub(crate) fn serialize<W: Word, S: Serializer>(words: &[W], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&words.iter().map(W::print).collect::<Vec<_>>().join(" "))
    }

    pub(crate) fn deserialize<'a, W: Word, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<W>, D::Error> {
        let text = String::deserialize(deserializer)?;
        let words = text.split_ascii_whitespace().enumerate().map(|(index, word)| {
            W::parse(word).ok_or_else(|| {
                let start: String = word.chars().take(24).collect();
                D::Error::custom(format!("word {index}, {start:?}, is not up to {} hexadecimal digits", W::DIGITS))
            })
        });
        words.collect()
    }
}

pub(crate) mod levels {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(levels: &[Vec<u32>], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(levels.iter().cloned().map(Words))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Vec<u32>>, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().map(|Words(words)| words).collect())
    }
}

pub(crate) mod address {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(address: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&format!("{address:#x}"))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<u64, D::Error> {
        let text = String::deserialize(deserializer)?;
        u64::parse(text.trim()).ok_or_else(|| D::Error::custom("the address is not up to 16 hexadecimal digits"))
    }
}
