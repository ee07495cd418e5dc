//! Writes the C header, which is cbindgen's declarations with the Rust types' constants and comments, and from it the
//! bindings for C#.

mod comments;
mod constants;
mod csharp;

use std::fs;

use anyhow::{Context, Result, ensure};
use comments::{Comments, words};

use crate::workspace::capi;

pub(crate) fn update(check: bool) -> Result<()> {
    let header = generate()?;
    for (name, text) in [("csharp/Maxrec/Native.g.cs", csharp::bindings(&header)?), ("include/maxrec.h", header)] {
        let path = capi().join(name);
        if check {
            let is_current = fs::read_to_string(&path).is_ok_and(|known| known == text);
            ensure!(is_current, "{} is out of date: run `cargo xtask header`", path.display());
        } else {
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}

fn generate() -> Result<String> {
    let config = cbindgen::Config::from_file(capi().join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let mut declarations = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(capi().join("src/lib.rs"));
    builder.generate()?.write(&mut declarations);

    let comments = Comments::read()?;
    let mut constants = constants::by_type();
    let (mut header, mut owner, mut previous) = (String::new(), "", "");
    for line in str::from_utf8(&declarations)?.lines() {
        let is_type = line.starts_with("typedef ");
        if is_type {
            owner = words(line).find_map(|word| word.strip_prefix("Maxrec")).unwrap_or_default();
        } else if line.starts_with('}') {
            owner = "";
        }
        // The later lines of a callback are indented further.
        let is_field =
            !owner.is_empty() && line.strip_prefix("  ").is_some_and(|it| it.starts_with(char::is_alphabetic));
        if !previous.trim_start().starts_with("//") {
            if is_type {
                header += &comments.of(owner, "", "");
            } else if is_field {
                header += &comments.of(owner, field_name(line), "  ");
            }
        }
        header += &format!("{line}\n");
        if let Some(list) = is_type.then(|| constants.remove(owner)).flatten() {
            header += "enum {\n";
            for constant in list {
                header += &comments.of(owner, &constant.rust_name, "  ");
                header += &format!("  {} = {},\n", constant.name, constant.value);
            }
            header += "};\n";
        }
        previous = line;
    }
    ensure!(constants.is_empty(), "the header lacks the types {:?}", constants.keys());
    Ok(header)
}

/// The `name` of `type name;`, `type name[4];` or `type (*name)(...`.
fn field_name(line: &str) -> &str {
    line.split([';', '[', ')']).next().and_then(|start| words(start).last()).unwrap_or_default()
}
