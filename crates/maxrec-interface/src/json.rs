//! The versioned JSON in which values are stored.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::text::{decode, name_json_mistake};
use crate::{Profile, Record, Reflection, Request, Snapshot};

/// Why a text is not a stored value.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    /// It is not JSON of the format's shape. The message gives the line and the column.
    #[error("{0}")]
    Shape(String),
    /// It has a version, given first, that is newer than the one given second, or that never was.
    #[error("version {0} is not known; {1} is")]
    Version(u32, u32),
}

impl JsonError {
    fn shape(error: impl ToString) -> Self {
        let message = error.to_string();
        // The offending name is the first between backticks.
        let name = message.split('`').nth(1).unwrap_or_default();
        let has_wrong_case = match message.split_whitespace().next() {
            Some("unknown") => name.contains(char::is_uppercase),
            Some("unrecognized") => name.contains(char::is_lowercase),
            _ => false,
        };
        let advice = if has_wrong_case {
            "; letter case matters: flags are in capitals, and all else in lower case"
        } else {
            ""
        };
        Self::Shape(message + advice)
    }
}

/// A value that is stored as a JSON object with a `version`. What an object leaves out has its default.
///
/// ```
/// use maxrec_interface::{Profile, Stored};
///
/// let text = Profile::mobile().to_json();
/// assert_eq!(Profile::from_json(text.as_bytes())?, Profile::mobile());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Stored: Serialize + DeserializeOwned {
    /// The version that is written. Every earlier one is read too.
    const VERSION: u32;

    /// The value as indented JSON.
    fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            version: u32,
            #[serde(flatten)]
            value: &'a T,
        }
        // Only a map whose keys are not text could fail, and there is none.
        serde_json::to_string_pretty(&Versioned { version: Self::VERSION, value: self }).unwrap_or_default()
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    ///
    /// The text is not JSON, has a field or a value that the format lacks, or has an unknown version.
    fn from_json(text: &[u8]) -> Result<Self, JsonError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with a version")]
        struct Version {
            version: u32,
        }
        let text = decode(text).map_err(JsonError::shape)?;
        let Version { version } =
            serde_json::from_str(&text).map_err(|error| JsonError::shape(name_json_mistake(&text, error)))?;
        if !(1..=Self::VERSION).contains(&version) {
            return Err(JsonError::Version(version, Self::VERSION));
        }
        let mut unknown = None;
        let value = serde_ignored::deserialize(&mut serde_json::Deserializer::from_str(&text), |path| {
            unknown = unknown.take().or(Some(path.to_string()).filter(|path| path != "version"));
        });
        match unknown {
            Some(path) => Err(JsonError::shape(format!("unknown field `{path}`"))),
            None => value.map_err(JsonError::shape),
        }
    }
}

impl Stored for Profile {
    const VERSION: u32 = 1;
}

data! {
    /// A request with the guest's answers, as a file holds them.
    #[derive(Default)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Setup {
        /// The request.
        pub request: Request,
        /// The answers.
        pub guest: Snapshot,
    }
}

impl Stored for Setup {
    const VERSION: u32 = 1;
}

impl Stored for Record {
    const VERSION: u32 = 1;
}

impl Stored for Reflection {
    const VERSION: u32 = 1;
}
