//! Compares the types of parameters, results, fields and constants, which cargo-semver-checks does not.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::items::{Export, Items};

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
pub(super) fn changed(libraries: &[(&Items, &Items)]) -> Vec<String> {
    let mut pairs = Vec::new();
    for &(old, new) in libraries {
        // Items of different kinds may share a path, as a field and a method do.
        let kind = |item: &Value| item["inner"].as_object().and_then(|inner| inner.keys().next().cloned());
        let key = |export: &Export| (export.path.clone(), kind(export.item));
        let mut current: HashMap<_, _> = new.exports().into_iter().map(|it| (key(&it), it)).collect();
        for export in old.exports().into_iter().filter(|it| !it.is_hidden && !it.item.is_null()) {
            let same = current.remove(&key(&export)).filter(|it| !it.item.is_null());
            pairs.extend(same.map(|same| [(old, export), (new, same)]));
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

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;
    use crate::interface::rustdoc::FLAGS;
    use crate::process::run;

    fn items(source: &str) -> Items {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.rs"), source).unwrap();
        let mut rustdoc = Command::new("rustdoc");
        rustdoc.args(FLAGS.split(' ')).args(["--edition", "2024"]).arg(folder.path().join("a.rs"));
        run(rustdoc.arg("--out-dir").arg(folder.path()).env("RUSTC_BOOTSTRAP", "1")).unwrap();
        Items::read(&folder.path().join("a.json")).unwrap()
    }

    const RELEASED: &str = "
        pub struct Old { pub size: u8, private: u8 }
        impl Old { pub fn size(&self) -> u8 { 0 } pub fn new(count: u32) -> Self { loop {} } }
        pub enum Kind { Tuple(Old), Named { flag: bool } }
        pub trait Guest { fn read(&self, at: u64); }
        pub fn first<T: Clone>(list: &[T]) -> Option<Old> { None }
        #[doc(hidden)] pub const HIDDEN: u8 = 0;";

    #[test]
    fn a_changed_type_is_found() {
        let edits = [("size: u8", "size: u16"), ("u32", "i32"), ("bool", "u8"), ("u64", "usize"), ("Clone", "Copy")];
        let current = edits.iter().fold(RELEASED.to_owned(), |source, (old, new)| source.replace(old, new));
        let found = changed(&[(&items(RELEASED), &items(&current))]);
        assert_eq!(found, ["a::Old::size", "a::Old::new", "a::Kind::Named::flag", "a::Guest::read", "a::first"]);
    }

    #[test]
    fn what_no_caller_sees_may_change() {
        let edits =
            [("Old", "New"), ("Self", "New"), ("count", "n"), ("private: u8", "private: ()"), ("N: u8", "N: i8")];
        let moved = edits.iter().fold(RELEASED.to_owned(), |source, (old, new)| source.replace(old, new));
        let current = format!("mod inner {{ {moved} }} pub use inner::*; #[doc(hidden)] pub type Old = New;");
        assert_eq!(changed(&[(&items(RELEASED), &items(&current))]), [""; 0]);
    }
}
