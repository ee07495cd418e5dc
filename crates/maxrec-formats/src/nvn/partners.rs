//! Finds the file that holds the other blob of a program.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::{names, read_file};

/// The words that tell an NVN control blob from its program, or that say nothing.
const ROLE_WORDS: [&str; 12] =
    ["control", "ctrl", "nvnctrl", "program", "prog", "gpu", "nvngpu", "code", "bytecode", "nvn", "data", "bin"];
/// Where more files than this have like names, the names say nothing.
const MOST_ALIKE: usize = 16;

/// What the names of two blobs may have in common.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Likeness {
    Stem(OsString),
    /// The words that are not about its role.
    Subject(Vec<String>),
}

fn likenesses(name: &Path) -> [Likeness; 2] {
    let subject = names::words(name).into_iter().filter(|word| !ROLE_WORDS.contains(&word.as_str()));
    [Likeness::Stem(name.file_stem().unwrap_or_default().into()), Likeness::Subject(subject.collect())]
}

/// The names in each folder that has been searched, so that none is listed twice.
#[derive(Debug, Default)]
pub(crate) struct Partners(HashMap<PathBuf, HashMap<Likeness, Vec<OsString>>>);

impl Partners {
    /// The contents of the likeliest file beside `path` that `fits`.
    pub(crate) fn find(&mut self, path: Option<&Path>, fits: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        let path = path.filter(|path| path.is_file())?;
        let read = |other: PathBuf| {
            let is_other = other.file_name() != path.file_name() && other.is_file();
            is_other.then(|| read_file(&other).ok())?.filter(|bytes| fits(bytes))
        };
        usual_names(path).find_map(read).or_else(|| self.alike(path).find_map(read))
    }

    fn alike(&mut self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let listing = self.0.entry(names::folder(path).into()).or_insert_with_key(|folder| list(folder));
        let names = likenesses(path).into_iter().filter_map(|likeness| listing.get(&likeness));
        names.flat_map(|names| names.iter().take(MOST_ALIKE)).map(|name| path.with_file_name(name))
    }
}

fn list(folder: &Path) -> HashMap<Likeness, Vec<OsString>> {
    let mut names = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()));
    // Each system lists them in an order of its own.
    names.sort_unstable();
    let mut listing = HashMap::<_, Vec<_>>::new();
    for name in names {
        for likeness in likenesses(name.as_ref()) {
            listing.entry(likeness).or_default().push(name.clone());
        }
    }
    listing
}

/// The names that tools give to the other blob. The files need not exist.
fn usual_names(path: &Path) -> impl Iterator<Item = PathBuf> {
    let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let parts = ROLE_WORDS.iter().filter_map(move |own| name.rsplit_once(own));
    let swapped = parts.flat_map(|(before, after)| ROLE_WORDS.map(|role| format!("{before}{role}{after}")));
    let extended = ROLE_WORDS.iter().flat_map(move |role| [path.with_added_extension(role), path.with_extension(role)]);
    swapped.map(move |name| path.with_file_name(name)).chain(extended)
}
