//! The kinds of files, and what the user may say of one.

use maxrec_interface::Stage;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A shader module of deko3d.
    Dksh,
    /// A program for NVIDIA's driver, with or without its control blob.
    Nvn,
    /// A header and code.
    Dump,
    /// Code alone.
    Code,
    /// The `vulkan.bin` of yuzu or Eden.
    Yuzu,
    /// The shader cache of Ryujinx, which is four files.
    Ryujinx,
    /// A shader file of Nintendo's graphics library.
    Bnsh,
    /// A shader archive of Nintendo's model library.
    Bfsha,
    /// The file in which mod frameworks keep a vertex and a fragment program.
    Mod,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Dksh, Self::Nvn, Self::Dump, Self::Code, Self::Yuzu, Self::Ryujinx, Self::Bnsh, Self::Bfsha, Self::Mod];

    /// The name that `--format` takes, such as `dksh`.
    pub const fn name(self) -> &'static str {
        ["dksh", "nvn", "dump", "code", "yuzu", "ryujinx", "bnsh", "bfsha", "mod"][self as usize]
    }
}

/// What the user knows of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hints {
    /// Its format, which is otherwise told from its contents.
    pub format: Option<Format>,
    /// The stage of code without a header. It overrides the file's name, but not a stage that the file states.
    pub stage: Option<Stage>,
}
