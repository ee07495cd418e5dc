//! Finds a library's public items in rustdoc's JSON.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

/// The format is unstable. Under another, what is not found here would go unchecked.
const FORMAT_VERSION: u32 = 57;
/// Where an item lists its fields, variants and methods.
const MEMBERS: [&str; 7] = [
    "/inner/struct/kind/plain/fields",
    "/inner/struct/kind/tuple",
    "/inner/enum/variants",
    "/inner/variant/kind/struct/fields",
    "/inner/variant/kind/tuple",
    "/inner/trait/items",
    "/inner/module/items",
];

pub(super) struct Items(Value);

/// An item, under one of the paths by which callers reach it.
pub(super) struct Export<'a> {
    pub(super) path: String,
    /// Null if another crate defines it.
    pub(super) item: &'a Value,
    /// The name of the module or the type that holds it.
    pub(super) owner: &'a Value,
    /// It, or something on its path, is `#[doc(hidden)]`.
    pub(super) is_hidden: bool,
}

impl Items {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let json: Value = serde_json::from_slice(&fs::read(path)?)?;
        ensure!(json["format_version"] == FORMAT_VERSION, "rustdoc now writes format {}", json["format_version"]);
        Ok(Self(json))
    }

    fn item(&self, id: &Value) -> &Value {
        &self.0["index"][id.to_string()]
    }

    /// The name with which the type or trait of this id is defined, here or in another crate.
    pub(super) fn name(&self, id: &Value) -> Option<&str> {
        self.0["paths"][id.to_string()]["path"].as_array()?.last()?.as_str()
    }

    pub(super) fn exports(&self) -> Vec<Export<'_>> {
        let (root, mut exports) = (self.item(&self.0["root"]), Vec::new());
        self.add_members(root, root["name"].as_str().unwrap_or_default(), false, &mut exports);
        exports
    }

    fn add_members<'a>(&'a self, owner: &'a Value, prefix: &str, is_hidden: bool, exports: &mut Vec<Export<'a>>) {
        let listed = |item: &'a Value, list| item.pointer(list).and_then(Value::as_array).into_iter().flatten();
        let impls = listed(owner, "/inner/struct/impls").chain(listed(owner, "/inner/enum/impls"));
        let inherent = impls.map(|id| self.item(id)).filter(|block| block["inner"]["impl"]["trait"].is_null());
        let methods = inherent.flat_map(|block| listed(block, "/inner/impl/items"));
        // The members of these have no visibility of their own.
        let has_no_private = ["trait", "variant"].iter().any(|kind| owner["inner"].get(kind).is_some());
        for member in MEMBERS.into_iter().flat_map(|list| listed(owner, list)).chain(methods).map(|id| self.item(id)) {
            if !(member["visibility"] == "public" || has_no_private || member["inner"].get("variant").is_some()) {
                continue;
            }
            let import = member["inner"].get("use");
            let item = import.map_or(member, |import| self.item(&import["id"]));
            let is_hidden =
                is_hidden || [member, item].iter().any(|it| it["attrs"].to_string().contains("doc(hidden)"));
            if import.is_some_and(|import| import["is_glob"] == true) {
                self.add_members(item, prefix, is_hidden, exports);
            } else if let Some(name) = import.unwrap_or(member)["name"].as_str() {
                let aliased = item.pointer("/inner/type_alias/type/resolved_path/id").map(|id| self.item(id));
                let item = aliased.filter(|aliased| !aliased.is_null()).unwrap_or(item);
                let path = format!("{prefix}::{name}");
                self.add_members(item, &path, is_hidden, exports);
                exports.push(Export { path, item, owner: &owner["name"], is_hidden });
            }
        }
    }
}
