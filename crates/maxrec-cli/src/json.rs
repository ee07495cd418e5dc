//! The `--json` flag, and the documents that it asks for.

use std::cell::RefCell;
use std::io::{BufWriter, Write};

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::console::Stdout;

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
    let mut output = BufWriter::new(Stdout);
    serde_json::to_writer_pretty(&mut output, &Versioned { version, document })?;
    Ok(output.write_all(b"\n").and_then(|()| output.flush())?)
}

/// A list whose items are made as it is printed, so that they are never all in memory.
pub(crate) struct Streamed<I>(pub(crate) RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}
