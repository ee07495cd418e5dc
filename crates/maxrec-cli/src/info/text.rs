//! A program's description as text: a line for each fact, without those that are zero, false or empty.

use maxrec::{Attributes, Binding, Reflection};
use serde::Serialize;
use serde_json::{Value, json};

use super::Description;
use crate::console::plain;

#[derive(Default)]
struct Rows(String);

impl Description {
    pub(super) fn text(&self) -> String {
        let (Self { path, file, header, reflection }, mut rows) = (self, Rows::default());
        rows.add("stage", file.stage.to_string());
        rows.add("file", fields(file, &["stage"]));
        rows.add("header", fields(header, &["words"]));
        rows.add("code", format!("{} instructions in {} bytes", reflection.instructions, reflection.code_bytes));
        rows.add("execution", fields(&reflection.execution, &[]));
        rows.add_interface(reflection);
        rows.add_bindings(reflection);
        reflection.parameters.iter().for_each(|it| rows.add("parameter", fields(it, &[])));
        reflection.interface.captures.iter().for_each(|it| rows.add("capture", fields(it, &[])));
        rows.add("uses", fields(&reflection.info, &[]));
        reflection.approximations.iter().for_each(|it| rows.add("approximation", it.to_string()));
        format!("{}\n{}", plain(path), rows.0)
    }
}

impl Rows {
    fn add(&mut self, name: &str, value: String) {
        if !value.is_empty() {
            self.0 += &format!("  {name:<16} {value}\n");
        }
    }

    fn add_interface(&mut self, Reflection { interface, .. }: &Reflection) {
        let sets = [
            ("inputs", interface.inputs),
            ("flat", interface.flat),
            ("screen_linear", interface.screen_linear),
            ("outputs", interface.outputs),
            ("patch_inputs", interface.patch_inputs),
            ("patch_outputs", interface.patch_outputs),
        ];
        sets.iter().for_each(|(name, set)| self.add(name, attributes(set)));
        let targets = 0..interface.target_types.len();
        let targets = targets.filter_map(|target| masked(target.to_string(), interface.targets >> (4 * target)));
        self.add("targets", targets.collect::<Vec<_>>().join(" "));
        self.add("writes", fields(&json!({ "depth": interface.depth, "sample_mask": interface.sample_mask }), &[]));
    }

    fn add_bindings(&mut self, reflection: &Reflection) {
        let mut bound =
            |name, place, source: String, rest: String| self.add(name, format!("{}: {source} {rest}", binding(place)));
        for it in &reflection.constant_buffers {
            bound("constant buffer", it.binding, format!("c[{:#x}]", it.slot), fields(it, &["binding", "slot"]));
        }
        for it in &reflection.storage_buffers {
            let without = ["binding", "pointer", if it.alignment == 1 { "alignment" } else { "" }];
            bound("storage buffer", it.binding, word(it.pointer), fields(it, &without));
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
        own.into_iter().for_each(|(name, place)| self.add(name, place.map(binding).unwrap_or_default()));
    }
}

fn binding(place: Binding) -> String {
    format!("binding {}.{}", place.set, place.binding)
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
