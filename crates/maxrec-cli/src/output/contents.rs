//! Tells the files that commands read, which a slip in `-o` must not replace.

use std::fmt;
use std::path::Path;

use maxrec::{Profile, Setup, Stored};
use maxrec_cases::Case;
use maxrec_formats::{Error, Format, Hints, is_original, read_file, recognise};

use crate::{sass, search};

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// What an existing file holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contents {
    /// It has no format if it is damaged, or only a part of one.
    Shader(Option<Format>),
    Assembly,
    Case,
    Request,
    Profile,
}

impl Contents {
    /// `None` for all else, such as an earlier output.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let opened = || maxrec_formats::open(path, Hints::default()).map(|programs| programs.format());
        if !path.is_file() {
            return None;
        }
        let bytes = read_file(path).unwrap_or_default();
        let text = maxrec_interface::text::decode(&bytes).ok().filter(|text| !text.contains('\0'));
        if is_original(path) || !bytes.starts_with(&SPIRV_MAGIC) && text.is_none() && recognise(path) {
            return Some(Self::Shader(opened().ok()));
        }
        match text {
            None if bytes.starts_with(&SPIRV_MAGIC) => None,
            None => match opened() {
                Err(Error::NeedsStage) => Some(Self::Shader(None)),
                format => format.ok().map(|format| Self::Shader(Some(format))),
            },
            Some(text) if search::has_extension(path, sass::EXTENSION) => (!text.is_empty()).then_some(Self::Assembly),
            Some(text) if !text.trim_start().starts_with('{') => None,
            Some(_) if Setup::from_json(&bytes).is_ok() => Some(Self::Request),
            Some(_) if Profile::from_json(&bytes).is_ok() => Some(Self::Profile),
            Some(_) => {
                let case = Case::from_json(&bytes, path.parent().unwrap_or(path));
                matches!(case, Ok(_) | Err(maxrec_cases::Error::Invalid { .. })).then_some(Self::Case)
            }
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shader(Some(Format::Dksh)) => "a shader",
            Self::Shader(_) => "a cache, an NVN blob or an emulator's dump",
            Self::Assembly => "assembly text",
            Self::Case => "a case",
            Self::Request => "a request file",
            Self::Profile => "a profile",
        })
    }
}
