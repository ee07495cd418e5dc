//! `maxrec info`.

mod text;

use anyhow::Result;
use maxrec::{Reflection, Stage, Translator};
use maxrec_isa::Header;
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::{self, Console};
use crate::json::{self, Json, Streamed};
use crate::programs::Programs;
use crate::settings::ProgramSettings;
use crate::source::Source;

const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    json: Json,
    #[command(flatten)]
    settings: ProgramSettings,
}

#[derive(Serialize)]
struct Document<T> {
    programs: T,
}

#[derive(Serialize)]
struct Description {
    path: String,
    file: FileFacts,
    /// Null for compute, which has no header.
    header: Value,
    reflection: Reflection,
}

/// What a file says of a program, beside its code.
#[derive(Serialize)]
struct FileFacts {
    stage: Stage,
    registers: u32,
    barriers: u32,
    constant_bytes: usize,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let (mut translator, inputs) = (Translator::new(), arguments.programs.find(console));
    let programs = arguments.programs.read(&inputs).filter_map(|source| {
        let source = console.ok(source.and_then(|source| arguments.settings.apply(source)))?;
        console.notes(&source);
        console.ok(arguments.describe(&mut translator, &source))
    });
    if arguments.json.is_wanted {
        return json::print(JSON_VERSION, &Document { programs: Streamed(programs.into()) });
    }
    let mut separator = "";
    for described in programs {
        console::print((std::mem::replace(&mut separator, "\n").to_owned() + &described.text()).as_bytes())?;
    }
    Ok(())
}

impl Arguments {
    fn describe(&self, translator: &mut Translator, source: &Source) -> Result<Description> {
        let program = &source.program;
        let stage = program.request.stage;
        let translation = translator.translate(&program.request, source.guest(), &self.settings.common.profile());
        let file = FileFacts {
            stage,
            registers: program.registers,
            barriers: program.barriers,
            constant_bytes: source.lists().flat_map(|guest| &guest.constants).map(|(_, words)| 4 * words.len()).sum(),
        };
        let header = Header::parse(program.guest.code.get(program.request.address as usize..).unwrap_or_default())
            .ok()
            .filter(|_| stage != Stage::Compute);
        let header = header.as_ref().map_or(Value::Null, header_fields);
        let reflection = translation.map_err(|error| source.refusal(error))?.reflection;
        Ok(Description { path: source.to_string(), file, header, reflection })
    }
}

/// A header's words, and those of its fields that a reflection does not repeat.
fn header_fields(header: &Header) -> Value {
    json!({
        "words": header.words(),
        "isa_version": header.isa_version(),
        "mrt_enable": header.mrt_enable(),
        "kills": header.kills(),
        "global_store": header.global_store(),
        "loads_or_stores": header.loads_or_stores(),
        "fp64": header.fp64(),
        "passthrough": header.passthrough(),
        "stream_mask": header.stream_mask(),
        "patch_attributes": header.patch_attributes(),
        "local_low_bytes": header.local_low_bytes(),
        "local_high_bytes": header.local_high_bytes(),
        "stack_bytes": header.stack_bytes(),
    })
}
