//! Why a translation failed.

use std::fmt;

use crate::{Features, Stage};

/// A failed translation: the cause, and the instruction if one is to blame.
///
/// ```
/// use maxrec::{ErrorKind, Profile, Request, Snapshot, Stage, Translator};
///
/// let garbage = Snapshot::new([0xff; 32]);
/// let error = Translator::new().translate(&Request::new(Stage::Compute), &garbage, &Profile::desktop()).unwrap_err();
/// assert!(matches!(error.kind(), ErrorKind::UnknownWord(_)));
/// assert_eq!(error.address(), Some(8));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, Option<u32>)>);

impl Error {
    /// An error of the instruction at `address`.
    #[cold]
    pub fn at(address: u32, kind: ErrorKind) -> Self {
        Self(Box::new((kind, Some(address))))
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }

    /// The instruction's address, in bytes from the first word after the program header.
    pub fn address(&self) -> Option<u32> {
        self.0.1
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new((kind, None)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.address() {
            Some(address) => write!(f, "at address {address:#x}: {}", self.kind()),
            None => self.kind().fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// The cause of an [`Error`]: bad input, something unsupported, a missing host feature, a limit, a misused pass
/// or a bug.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program header is cut short, or one of its fields is impossible.
    #[error("bad program header: {0}")]
    BadHeader(&'static str),
    /// The request holds an impossible value.
    #[error("bad request: {0}")]
    BadRequest(&'static str),
    /// The profile holds an impossible value.
    #[error("bad profile: {0}")]
    BadProfile(&'static str),
    /// The header is that of another stage than the request's.
    #[error("a {requested} program was requested, but the header is that of a {found} program")]
    WrongStage {
        /// The request's stage.
        requested: Stage,
        /// The header's stage.
        found: Stage,
    },
    /// Control reaches an unknown instruction.
    #[error("unknown instruction {0:#018x}")]
    UnknownWord(u64),
    /// Control reaches an address, given here, that holds no code.
    #[error("control leaves the program, to address {}{:#x}", if *.0 < 0 { "-" } else { "" }, .0.unsigned_abs())]
    LeavesProgram(i64),
    /// An instruction has a reserved encoding, or cannot run where it stands.
    #[error("invalid {instruction}: {reason}")]
    Invalid {
        /// The mnemonic, or the kind of operation.
        instruction: &'static str,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// An instruction is valid, but maxrec cannot translate it.
    #[error("unsupported {instruction}: {reason}")]
    Unsupported {
        /// The mnemonic, or the kind of operation.
        instruction: &'static str,
        /// What cannot be translated.
        reason: &'static str,
    },
    /// The program needs features that the profile lacks, and there is no fallback.
    #[error("the host lacks {0}")]
    MissingFeature(Features),
    /// The profile is portable, and the program needs something that is named here.
    #[error("naga cannot express {0}")]
    NotPortable(&'static str),
    /// The program is past a limit.
    #[error("the program is past the limit of {1} {0}")]
    Limit(Limit, u32),
    /// A pass was given IR that an earlier pass should have removed.
    #[error("{operation} is in the IR: run {pass} first")]
    PassOrder {
        /// The IR operation.
        operation: &'static str,
        /// The pass that removes it.
        pass: &'static str,
    },
    /// A pass left IR that does not verify. After a built-in one, only a verifying translator checks that.
    #[error("bug in the pass {stage}: {reason}")]
    Bug {
        /// The stage.
        stage: &'static str,
        /// The invariant that it broke.
        reason: &'static str,
    },
}

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::code_bytes`](crate::Limits::code_bytes).
    #[error("bytes of code")]
    CodeBytes,
    /// [`Limits::instructions`](crate::Limits::instructions).
    #[error("instructions after inlining")]
    Instructions,
    /// [`Limits::stack_depth`](crate::Limits::stack_depth).
    #[error("entries on the control stack")]
    StackDepth,
    /// [`Limits::jump_table`](crate::Limits::jump_table).
    #[error("entries in a jump table")]
    JumpTable,
    /// [`Limits::resources`](crate::Limits::resources).
    #[error("resources of one kind")]
    Resources,
    /// [`Limits::local_bytes`](crate::Limits::local_bytes).
    #[error("bytes of local memory")]
    LocalBytes,
    /// [`Limits::shared_bytes`](crate::Limits::shared_bytes).
    #[error("bytes of shared memory")]
    SharedBytes,
    /// [`Limits::work`](crate::Limits::work).
    #[error("steps of work")]
    Work,
    /// SPIR-V's limit on the cases of a switch.
    #[error("cases in a switch")]
    Cases,
    /// SPIR-V's limit on nested constructs.
    #[error("nested constructs")]
    Nesting,
    /// SPIR-V's limit on result ids.
    #[error("SPIR-V ids")]
    Ids,
    /// SPIR-V's limit on the length of an instruction, which bounds the ways into one point of a program.
    #[error("words in a SPIR-V instruction")]
    InstructionWords,
    /// The locations of a stage's inputs or outputs, some of which stand in for what Vulkan lacks.
    #[error("interface locations")]
    Locations,
}
