//! Each pass alone, on the files of IR in the folder that has its name. `cargo xtask snapshots` writes the part of each
//! after `; =>` anew. The format is in `docs/ir.md`.

#![cfg(test)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use maxrec_interface::{Context, Profile, Request, Snapshot};
use maxrec_ir::Function;
use maxrec_passes::Passes;

const ARROW: &str = "; =>\n";

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files")
}

/// What a pass makes of a file: the fields that it has changed, then the body.
fn result(pass: &str, input: &str) -> Result<String, Box<dyn std::error::Error>> {
    let directive = |name: &str| input.lines().find_map(|line| line.strip_prefix(&format!("; {name}: ")));
    let request: Request = serde_json::from_str(directive("request").unwrap_or("{}"))?;
    let guest: Snapshot = serde_json::from_str(directive("guest").unwrap_or("{}"))?;
    let mut profile: Profile = serde_json::from_str(directive("profile").unwrap_or("{}"))?;
    profile.features -= serde_json::from_value(directive("lacks").unwrap_or_default().into())?;

    let mut function: Function = input.parse()?;
    let before = function.to_string();
    let context = Context::new(&request, &guest, &profile);
    if let Err(error) = Passes::new().verifying(true).run_range(pass, pass, &mut function, &context) {
        return Ok(format!("; error: {error}\n"));
    }
    let after = function.to_string();
    let is_known = |line: &str| line.starts_with('.') && before.lines().any(|old| old == line);
    Ok(after.lines().filter(|line| !is_known(line)).map(|line| format!("{line}\n")).collect())
}

#[test]
fn each_file_gives_what_it_shows() {
    let mut differences = String::new();
    for path in entries(&folder()).iter().flat_map(|pass| entries(pass)) {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (input, expected) = text.split_once(ARROW).unwrap_or((&text, ""));
        let pass = path.parent().and_then(Path::file_name).unwrap().to_str().unwrap();
        match result(pass, input) {
            Err(error) => differences += &format!("{}: {error}\n", path.display()),
            Ok(got) if got == expected => {}
            Ok(got) if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") => {
                fs::write(&path, [input, ARROW, &got].concat()).unwrap();
            }
            Ok(got) => differences += &format!("{} gives:\n{got}\nand not:\n{expected}\n", path.display()),
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn each_pass_has_a_file() {
    let passes = Passes::new();
    // A pass that runs again has a number after its name.
    let first_runs = passes.names().filter(|name| name.rsplit('_').next().unwrap().parse::<u8>().is_err());
    assert_eq!(first_runs.map(|name| folder().join(name)).collect::<BTreeSet<_>>(), entries(&folder()));
    assert_eq!(passes.names().collect::<BTreeSet<_>>().len(), passes.names().count(), "a name stands twice");
}
