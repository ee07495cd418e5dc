//! Installs the C libraries, their header, and the files by which build systems find them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::artifacts::Artifacts;
use crate::toolchain::Toolchain;
use crate::workspace::capi;

/// The number would rise only if programs that are built against an earlier header could break.
const SONAME: &str = "libmaxrec.so.0";
const TEMPLATES: [(&str, &str); 3] = [
    ("lib/pkgconfig", "maxrec.pc"),
    ("lib/cmake/maxrec", "maxrec-config.cmake"),
    ("lib/cmake/maxrec", "maxrec-config-version.cmake"),
];

/// Where a system keeps the libraries, under the prefix. The file names are rustc's, but for [`SONAME`].
struct Layout {
    archive: &'static str,
    shared: &'static str,
    /// What a program links in order to load the shared library.
    linked: &'static str,
    /// Makes the shared library know its own name.
    flag: Option<String>,
}

impl Layout {
    fn of(triple: &str) -> Self {
        let (archive, shared, linked, flag) = if triple.ends_with("windows-msvc") {
            ("lib/maxrec.lib", "bin/maxrec.dll", "lib/maxrec.dll.lib", None)
        } else if triple.contains("windows") {
            ("lib/libmaxrec.a", "bin/maxrec.dll", "lib/libmaxrec.dll.a", None)
        } else if triple.contains("apple") {
            let flag = "-install_name,@rpath/libmaxrec.dylib".into();
            ("lib/libmaxrec.a", "lib/libmaxrec.dylib", "lib/libmaxrec.dylib", Some(flag))
        } else {
            ("lib/libmaxrec.a", "lib/libmaxrec.so.0", "lib/libmaxrec.so", Some(format!("-soname,{SONAME}")))
        };
        Self { archive, shared, linked, flag: flag.map(|flag| format!("-Clink-arg=-Wl,{flag}")) }
    }
}

pub(crate) fn install(toolchain: &Toolchain, prefix: &Path, profile: &str) -> Result<()> {
    let layout = Layout::of(&toolchain.triple);
    let mut cargo = toolchain.cargo("rustc");
    cargo.args(["--package", "maxrec-library", "--crate-type", "staticlib,cdylib", "--profile", profile]);
    let flags = Vec::from_iter(["--print", "native-static-libs"].into_iter().chain(layout.flag.as_deref()));
    let built = Artifacts::build(&mut cargo, &flags)?;
    let made = |path: &str| {
        let file = built.files.iter().find(|file| file.ends_with(file_name(path)));
        file.with_context(|| format!("cargo made no {}", file_name(path)))
    };

    copy(&capi().join("include/maxrec.h"), &prefix.join("include/maxrec.h"))?;
    copy(made(layout.archive)?, &prefix.join(layout.archive))?;
    if file_name(layout.shared) == SONAME {
        copy(made(layout.linked)?, &prefix.join(layout.shared))?;
        #[cfg(unix)]
        place(&prefix.join(layout.linked), |path| std::os::unix::fs::symlink(SONAME, path))?;
    } else {
        [layout.shared, layout.linked].into_iter().try_for_each(|path| copy(made(path)?, &prefix.join(path)))?;
    }
    for (folder, name) in TEMPLATES {
        let text = fs::read_to_string(capi().join(format!("package/{name}.in")))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@STATIC@", layout.archive)
            .replace("@SHARED@", layout.shared)
            .replace("@LINKED@", layout.linked)
            .replace("@SONAME@", file_name(layout.shared))
            .replace("@SYSTEM_LIBRARIES@", built.note("native-static-libs: ")?);
        place(&prefix.join(folder).join(name), |path| File::create_new(path)?.write_all(text.as_bytes()))?;
    }
    Ok(())
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    place(to, |path| fs::copy(from, path).map(drop))
}

/// Makes a file under another name first, because writing into an old library would crash the programs that have it
/// mapped.
pub(crate) fn place(path: &Path, mut make: impl FnMut(&Path) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut replace = || {
        fs::create_dir_all(folder)?;
        io::Result::Ok(tempfile::Builder::new().make_in(folder, &mut make)?.persist(path)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
