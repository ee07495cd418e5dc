//! One program of a file.

use maxrec_interface::{ConstantWord, Layout, Names, Request, Snapshot, Stage};
use maxrec_isa::{Header, Instruction};

use crate::bytes::word;
use crate::{code, note};

/// Where a program finds the constants that its compiler made.
pub(crate) const OWN_CONSTANTS: ConstantWord = ConstantWord { slot: 1, offset: 0 };
/// Compilers put programs and their constants at multiples of this.
pub(crate) const ALIGNMENT: usize = 256;

/// The control stack that uam, deko3d's compiler, gives each warp of a compute program.
pub(crate) const COMPUTE_STACK_BYTES: u32 = 0x800;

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
    /// The real names of its resources, if its file has them.
    pub names: Names,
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
            names: Names::default(),
        }
    }

    /// Its instructions, with those of its first half.
    pub(crate) fn instructions(&self) -> impl Iterator<Item = Instruction> {
        let header_bytes = Header::bytes_in(self.request.stage) as usize;
        let bytes = &self.guest.code[..];
        let split = self.request.vertex_a.and_then(|first| bytes.split_at_checked(first as usize));
        let halves = <[&[u8]; 2]>::from(split.unwrap_or((bytes, &[])));
        let halves = halves.into_iter().filter_map(move |half| half.get(header_bytes..));
        halves.flat_map(code::instructions).map(|(_, instruction)| instruction)
    }

    /// Its header and code, without the words of zeros that pad them.
    pub(crate) fn unpadded_code(&self) -> &[u8] {
        let code = self.guest.code.get(self.request.address as usize..).unwrap_or_default();
        &code[..code
            .iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| (last + 1).next_multiple_of(8))
            .min(code.len())]
    }

    /// The local memory and the control stack of a warp.
    pub(crate) fn warp_scratch_bytes(&self) -> u32 {
        let (local_bytes, stack_bytes) = if self.request.stage == Stage::Compute {
            (self.request.launch.local_bytes, COMPUTE_STACK_BYTES)
        } else {
            let header = Header::parse(self.guest.code.get(self.request.address as usize..).unwrap_or_default());
            header.map_or((0, 0), |it| (it.local_low_bytes() + it.local_high_bytes(), it.stack_bytes()))
        };
        local_bytes.saturating_mul(32).saturating_add(stack_bytes)
    }

    pub(crate) fn own_constants(&self) -> Vec<u8> {
        let own = self.guest.constants.iter().filter(|(first, _)| *first == OWN_CONSTANTS);
        own.flat_map(|(_, words)| words.iter().flat_map(|word| word.to_le_bytes())).collect()
    }

    pub(crate) fn set_own_constants(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.guest.constants.push((OWN_CONSTANTS, bytes.chunks(4).map(word).collect()));
        }
    }

    /// Puts the VertexA half of a vertex program after the code that it has.
    pub(crate) fn add_first_half(&mut self, code: &[u8]) {
        let start = self.guest.code.len().next_multiple_of(ALIGNMENT);
        self.guest.code.resize(start, 0);
        self.guest.code.extend(code);
        self.request.vertex_a = Some(start as u32);
    }

    /// Takes the program to be for a driver that its file does not name, and says so if that matters.
    pub(crate) fn assume_driver(&mut self, layout: Layout) {
        self.guest.layout = Some(layout);
        if self.instructions().any(code::takes_handle) {
            self.notes.push(if layout == Layout::Nvn { note::NVN_HANDLES } else { note::DEKO3D_HANDLES });
        }
    }
}
