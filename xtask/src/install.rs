//! Installs the C libraries, their header, and the files by which build systems find them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::output;
use crate::workspace::{capi, cargo};

/// The number would rise only if programs that are built against an earlier header could break.
const SONAME: &str = "libmaxrec.so.0";
const TEMPLATES: [(&str, &str); 3] = [
    ("lib/pkgconfig", "maxrec.pc"),
    ("lib/cmake/maxrec", "maxrec-config.cmake"),
    ("lib/cmake/maxrec", "maxrec-config-version.cmake"),
];

pub(crate) fn install(prefix: &Path, profile: &str) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this installs on Linux only: see docs/c-interface.md for other systems");
    let mut cargo = cargo();
    // Without the rlib, the libraries get link-time optimization.
    cargo.args([
        "rustc",
        "--package",
        "maxrec-capi",
        "--lib",
        "--crate-type",
        "staticlib,cdylib",
        "--profile",
        profile,
    ]);
    cargo.args(["--message-format", "json", "--", "--print", "native-static-libs"]);
    let output = output(cargo.arg(format!("-Clink-arg=-Wl,-soname,{SONAME}")));
    let output = output.context("`cargo build --package maxrec-capi` shows the errors")?;
    let messages: Vec<Value> = output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

    let system_libraries = messages
        .iter()
        .find_map(|message| message["message"]["message"].as_str()?.strip_prefix("native-static-libs: "))
        .context("rustc did not name the system's libraries")?;
    let built = |extension: &str| {
        let own = messages.iter().filter(|message| message["target"]["name"] == "maxrec_capi");
        let mut paths = own.filter_map(|message| message["filenames"].as_array()).flatten().filter_map(Value::as_str);
        let path =
            paths.find(|path| path.ends_with(extension)).with_context(|| format!("cargo made no {extension}"))?;
        anyhow::Ok(fs::read(path)?)
    };

    let lib = prefix.join("lib");
    place(&prefix.join("include"), "maxrec.h", |path| fs::copy(capi().join("include/maxrec.h"), path).map(drop))?;
    for (name, bytes) in [("libmaxrec.a", built(".a")?), (SONAME, built(".so")?)] {
        place(&lib, name, |path| fs::write(path, bytes))?;
    }
    #[cfg(unix)]
    place(&lib, "libmaxrec.so", |path| std::os::unix::fs::symlink(SONAME, path))?;
    for (folder, name) in TEMPLATES {
        let text = fs::read_to_string(capi().join(format!("package/{name}.in")))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@SONAME@", SONAME)
            .replace("@SYSTEM_LIBRARIES@", system_libraries);
        place(&prefix.join(folder), name, |path| fs::write(path, text))?;
    }
    Ok(())
}

/// Makes a new file, because writing into an old library would crash the programs that have it mapped.
fn place(folder: &Path, name: &str, make: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    let path = folder.join(name);
    let cleared = if path.symlink_metadata().is_ok() { fs::remove_file(&path) } else { fs::create_dir_all(folder) };
    cleared.and_then(|()| make(&path)).with_context(|| format!("cannot write {}", path.display()))
}
