//! Reads and writes the files that hold Maxwell shader programs.
//!
//! A file yields [`Program`]s, each with the request and the guest that a translation takes. [`open`] and [`read`]
//! tell its [`Format`] from its contents, and go through a cache one record at a time.
//!
//! ```
//! use maxrec_formats::{Hints, Program, dksh};
//! use maxrec_interface::Stage;
//!
//! // A scheduling word, then EXIT.
//! let code = [0, 0xe300_0000_0007_000f_u64].map(u64::to_le_bytes).concat();
//! let mut program = Program::new(Stage::Compute, code);
//! program.request.launch.workgroup_size = [8, 8, 1];
//!
//! for found in maxrec_formats::read(dksh::write(&program)?, Hints::default())? {
//!     assert_eq!(found?.request, program.request);
//! }
//! # Ok::<(), maxrec_formats::Error>(())
//! ```

mod cache;
mod code;
pub mod dksh;
mod dump;
mod error;
mod infer;
mod names;
mod note;
mod nvn;
mod open;
mod programs;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use maxrec_interface::{ConstantWord, Layout, Request, Snapshot, Stage};

pub use error::Error;
pub use open::{open, read, read_ryujinx, recognise};
pub use programs::Programs;

/// The size of the largest file that is read, and of all the programs in one. A cache may be of any size.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Where a program finds the constants that its compiler made.
const OWN_CONSTANTS: ConstantWord = ConstantWord { slot: 1, offset: 0 };
/// Compilers put programs and their constants at multiples of this.
const ALIGNMENT: usize = 256;

/// One program, with what its file says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Its name within its file, such as `1` or `17.fragment`, unless it is the only one there. A name is made of ASCII
    /// letters, digits, `_` and `.`.
    pub name: Option<String>,
    /// What was inferred or assumed because the file does not say, as sentences for the user.
    pub notes: Vec<&'static str>,
    /// Its stage, its launch and the pipeline state that the file gives.
    pub request: Request,
    /// Its code, from the header on, its own constants and the answers that the file gives.
    pub guest: Snapshot,
    /// The registers that each invocation is given.
    pub registers: u32,
    /// The barriers that each workgroup is given.
    pub barriers: u32,
}

impl Program {
    /// A program that may use every register and barrier. Unless it is for compute, `code` starts with the header.
    pub fn new(stage: Stage, code: impl Into<Vec<u8>>) -> Self {
        Self {
            name: None,
            notes: Vec::new(),
            request: Request::new(stage),
            guest: Snapshot::new(code),
            registers: 255,
            barriers: if stage == Stage::Compute { 16 } else { 0 },
        }
    }

    fn set_own_constants(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.guest.constants.push((OWN_CONSTANTS, bytes.chunks(4).map(word).collect()));
        }
    }

    /// Puts the VertexA half of a vertex program after the code that it has.
    fn add_first_half(&mut self, code: &[u8]) {
        let start = self.guest.code.len().next_multiple_of(ALIGNMENT);
        self.guest.code.resize(start, 0);
        self.guest.code.extend(code);
        self.request.vertex_a = Some(start as u32);
    }

    /// Takes the program to be for a driver that its file does not name, and says so if that matters.
    fn assume_driver(&mut self, layout: Layout) {
        self.guest.layout = Some(layout);
        if code::of_program(self).any(code::takes_handle) {
            self.notes.push(if layout == Layout::Nvn { note::NVN_HANDLES } else { note::DEKO3D_HANDLES });
        }
    }
}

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
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Dksh, Self::Nvn, Self::Dump, Self::Code, Self::Yuzu, Self::Ryujinx];

    /// The name that `--format` takes, such as `dksh`.
    pub const fn name(self) -> &'static str {
        ["dksh", "nvn", "dump", "code", "yuzu", "ryujinx"][self as usize]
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

/// Reads a whole file.
///
/// # Errors
/// If it cannot be read, or is past [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_rest(File::open(path)?, Vec::new())
}

fn read_rest(source: impl Read, mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

/// Up to four little-endian bytes.
fn word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

/// The word at an offset. What lies past the end reads as zeros.
fn word_at(bytes: &[u8], offset: usize) -> u32 {
    let rest = bytes.get(offset..).unwrap_or_default();
    word(&rest[..rest.len().min(4)])
}

/// The `N` words from an offset on.
fn words_at<const N: usize>(bytes: &[u8], offset: usize) -> [u32; N] {
    std::array::from_fn(|index| word_at(bytes, offset + 4 * index))
}
