//! The comments of the Rust types, for the C declarations that mirror them.

use std::collections::HashMap;
use std::fs;

use anyhow::Result;

use crate::workspace::{files_in, root};

/// The C types that take members from Rust types of other names, or from the tables of macros.
const SOURCES: [(&str, &[&str]); 8] = [
    ("AttributeAddress", &[""]),
    ("DepthPromise", &["ConservativeDepth"]),
    ("Faults", &["Workarounds"]),
    ("Feature", &["Features"]),
    ("Parameter", &["parameters"]),
    ("PipelineState", &["state"]),
    ("Program", &["Request", "Launch"]),
    ("Summary", &["Reflection", "Info"]),
];

/// Lines of comment by type and member. That of the type itself has the empty member.
pub(super) struct Comments(HashMap<[String; 2], Vec<String>>);

impl Comments {
    /// Reads line by line, as most of the types stand inside macros, where a parser does not look.
    pub(super) fn read() -> Result<Self> {
        let mut comments = HashMap::new();
        let folders =
            ["interface", "engine", "pipeline", "cache"].map(|name| root().join(format!("crates/maxrec-{name}/src")));
        for file in folders.iter().flat_map(|folder| files_in(folder)) {
            let text = fs::read_to_string(file)?;
            let (mut owner, mut comment) = ("", Vec::new());
            for line in text.lines().map(str::trim).filter(|line| !line.starts_with("#[")) {
                if let Some(text) = line.strip_prefix("///") {
                    comment.push(for_c(text));
                    continue;
                }
                let member;
                (owner, member) = match words(line).collect::<Vec<_>>()[..] {
                    ["pub", "struct" | "enum" | "trait", name, ..] => (name, ""),
                    [name] if line.ends_with("! {") => (name, ""),
                    ["impl", ..] => ("", ""),
                    ["pub", "const", name, ..] | ["pub" | "const" | "fn", name, ..] | [name, ..] => (owner, name),
                    [] => (owner, ""),
                };
                drop_example(&mut comment);
                if !comment.is_empty() {
                    comments.entry([owner.into(), member.into()]).or_insert(std::mem::take(&mut comment));
                }
            }
        }
        Ok(Self(comments))
    }

    pub(super) fn of(&self, owner: &str, member: &str, indent: &str) -> String {
        if member == "size" {
            return format!("{indent}// sizeof(Maxrec{owner})\n");
        }
        let others = SOURCES.iter().filter(|(name, _)| *name == owner).flat_map(|(_, sources)| *sources);
        let comment = [&owner].into_iter().chain(others).find_map(|&it| self.0.get(&[it.into(), member.into()]));
        comment.into_iter().flatten().map(|line| format!("{indent}//{line}\n")).collect()
    }
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// An example in Rust ends a comment, and is of no use in another language.
fn drop_example(comment: &mut Vec<String>) {
    if let Some(start) = comment.iter().position(|line| line.trim_start().starts_with("```")) {
        comment.truncate(start.saturating_sub(1));
    }
}

/// Drops rustdoc's links, and names an absent value as C does.
fn for_c(line: &str) -> String {
    let mut line = line.to_owned();
    while let Some((start, length)) = line.find("](").and_then(|start| Some((start, line[start..].find(')')?))) {
        line.replace_range(start..=start + length, "]");
    }
    line.replace(['[', ']'], "").replace("`None`", "`MAXREC_NONE`")
}
