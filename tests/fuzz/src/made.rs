//! What a target gives back, for the outside validators.

use maxrec::glsl::Target;
use maxrec::{Profile, Stage, Translation};

/// The modules and the text that one input has given.
pub struct Output {
    /// For `spirv-val`.
    pub modules: Vec<Translation>,
    /// The host that they are for.
    pub profile: Profile,
    /// For glslang.
    pub glsl: Option<(String, Stage, Target)>,
}

/// It is `None` if the input was refused.
pub type Made = Option<Output>;

impl Output {
    pub(crate) fn new(modules: Vec<Translation>, profile: Profile) -> Self {
        for module in &modules {
            assert_eq!(maxrec::missing(&module.words, &profile), Some(Vec::new()), "the profile lacks these");
        }
        Self { modules, profile, glsl: None }
    }
}
