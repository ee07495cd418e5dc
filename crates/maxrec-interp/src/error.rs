//! Why a run stopped.

use std::fmt;

use maxrec_isa::disassemble_word;

/// A failed run: the cause, and the instruction if one is to blame.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The cause.
    pub kind: ErrorKind,
    /// The instruction's address and word.
    pub instruction: Option<(u32, u64)>,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The case has no compute program.
    #[error("the interpreter does not draw")]
    Draws,
    /// The program filters a texture.
    #[error("the interpreter does not sample textures")]
    Samples,
    /// The workgroup's size is impossible.
    #[error("a workgroup must have 1 to 1,024 threads")]
    BadLaunch,
    /// The program has not ended within this many steps.
    #[error("past the limit of {0} steps")]
    StepLimit(u64),
    /// Control reaches an unknown instruction.
    #[error("unknown instruction")]
    UnknownWord,
    /// Control reaches an address, given here, that holds no code.
    #[error("control leaves the program, to address {0:#x}")]
    LeavesProgram(u32),
    /// The field named here has a reserved value.
    #[error("its {0} is reserved")]
    Reserved(&'static str),
    /// The hardware would refuse the instruction.
    #[error("{0}")]
    Invalid(&'static str),
    /// No public source gives the instruction a meaning in a compute program.
    #[error("no meaning is known in a compute program")]
    Unsupported,
    /// An access is outside its memory, or misaligned.
    #[error("{space} address {address:#x} is {problem}")]
    #[non_exhaustive]
    Access {
        /// The kind of memory.
        space: &'static str,
        /// The address within it.
        address: u64,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// Every warp waits at a barrier.
    #[error("every warp waits at a barrier that cannot complete")]
    Deadlock,
}

pub(crate) type Step<T = ()> = Result<T, ErrorKind>;

impl Error {
    /// Whether the case needs what the interpreter leaves to a GPU: drawing or sampling.
    pub fn needs_gpu(&self) -> bool {
        matches!(self.kind, ErrorKind::Draws | ErrorKind::Samples)
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, instruction: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((address, word)) = self.instruction {
            write!(f, "at address {address:#x}, `{}`: ", disassemble_word(word, address))?;
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for Error {}
