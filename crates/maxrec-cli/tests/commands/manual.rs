//! The manual's commands, JSON, assembly and IR are tried here. Its Rust is a doctest, and its C is built with the examples.

#![cfg(unix)]

use maxrec::Setup;

use crate::*;

fn root() -> PathBuf {
    own_cases().join("../..")
}

/// Each block of a language, with its page.
fn examples(language: &str) -> Vec<(String, String)> {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([root().join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for block in text.split("```").skip(1).step_by(2) {
            let (tag, block) = block.split_once('\n').unwrap();
            assert!(
                [
                    "sh",
                    "json",
                    "sass",
                    "ir",
                    "c",
                    "csharp",
                    "glsl",
                    "toml",
                    "rust",
                    "rust,no_run",
                    "rust,ignore",
                    "text"
                ]
                .contains(&tag),
                "{page:?}: {tag:?}"
            );
            found.extend((tag == language).then(|| (page.display().to_string(), block.to_owned())));
        }
    }
    assert!(!found.is_empty(), "the manual has no {language}");
    found
}

#[test]
fn the_manuals_commands_succeed() {
    for (page, block) in examples("sh") {
        let sandbox = Sandbox::new();
        std::os::unix::fs::symlink(root().join("tests"), sandbox.0.path().join("tests")).unwrap();
        for line in block.lines().map(|line| line.replace("cargo run --release -p maxrec-cli --", "maxrec")) {
            let Some(arguments) = line.strip_prefix("maxrec ") else { continue };
            if !arguments.contains("--validate") || device_profile().is_some() {
                let script = format!("{} {arguments}", env!("CARGO_BIN_EXE_maxrec"));
                let output = Command::new("sh").args(["-c", &script]).current_dir(sandbox.0.path()).output().unwrap();
                assert!(output.status.success(), "{page}: {line}: {}", String::from_utf8_lossy(&output.stderr));
            }
        }
    }
}

#[test]
fn the_manuals_texts_are_read() {
    for (page, text) in examples("json") {
        let bytes = text.as_bytes();
        assert!(
            Setup::from_json(bytes).is_ok()
                || Profile::from_json(bytes).is_ok()
                || Case::from_json(bytes, &root()).is_ok(),
            "{page}"
        );
    }
    examples("sass").iter().for_each(|(_, text)| drop(maxrec_isa::assemble(text).unwrap()));
    examples("ir").iter().for_each(|(_, text)| drop(text.parse::<maxrec_ir::Function>().unwrap()));
}
