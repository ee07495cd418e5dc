//! Makes identifiers of names from a file, so that those can never become code.

use std::collections::{HashMap, HashSet};

use maxrec_interface::Stage;

use crate::Target;

const LONGEST: usize = 64;

#[derive(Default)]
pub(super) struct Identifiers {
    pub(super) prefix: &'static str,
    taken: HashSet<String>,
    /// How often each was asked for.
    counts: HashMap<String, u32>,
}

/// Whether GLSL, a compiler or the text's own variables and functions may have a use for a name. The test is by its
/// shape, so that it needs no list of keywords: only one has an underscore within.
fn may_be_reserved(name: &str) -> bool {
    let starts = ["Emit", "End", "dFd", "DEKO3D", "VULKAN"];
    let has_early_capital = name.bytes().take(2).any(|letter| letter.is_ascii_uppercase());
    name.ends_with("_t")
        || name == "atomic_uint"
        || !name.contains('_') && (!has_early_capital || starts.iter().any(|start| name.starts_with(start)))
}

fn identifier(real: &str) -> Option<String> {
    let words: Vec<_> =
        real.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    name.truncate(LONGEST);
    let is_taken =
        name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("gl_")) || name.eq_ignore_ascii_case("gl");
    if real.starts_with('_') || is_taken || name.bytes().next()?.is_ascii_digit() {
        name.insert(0, '_');
    }
    let name = name.trim_end_matches('_').to_owned();
    (!name.is_empty()).then(|| if may_be_reserved(&name) { name + "_" } else { name })
}

impl Identifiers {
    /// OpenGL links the uniforms and blocks of a program's stages by name, so each stage needs names of its own.
    pub(super) fn new(target: Target, stage: Stage) -> Self {
        let prefix = match stage {
            _ if target != Target::OpenGl => "",
            Stage::Vertex => "vs_",
            Stage::TessControl => "tcs_",
            Stage::TessEval => "tes_",
            Stage::Geometry => "gs_",
            Stage::Fragment => "fs_",
            Stage::Compute => "",
        };
        Self { prefix, ..Self::default() }
    }

    /// A new identifier: the real name if there is one, and else the usual one.
    pub(super) fn add(&mut self, real: Option<&String>, usual: String) -> String {
        let base = real.and_then(|real| identifier(real)).unwrap_or(usual);
        let base = if self.prefix.is_empty() { base } else { [self.prefix, base.trim_start_matches('_')].concat() };
        let (count, mut name) = (self.counts.entry(base.clone()).or_default(), base.clone());
        while !self.taken.insert(name.clone()) {
            *count += 1;
            name = format!("{}_{count}", base.trim_end_matches('_'));
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_name_stays_text() {
        let mut identifiers = Identifiers::default();
        for (real, expected) in [
            ("gsys_context", "gsys_context"),
            ("aPosition", "aPosition"),
            ("_a0", "_a0"),
            ("bones[0].matrix", "bones_0_matrix"),
            ("x; } void main() { //\n#define", "x_void_main_define"),
            ("float", "float_"),
            ("textureLod", "textureLod_"),
            ("f1", "f1_"),
            ("atomic_uint", "atomic_uint_"),
            ("gl_Position", "_gl_Position"),
            ("__LINE__", "_LINE"),
            ("3d", "_3d"),
            ("\u{540d}", "usual"),
            ("_", "usual_1"),
            ("float", "float_1"),
        ] {
            assert_eq!(identifiers.add(Some(&real.into()), "usual".into()), expected);
        }
    }
}
