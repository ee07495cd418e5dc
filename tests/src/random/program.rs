//! A random program as a tree of assembly text, and the state that it runs in.
//!
//! Every program starts with `R10`, `R16` and `R17` set. Those from the instruction table use the rest as follows.
//!
//! | Registers | Hold |
//! |---|---|
//! | `R0` to `R7`, `P0` to `P4` | Data, which is all that random instructions touch |
//! | `R8` | A hash of the path taken |
//! | `R9` | The backward branches that the thread may still take |
//! | `R10`, `R16` and `R17` | The thread's number, and the address of its row |
//! | `R12` to `R15`, `P5`, `P6` | Addresses and conditions, within one statement |

use std::fmt::Write;

use fastrand::Rng;
use maxrec::Stage;
use maxrec_cases::{Case, Constants, Memory};
use maxrec_isa::assemble;

pub(super) const THREADS: usize = 64;
pub(super) const DATA_REGISTERS: u32 = 8;
pub(super) const DATA_PREDICATES: u32 = 5;
/// The words of a thread's row: its data registers, a seed, and then results.
pub(super) const ROW_WORDS: usize = 20;
/// The bytes that a thread owns in each buffer, in shared memory and in local memory.
pub(super) const OWN_BYTES: u32 = 16;
pub(super) const DATA_SLOTS: [u32; 2] = [2, 3];

/// The ranges of global memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Buffer {
    Rows,
    /// It crosses a multiple of 4 GiB, so that addresses carry.
    High,
    /// 32 bits can address it.
    Low,
    /// All threads apply atomics to it.
    Contended,
}

impl Buffer {
    const ADDRESSES: [u64; 4] = [0x7_8000_1000, 0x2_ffff_fe00, 0x9000_0000, 0x5_0000_0000];

    pub(super) fn address(self) -> u64 {
        Self::ADDRESSES[self as usize]
    }

    /// The operands that hold the low and the high word of its address.
    pub(super) fn pointer(self) -> [String; 2] {
        [0, 4].map(|half| format!("c[0x0][{:#x}]", POINTERS + 16 * self as u32 + half))
    }
}

/// Where constant buffer 0 has the address and the size of each range, the rows first.
pub(super) const POINTERS: u32 = 0x310;

/// The source of all that is random in a program.
pub(super) fn rng_for(seed: u64, number: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!number).u64(..))
}

/// A case with no code, from the contents of each [`Buffer`] and of [`DATA_SLOTS`].
pub(super) fn state(buffers: [Vec<u32>; 4], constants: [Vec<u32>; 2]) -> Case {
    let (mut case, mut pointers) = (Case::compute(&[], [1; 3]), Vec::new());
    for (address, words) in Buffer::ADDRESSES.into_iter().zip(buffers) {
        pointers.extend([address as u32, (address >> 32) as u32, 4 * words.len() as u32, 0]);
        case.memory.push(Memory::new(address, words));
    }
    case.constants.push(Constants::new(Stage::Compute, 0, POINTERS, pointers));
    for (slot, words) in DATA_SLOTS.into_iter().zip(constants) {
        case.constants.push(Constants::new(Stage::Compute, slot as u8, 0, words));
    }
    case
}

/// A piece of a program that can be left out as a whole.
pub(super) type Statement = Vec<Part>;

#[derive(Clone, Debug)]
pub(super) enum Part {
    /// Assembly, in which `$` stands for the offset of the next [`Constants`](Self::Constants).
    Text(String),
    Constants(Vec<String>),
    Block(Vec<Statement>),
}

/// A random compute program with its inputs.
#[derive(Clone, Debug)]
pub struct Program {
    /// The seed and the number that it was made from.
    pub(super) origin: (u64, u64),
    /// Whether it is translated with `Options::exact`.
    pub exact: bool,
    /// The absolute and relative tolerance of MUFU's results, if the program is made for comparing them.
    pub(super) tolerance: Option<[f64; 2]>,
    /// Whether it also runs without tracing.
    pub(super) checks_slow_paths: bool,
    pub(super) body: Vec<Statement>,
    pub(super) shared_bytes: u32,
    pub(super) local_bytes: u32,
    /// A case that lacks only the code.
    pub(super) state: Case,
}

impl Program {
    /// The program's text.
    pub fn assembly(&self) -> String {
        let [low, high] = Buffer::Rows.pointer();
        let mut text = format!(
            ".workgroup_size 16, 2, 2\n.shared_bytes {}\n.local_bytes {}\n\
             S2R R10, SR_TID.X; S2R R12, SR_TID.Y; S2R R13, SR_TID.Z\n\
             ISCADD R10, R12, R10, 4; ISCADD R10, R13, R10, 5; IMUL R16, R10, {}\n\
             IADD R16.CC, R16, {low}; IADD.X R17, RZ, {high}\n",
            self.shared_bytes,
            self.local_bytes,
            4 * ROW_WORDS,
        );
        render(&self.body, &mut text, &mut 0);
        text + "EXIT\n"
    }

    /// The program in its state, with nothing expected.
    pub(super) fn case(&self) -> Result<Case, String> {
        let listing = assemble(&self.assembly()).map_err(|error| error.to_string())?;
        let mut case = self.state.clone();
        let (seed, number) = self.origin;
        let exact = if self.exact { ", for --exact" } else { "" };
        case.about = format!("Random program {number} of seed {seed}{exact}.");
        (case.programs[0].guest, case.programs[0].request) = (listing.snapshot(), listing.request);
        Ok(case)
    }
}

fn render(block: &[Statement], text: &mut String, constant_bytes: &mut usize) {
    for part in block.iter().flatten() {
        match part {
            Part::Text(line) => _ = writeln!(text, "{}", line.replace('$', &constant_bytes.to_string())),
            Part::Constants(words) => {
                _ = writeln!(text, ".constants {}", words.join(", "));
                *constant_bytes += 4 * words.len();
            }
            Part::Block(inner) => render(inner, text, constant_bytes),
        }
    }
}

/// A [`Part::Text`], written as for `format!`.
macro_rules! text {
    ($($format:tt)*) => {
        $crate::random::program::Part::Text(format!($($format)*))
    };
}
pub(super) use text;
