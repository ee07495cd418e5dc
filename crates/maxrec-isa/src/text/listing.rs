//! A program with all that its text says of it.

use maxrec_interface::{ConstantWord, Request, Snapshot, Stage};

/// All that assembly text says of a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The stage, a compute program's launch, and the pipeline state that belongs to the program.
    pub request: Request,
    /// The header, unless the stage is compute, then the words.
    pub code: Vec<u8>,
    /// Constant buffer 1.
    pub constants: Vec<u32>,
    /// The registers that each thread is given, if stated.
    pub registers: Option<u32>,
    /// The barriers that each workgroup is given, if stated.
    pub barriers: Option<u32>,
}

impl Listing {
    /// The constant buffer that holds a program's own data.
    pub const CONSTANT_SLOT: u8 = 1;

    /// A program of which only the stage and the code are known.
    pub fn new(stage: Stage, code: impl Into<Vec<u8>>) -> Self {
        Self { request: Request::new(stage), code: code.into(), ..Self::default() }
    }

    /// A guest that holds the code and the constants.
    pub fn snapshot(&self) -> Snapshot {
        let mut guest = Snapshot::new(self.code.clone());
        if !self.constants.is_empty() {
            guest.constants.push((ConstantWord { slot: Self::CONSTANT_SLOT, offset: 0 }, self.constants.clone()));
        }
        guest
    }
}
