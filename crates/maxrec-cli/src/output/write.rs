//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf, Prefix};

use tempfile::NamedTempFile;

use crate::console;

pub(super) fn is_device_or_pipe(path: &Path) -> bool {
    // Windows turns `NUL` and `CON` into `\\.\NUL` and `\\.\CON`, and has no metadata for them.
    let is_reserved = path::absolute(path).is_ok_and(|path| {
        matches!(path.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)))
    });
    fs::metadata(path).map_or(is_reserved, |found| is_reserved || !found.is_file() && !found.is_dir())
}

/// Writes a temporary file that is to take the place of `target`, to which the user's `path` leads. There is none for a
/// file that the shell has opened for us, as with `-o /dev/stdout >> log`: that is added to.
pub(super) fn stage(path: &Path, target: &Path, bytes: &[u8]) -> io::Result<Option<NamedTempFile>> {
    let Ok(old) = fs::metadata(path).or_else(|_| fs::metadata(target)) else {
        return temporary(target, bytes, None).map(Some);
    };
    let is_open_as = |stream: io::Result<same_file::Handle>| {
        stream.is_ok_and(|stream| same_file::Handle::from_path(path).is_ok_and(|file| file == stream))
    };
    if !old.is_file() {
        return Err(io::Error::other("it is not a file"));
    } else if is_open_as(same_file::Handle::stdout()) {
        console::print(bytes)?;
    } else if is_open_as(same_file::Handle::stderr()) {
        io::stderr().write_all(bytes)?;
    } else if names_a_descriptor(path) {
        File::options().append(true).open(path)?.write_all(bytes)?;
    } else if old.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    } else {
        return temporary(target, bytes, Some(old.permissions())).map(Some);
    }
    Ok(None)
}

/// Whether it is `/dev/fd/N` under any name, or a link to that.
fn names_a_descriptor(path: &Path) -> bool {
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else { return false };
    let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    std::iter::successors(Some(Path::new(".").join(path)), follow)
        .any(|step| step.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(|it| it == descriptors))
}

/// `permissions` are those of the file that is there.
fn temporary(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(target.parent().unwrap_or(target));
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        // The old file goes only once the new one is surely on the disk.
        file.as_file().set_permissions(permissions)?;
        file.as_file().sync_data()?;
    }
    Ok(file)
}
