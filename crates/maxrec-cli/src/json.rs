//! The `--json` flag, and the documents that it asks for.

use anyhow::Result;
use serde::Serialize;

use crate::console;

#[derive(clap::Args)]
pub(crate) struct Json {
    /// Print one JSON document
    #[arg(id = "json", long = "json")]
    pub(crate) is_wanted: bool,
}

/// Prints the fields of `document`, after the version of its format.
pub(crate) fn print(version: u32, document: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        document: &'a T,
    }
    let text = serde_json::to_string_pretty(&Versioned { version, document })? + "\n";
    Ok(console::print(text.as_bytes())?)
}
