//! `cargo xtask imports`: finds files that import each other, directly or through others.
//!
//! A file imports another if it names an item that the other defines. Declaring a module and exporting a name again
//! are not imports, and `#[cfg(test)]` items are left out. Method calls are not followed, as that takes types.

mod parse;
mod tree;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::workspace::{packages, root};
use tree::Tree;

pub(crate) fn check(names: &[String]) -> Result<()> {
    let packages = packages(root())?;
    for name in names {
        ensure!(packages.iter().any(|package| package.name == *name), "the workspace has no package {name}");
    }
    let read = |path: &Path| fs::read_to_string(path).ok();
    let mut count = 0;
    for package in packages.iter().filter(|package| names.is_empty() || names.contains(&package.name)) {
        for target in &package.targets {
            let tree = parse::read_crate(&target.src_path, &read)?;
            let folder = target.src_path.parent().context("a crate's root has no folder")?;
            for cycle in cycles(&tree, folder) {
                eprintln!("In {}, these files form a cycle:\n    {}", folder.display(), cycle.join("\n    "));
                count += 1;
            }
        }
    }
    ensure!(count == 0, "found {count} cycles of imports");
    Ok(())
}

/// The imports within each strongly connected set of files, one to a line.
fn cycles(tree: &Tree, folder: &Path) -> Vec<Vec<String>> {
    let imports = tree.imports();
    let graph: DiGraphMap<&Path, ()> = imports.keys().copied().collect();
    let short = |path: &Path| path.strip_prefix(folder).unwrap_or(path).display().to_string();
    let describe = |files: Vec<&Path>| {
        let line = |(&(from, to), names): (&(&Path, &Path), &BTreeSet<&str>)| {
            format!("{} -> {}: {}", short(from), short(to), Vec::from_iter(names.iter().copied()).join(", "))
        };
        imports.iter().filter(|((from, to), _)| files.contains(from) && files.contains(to)).map(line).collect()
    };
    tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cycles of a crate whose `a.rs` defines `A` and imports `B` from `b.rs`.
    fn found(root: &str, b: &str) -> Vec<String> {
        let files = [
            ("lib.rs", format!("mod a; mod b; {root}")),
            ("a.rs", "pub struct A(crate::b::B); pub fn make() {} flags! { pub struct Flags; } table!(Row);".into()),
            ("b.rs", format!("pub struct B; {b}")),
            ("c/mod.rs", "mod d; pub use d::D;".into()),
            ("c/d.rs", "pub struct D(super::super::a::A);".into()),
        ];
        let read = |path: &Path| files.iter().find(|(name, _)| path == Path::new(name)).map(|(_, text)| text.clone());
        cycles(&parse::read_crate(Path::new("lib.rs"), &read).unwrap(), Path::new("")).concat()
    }

    #[test]
    fn every_way_to_name_an_item_closes_a_cycle() {
        for (root, b, name) in [
            ("", "use crate::a::A;", "A"),
            ("", "use super::a::{self as other}; fn f() { other::make() }", "make"),
            ("", "fn f() { println!(\"{}\", crate::a::make()) }", "make"),
            ("", "use crate::a::*; fn f(_: Flags) {}", "Flags"),
            ("", "mod inline { fn f(_: super::super::a::A) {} }", "A"),
            ("", "pub use crate::a::A; fn f(_: A) {}", "A"),
            ("pub use a::A as Other;", "use crate::Other;", "Other"),
            ("pub use a::*;", "use crate::Row;", "Row"),
        ] {
            assert_eq!(found(root, b), ["a.rs -> b.rs: B".into(), format!("b.rs -> a.rs: {name}")], "{b}");
        }
    }

    #[test]
    fn a_long_cycle_leaves_out_the_files_that_only_export() {
        assert_eq!(found("mod c;", "use crate::c::D;"), ["a.rs -> b.rs: B", "b.rs -> c/d.rs: D", "c/d.rs -> a.rs: A"]);
    }

    #[test]
    fn the_root_is_a_file_like_any_other() {
        let cycle = found("fn run() { b::f() }", "pub fn f() { crate::run() }");
        assert_eq!(cycle, ["b.rs -> lib.rs: run", "lib.rs -> b.rs: f"]);
    }

    #[test]
    fn what_is_not_an_import_closes_none() {
        for (root, b) in [
            ("", "pub use crate::a::A;"),
            ("", "#[cfg(test)] mod tests { use crate::a::A; }"),
            ("", "/// See [`crate::a::A`].\nfn f() {}"),
            ("", "use crate::a::*; fn f(make: u32) -> u32 { make }"),
            ("pub use std::fmt::Debug; fn f(_: b::B) {}", "use crate::Debug;"),
        ] {
            assert_eq!(found(root, b), [""; 0], "{b}");
        }
    }
}
