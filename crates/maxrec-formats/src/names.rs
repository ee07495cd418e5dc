//! What the names of files say.

use std::path::Path;

use maxrec_interface::Stage;

/// The words for a stage in the names that compilers, emulators and people give to files, in lower case.
pub const fn stage_words(stage: Stage) -> &'static [&'static str] {
    match stage {
        Stage::Vertex => &["vert", "vertex", "vs", "vsh", "va", "vb"],
        Stage::TessControl => &["tesc", "tess_ctrl", "tess_control", "tc", "tcs"],
        Stage::TessEval => &["tese", "tess_eval", "te", "tes"],
        Stage::Geometry => &["geom", "geometry", "gs", "gsh"],
        Stage::Fragment => &["frag", "fragment", "fs", "fsh"],
        Stage::Compute => &["comp", "compute", "cs", "csh"],
    }
}

/// The runs of letters and digits in a file's name, in lower case. `tess` is joined to the run after it.
pub(crate) fn words(path: &Path) -> Vec<String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replace("tess_", "tess").replace("tess-", "tess");
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The last stage that a file's name mentions.
pub(crate) fn stage(path: &Path) -> Option<Stage> {
    let is_word_of = |word: &str, stage| stage_words(stage).iter().any(|own| own.replace('_', "") == word);
    words(path).iter().rev().find_map(|word| Stage::ALL.into_iter().find(|&stage| is_word_of(word, stage)))
}

pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Whether it is `ShaderNNNN.bin`.
pub(crate) fn is_ryujinx_dump(path: &Path) -> bool {
    let number = path.file_name().and_then(|name| name.to_str()?.strip_prefix("Shader")?.strip_suffix(".bin"));
    number.is_some_and(|number| number.len() >= 4 && number.bytes().all(|digit| digit.is_ascii_digit()))
}

/// Whether an emulator gave the name, so that the code is likely to be a game's.
pub(crate) fn is_emulator_dump(path: &Path) -> bool {
    is_ryujinx_dump(path) || has_extension(path, &["ash"])
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
