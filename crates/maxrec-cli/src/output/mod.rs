//! Names output files, and keeps them from replacing what would be missed.

mod contents;
mod write;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub(crate) use self::contents::Contents;
use crate::input::{Input, STANDARD};
use crate::{console, interrupts};

/// What `-o` says.
pub(crate) struct Destination<'a> {
    pub(crate) output: &'a Path,
    /// The inputs as they were given.
    pub(crate) arguments: &'a [PathBuf],
    /// Only one program of each file is taken.
    pub(crate) takes_one: bool,
}

impl Destination<'_> {
    /// The path for what is made of an input, or of the program of this name within it.
    pub(crate) fn path(&self, input: &Input, name: Option<&str>, extension: &str) -> Result<PathBuf> {
        let is_alone = self.arguments.len() == 1 && input.named && (name.is_none() || self.takes_one);
        let is_standard = self.output.as_os_str() == STANDARD;
        let is_folder = is_folder(self.output);
        if is_alone && (is_standard || !is_folder) {
            return Ok(self.output.into());
        }
        ensure!(!is_standard, "standard output takes only one program: give -o a folder");
        ensure!(
            is_folder || !self.output.exists(),
            "{} is a file, which takes only one program: give -o a folder",
            self.output.display()
        );
        let extension = name.map_or(extension.into(), |name| format!("{name}.{extension}"));
        Ok(self.output.join(&input.relative).with_extension(extension))
    }
}

/// Whether a path is that of a folder, or of one that is to be made.
pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
}

/// The files of one command, so that no output replaces an input or another input's output.
pub(crate) struct Outputs {
    /// Each file that is spoken for, with the input that it was made from if it is an output.
    taken: HashMap<PathBuf, Option<PathBuf>>,
    /// The kinds of input that this command makes too, and so may replace.
    replaceable: Vec<Contents>,
}

impl Outputs {
    /// `settings` are the files that flags name.
    pub(crate) fn new<'a>(inputs: &'a [Input], settings: impl IntoIterator<Item = &'a Path>) -> Self {
        let read = inputs.iter().map(Input::file).chain(settings).filter(|path| path.is_file());
        Self { taken: read.map(|path| (resolve(path), None)).collect(), replaceable: Vec::new() }
    }

    pub(crate) fn allow(&mut self, kinds: &[Contents]) {
        self.replaceable.extend(kinds);
    }

    /// Writes what was made from `input`, creating the folders on the way.
    pub(crate) fn write(&mut self, input: &Input, path: &Path, bytes: &[u8]) -> Result<()> {
        if path == STANDARD {
            let takes_only_text = cfg!(windows) && io::stdout().is_terminal();
            ensure!(
                !takes_only_text || str::from_utf8(bytes).is_ok(),
                "{input}: the console takes only text: give -o a file"
            );
            return Ok(console::print(bytes)?);
        }
        // Renaming onto it would remove it, and it holds nothing that could be lost.
        if write::is_device_or_pipe(path) {
            return File::options()
                .write(true)
                .open(path)
                .and_then(|mut it| it.write_all(bytes))
                .with_context(|| cannot_write(path));
        }
        self.write_together(input, &[(path, bytes)])
    }

    /// Replaces none of some files until all of them are on the disk.
    pub(crate) fn write_together(&mut self, input: &Input, files: &[(&Path, &[u8])]) -> Result<()> {
        let targets = files.iter().map(|(path, _)| self.check(input, path)).collect::<Result<Vec<_>>>()?;
        let replace = || {
            let mut staged = Vec::new();
            for (&(path, bytes), target) in files.iter().zip(&targets) {
                let file = write::stage(path, target, bytes).with_context(|| cannot_write(path))?;
                staged.extend(file.map(|file| (file, path, target)));
            }
            staged.into_iter().try_for_each(|(file, path, target)| {
                file.persist(target).map(drop).map_err(|failed| failed.error).with_context(|| cannot_write(path))
            })
        };
        interrupts::deferred(|| Ok(replace()))??;
        self.taken.extend(targets.into_iter().map(|target| (target, Some(resolve(input.file())))));
        Ok(())
    }

    /// The file that an output would be written to, unless that must not be replaced.
    fn check(&self, input: &Input, path: &Path) -> Result<PathBuf> {
        let target = resolve(path);
        match self.taken.get(&target) {
            Some(None) => bail!("{input}: the output {} is one of the inputs", path.display()),
            Some(Some(other)) if *other != resolve(input.file()) => {
                bail!("{input}: {} is already the output of {}", path.display(), other.display())
            }
            None => match Contents::of(&target).or_else(|| path.is_symlink().then(|| Contents::of(path))?) {
                Some(old) if !self.replaceable.contains(&old) => {
                    bail!("{input}: the output {} would replace {old}", path.display())
                }
                _ => Ok(target),
            },
            _ => Ok(target),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Where a path leads once its folders exist: `new/../x` is `x`.
fn resolve(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let existing =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    let Some((mut resolved, rest)) = existing else { return path };
    for part in rest.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
