//! Names output files, and writes each whole or not at all.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use maxrec_formats::{Format, Hints, is_original};

use crate::input::{Input, STANDARD};
use crate::{console, interrupts};

/// What `-o` says.
pub(crate) struct Destination<'a> {
    pub(crate) output: &'a Path,
    /// The inputs as they were given.
    pub(crate) arguments: &'a [PathBuf],
}

impl Destination<'_> {
    /// The path for what is made of an input, or of the program of this name within it.
    pub(crate) fn path(&self, input: &Input, name: Option<&str>, extension: &str) -> Result<PathBuf> {
        let is_alone = self.arguments.len() == 1 && input.named && name.is_none();
        let is_standard = self.output.as_os_str() == STANDARD;
        let is_folder = self.output.is_dir() || self.output.to_string_lossy().ends_with(path::is_separator);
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

/// The files of one command, so that no output replaces an input or another input's output.
pub(crate) struct Outputs {
    /// Each file that is spoken for, with the input that it was made from if it is an output.
    taken: HashMap<PathBuf, Option<PathBuf>>,
    /// The format of the files that may be replaced although they could be a game's.
    replaceable: Option<Format>,
}

impl Outputs {
    /// `settings` are the files that flags name.
    pub(crate) fn new<'a>(inputs: &'a [Input], settings: impl IntoIterator<Item = &'a Path>) -> Self {
        let read = inputs.iter().map(Input::file).chain(settings).filter(|path| path.is_file());
        Self { taken: read.map(|path| (resolve(path), None)).collect(), replaceable: None }
    }

    pub(crate) fn allow_copies_of(&mut self, original: &Path) {
        self.replaceable = format_of(original);
    }

    /// Writes what was made from `input`, creating the folders on the way.
    pub(crate) fn write(&mut self, input: &Input, path: &Path, bytes: &[u8]) -> Result<()> {
        if path == STANDARD {
            return Ok(console::print(bytes)?);
        }
        let target = self.check(input, path)?;
        replace(&target, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        self.taken.insert(target, Some(resolve(input.file())));
        Ok(())
    }

    /// The file that an output would be written to, unless that must not be replaced.
    pub(crate) fn check(&self, input: &Input, path: &Path) -> Result<PathBuf> {
        let target = resolve(path);
        let is_precious =
            |path: &Path| is_original(path) && format_of(path).is_none_or(|it| Some(it) != self.replaceable);
        match self.taken.get(&target) {
            Some(None) => bail!("{input}: the output {} is one of the inputs", path.display()),
            Some(Some(other)) if *other != resolve(input.file()) => {
                bail!("{input}: {} is already the output of {}", path.display(), other.display())
            }
            None if is_precious(path) || is_precious(&target) => {
                bail!("{input}: the output {} would replace a cache, an NVN blob or an emulator's dump", path.display())
            }
            _ => Ok(target),
        }
    }
}

fn format_of(path: &Path) -> Option<Format> {
    maxrec_formats::open(path, Hints::default()).ok().map(|programs| programs.format())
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

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path);
    // Renaming onto a device or a pipe would remove it.
    if old.as_ref().is_ok_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    interrupts::deferred(|| {
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        if let Ok(old) = old {
            // The old file goes only once the new one is surely on the disk.
            file.as_file().set_permissions(old.permissions())?;
            file.as_file().sync_data()?;
        }
        file.persist(path)?;
        Ok(())
    })
}
