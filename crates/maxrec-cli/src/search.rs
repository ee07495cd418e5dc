//! Turns a command's arguments into files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use walkdir::WalkDir;

use crate::console::Console;
use crate::input::{Input, STANDARD};

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The files among the arguments, and those with `extension` under the folders among them, in order of name.
pub(crate) fn with_extension(arguments: &[PathBuf], extension: &str, console: &mut Console) -> Vec<Input> {
    find(arguments, &format!(".{extension} file"), |path| has_extension(path, extension), console)
}

/// The same for any kind of file.
pub(crate) fn find(
    arguments: &[PathBuf],
    kind: &str,
    wanted: impl Fn(&Path) -> bool,
    console: &mut Console,
) -> Vec<Input> {
    let mut inputs = Vec::new();
    let mut common: Option<PathBuf> = None;
    for argument in arguments {
        if argument == STANDARD {
            inputs.push(Input { path: argument.clone(), relative: "stdin".into(), named: true });
            continue;
        }
        let named = !argument.is_dir();
        let folder = if named { argument.parent().unwrap_or(argument) } else { argument };
        let absolute = fs::metadata(argument).and_then(|_| Path::new(".").join(folder).canonicalize());
        let Some(absolute) = console.ok(absolute.with_context(|| argument.display().to_string())) else { continue };

        let paths = if named { vec![argument.clone()] } else { walk(folder, &wanted, console) };
        for path in paths {
            inputs.push(Input { relative: absolute.join(tail(&path, folder)), path, named });
        }
        let common = common.get_or_insert_with(|| absolute.clone());
        while !absolute.starts_with(&common) && common.pop() {}
    }
    if let Some(common) = &common {
        inputs
            .iter_mut()
            .filter(|input| !input.is_standard())
            .for_each(|input| input.relative = tail(&input.relative, common));
        if inputs.is_empty() {
            console.error(&anyhow!("found no {kind}"));
        }
    }
    inputs
}

fn walk(folder: &Path, wanted: impl Fn(&Path) -> bool, console: &mut Console) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => paths.push(entry.into_path()),
            // A link that loops or leads nowhere matters only if it has the name of an input.
            Err(error) if error.path().is_none_or(|path| wanted(path) || !path.is_symlink()) => {
                console.error(&anyhow!("{error}"));
            }
            _ => {}
        }
    }
    paths
}

/// The names in `path` that follow `start`.
fn tail(path: &Path, start: &Path) -> PathBuf {
    path.components().skip(start.components().count()).collect()
}
