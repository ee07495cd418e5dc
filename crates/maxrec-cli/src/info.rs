//! `maxrec info`.

use anyhow::Result;
use maxrec::{Attributes, Reflection, Stage, Translator};
use maxrec_isa::Header;
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::{self, Console};
use crate::json::{self, Json};
use crate::programs::{Programs, Source};
use crate::settings::ProgramSettings;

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
struct Document {
    programs: Vec<Description>,
}

#[derive(Serialize)]
struct Description {
    path: String,
    file: Record,
    /// Null for compute, which has no header.
    header: Value,
    reflection: Reflection,
}

/// What a file says of a program, beside its code.
#[derive(Serialize)]
struct Record {
    stage: Stage,
    registers: u32,
    barriers: u32,
    constant_bytes: usize,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let (mut translator, mut programs) = (Translator::new(), Vec::new());
    let mut separator = "";
    for source in arguments.programs.read(&arguments.programs.find(console)) {
        let Some(source) = console.ok(source.and_then(|source| arguments.settings.apply(source))) else { continue };
        console.notes(&source);
        match console.ok(arguments.describe(&mut translator, &source)) {
            Some(described) if !arguments.json.is_wanted => {
                console::print((std::mem::replace(&mut separator, "\n").to_owned() + &described.text()).as_bytes())?
            }
            described => programs.extend(described),
        }
    }
    if arguments.json.is_wanted {
        json::print(JSON_VERSION, &Document { programs })?;
    }
    Ok(())
}

impl Arguments {
    fn describe(&self, translator: &mut Translator, source: &Source) -> Result<Description> {
        let program = &source.program;
        let stage = program.request.stage;
        let translation = translator.translate(&program.request, &program.guest, &self.settings.common.profile());
        let file = Record {
            stage,
            registers: program.registers,
            barriers: program.barriers,
            constant_bytes: program.guest.constants.iter().map(|(_, words)| 4 * words.len()).sum(),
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

impl Description {
    /// A line for each fact, without those that are zero, false or empty.
    fn text(&self) -> String {
        let Self { path, file, header, reflection } = self;
        let mut text = format!("{}\n", console::plain(path));
        let mut row = |name: &str, value: String| {
            if !value.is_empty() {
                text += &format!("  {name:<16} {value}\n");
            }
        };
        row("stage", file.stage.to_string());
        row("file", fields(file, &["stage"]));
        row("header", fields(header, &["words"]));
        row("code", format!("{} instructions in {} bytes", reflection.instructions, reflection.code_bytes));
        row("execution", fields(&reflection.execution, &[]));

        let interface = &reflection.interface;
        let sets = [
            ("inputs", interface.inputs),
            ("flat", interface.flat),
            ("screen_linear", interface.screen_linear),
            ("outputs", interface.outputs),
            ("patch_inputs", interface.patch_inputs),
            ("patch_outputs", interface.patch_outputs),
        ];
        sets.iter().for_each(|(name, set)| row(name, attributes(set)));
        let targets = (0..8).filter_map(|target| masked(format!("{target}"), interface.targets >> (4 * target)));
        row("targets", targets.collect::<Vec<_>>().join(" "));
        row("writes", fields(&json!({ "depth": interface.depth, "sample_mask": interface.sample_mask }), &[]));

        let mut bound = |name, place: maxrec::Binding, source: String, rest: String| {
            row(name, format!("binding {}.{}: {source} {rest}", place.set, place.binding));
        };
        for it in &reflection.constant_buffers {
            bound("constant buffer", it.binding, format!("c[{:#x}]", it.slot), fields(it, &["binding", "slot"]));
        }
        for it in &reflection.storage_buffers {
            bound(
                "storage buffer",
                it.binding,
                word(it.pointer),
                fields(it, &["binding", "pointer", if it.alignment == 1 { "alignment" } else { "" }]),
            );
        }
        for it in &reflection.textures {
            bound("texture", it.binding, handle(&it.handle, it.pooled), fields(it, &["binding", "handle"]));
        }
        for it in &reflection.images {
            bound("image", it.binding, handle(&it.handle, it.pooled), fields(it, &["binding", "handle"]));
        }
        let own = [
            ("parameters", reflection.parameter_buffer),
            ("page table", reflection.page_table),
            ("directory", reflection.directory),
        ];
        for (name, place) in own.into_iter().filter_map(|(name, place)| Some((name, place?))) {
            row(name, format!("binding {}.{}", place.set, place.binding));
        }
        reflection.parameters.iter().for_each(|it| row("parameter", fields(it, &[])));
        interface.captures.iter().for_each(|it| row("capture", fields(it, &[])));
        row("uses", fields(&reflection.info, &[]));
        reflection.approximations.iter().for_each(|approximation| row("approximation", approximation.to_string()));
        text
    }
}

/// A value's fields as `name=value`, under the names that JSON gives them.
fn fields(value: &impl Serialize, without: &[&str]) -> String {
    let Value::Object(fields) = json!(value) else { return String::new() };
    let unset = [json!(null), json!(false), json!(0), json!(""), json!([0, 0, 0])];
    let set = fields.iter().filter(|(name, value)| !unset.contains(value) && !without.contains(&name.as_str()));
    let shown = set.map(|(name, value)| match value {
        Value::Bool(_) => name.clone(),
        _ => format!("{name}={}", value.to_string().replace(['"', ' '], "")),
    });
    shown.collect::<Vec<_>>().join(" ")
}

fn word(word: maxrec::ConstantWord) -> String {
    format!("c[{:#x}][{:#x}]", word.slot, word.offset)
}

fn handle(handle: &maxrec::Handle, pooled: bool) -> String {
    if pooled {
        return "any handle".into();
    }
    let parts = handle.parts.iter().flatten().map(|part| match (part.mask, part.shift) {
        (u32::MAX, 0) => word(part.word),
        (mask, shift) => format!("({} & {mask:#x}) << {shift}", word(part.word)),
    });
    let literal = (handle.literal != 0 || handle.parts == [None; 2]).then(|| format!("{:#x}", handle.literal));
    parts.chain(literal).collect::<Vec<_>>().join(" | ")
}

fn attributes(set: &Attributes) -> String {
    let vectors = (0..maxrec::attribute::END).step_by(16);
    vectors.filter_map(|address| masked(format!("a[{address:#x}]"), set.vector(address))).collect::<Vec<_>>().join(" ")
}

/// A vector's name with the components in the low four bits of `mask`, if there are any.
fn masked(name: String, mask: u32) -> Option<String> {
    let components: String = "xyzw".chars().zip(0..).filter(|(_, bit)| mask >> bit & 1 != 0).map(|it| it.0).collect();
    (!components.is_empty()).then(|| format!("{name}.{components}"))
}
