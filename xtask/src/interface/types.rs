//! Compares the types of parameters, results, fields and constants, which cargo-semver-checks does not.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::items::{Export, Items};
use super::rustdoc::Library;

/// What callers depend on, in each kind of item that has a type.
const TYPED: [&str; 8] = [
    "/inner/function/sig/inputs",
    "/inner/function/sig/output",
    "/inner/function/generics",
    "/inner/struct_field",
    "/inner/constant/type",
    "/inner/assoc_const/type",
    "/inner/static/type",
    "/inner/type_alias/type",
];

/// The paths of the released items whose types differ today.
pub(super) fn changed(libraries: &[(&Library, &Library)]) -> Vec<String> {
    let mut pairs = Vec::new();
    for (old, new) in libraries {
        // A module and a function may share a path.
        let key = |export: &Export| (export.path.clone(), export.item["inner"].get("module").is_some());
        let mut current: HashMap<_, _> = new.items.exports().into_iter().map(|it| (key(&it), it)).collect();
        for export in old.items.exports().into_iter().filter(|it| !it.is_hidden && !it.item.is_null()) {
            let same = current.remove(&key(&export)).filter(|it| !it.item.is_null());
            pairs.extend(same.map(|same| [(&old.items, export), (&new.items, same)]));
        }
    }
    let names =
        pairs.iter().filter_map(|[(_, old), (_, new)]| old.item["name"].as_str().zip(new.item["name"].as_str()));
    let renamed: HashMap<_, _> = names.filter(|(old, new)| old != new).collect();
    let types = |(items, export): &(&Items, Export)| {
        let normalizer = Normalizer { items, renamed: &renamed, owner: export.owner.as_str().unwrap_or_default() };
        TYPED.map(|part| export.item.pointer(part).map(|value| normalizer.apply(value)))
    };
    eprintln!("xtask: comparing the types of {} items", pairs.len());
    pairs.iter().filter(|[old, new]| types(old) != types(new)).map(|[(_, old), _]| old.path.clone()).collect()
}

/// Takes out of a type what depends on how it is written.
struct Normalizer<'a> {
    items: &'a Items,
    /// The types that have kept their released names as aliases.
    renamed: &'a HashMap<&'a str, &'a str>,
    /// What `Self` stands for.
    owner: &'a str,
}

impl Normalizer<'_> {
    fn apply(&self, value: &Value) -> Value {
        let path = |name: &str, arguments| json!([self.renamed.get(name).unwrap_or(&name), arguments]);
        match value {
            Value::Array(list) => match &list[..] {
                // A parameter's name and type.
                [Value::String(_), kind] => self.apply(kind),
                _ => list.iter().map(|value| self.apply(value)).collect(),
            },
            _ if value["generic"] == "Self" => json!({ "resolved_path": path(self.owner, Value::Null) }),
            Value::Object(fields) => match self.items.name(&value["id"]) {
                Some(name) => path(name, self.apply(&value["args"])),
                None => {
                    let kept = fields.iter().filter(|(key, _)| *key != "id");
                    kept.map(|(key, value)| (key.clone(), self.apply(value))).collect()
                }
            },
            _ => value.clone(),
        }
    }
}
