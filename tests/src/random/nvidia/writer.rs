//! What the generator knows of the program that it is writing.
//!
//! | Registers | Hold |
//! |---|---|
//! | `R0` to `R7` | Data, into which all that is read is mixed |
//! | `R8`, `R9`, `R10` | Random bits, a float from 0 to 15 and the thread's number, which never change |
//! | `R12`, `P6` | Values within a few lines |
//! | `R20` up, `P0` to `P5` | The [`Registers`] of each depth |

use fastrand::Rng;

use super::state::FLAGS;
use crate::random::program::{DATA_REGISTERS, Part, Statement, THREADS, text};

/// How deeply statements nest that have registers of their own.
pub(super) const MAX_DEPTH: u32 = 3;

/// Instructions and labels, one to a line.
pub(super) type Code = Vec<String>;

/// Some lines of [`Code`], each written as for `format!`.
macro_rules! code {
    ($($line:literal),* $(,)?) => {
        vec![$(format!($line)),*]
    };
}
pub(super) use code;

/// What one statement may overwrite. Each pair is aligned.
#[derive(Clone, Copy)]
pub(super) struct Registers {
    /// Four registers for what is read.
    pub(super) result: u32,
    /// The pair that holds the pointer, the handle or the target.
    pub(super) value: u32,
    /// Three pairs for what that is made of.
    pub(super) base: u32,
    pub(super) offset: u32,
    pub(super) spare: u32,
    pub(super) predicates: [u32; 2],
}

/// A condition that gives the same whenever it is computed.
pub(super) struct Test {
    /// The instruction that computes it, and the one that computes its inverse.
    mnemonics: [&'static str; 2],
    operands: String,
}

impl Test {
    pub(super) fn compute(&self, predicate: u32) -> String {
        format!("{} P{predicate}, {}", self.mnemonics[0], self.operands)
    }

    pub(super) fn compute_inverse(&self, predicate: u32) -> String {
        format!("{} P{predicate}, {}", self.mnemonics[1], self.operands)
    }
}

pub(super) struct Writer {
    pub(super) rng: Rng,
    pub(super) depth: u32,
    /// The statements with a traced value that may still be written.
    pub(super) budget: u32,
    /// Every thread of the workgroup runs the code that is being written, and with the rest of its warp.
    pub(super) is_converged: bool,
    labels: u32,
}

impl Writer {
    pub(super) fn new(mut rng: Rng) -> Self {
        Self { budget: rng.u32(1..4), rng, depth: 0, is_converged: false, labels: 0 }
    }

    pub(super) fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(0..odds) == 0
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(0..choices.len())]
    }

    pub(super) fn label(&mut self) -> String {
        self.labels += 1;
        format!("at{}", self.labels)
    }

    pub(super) fn registers(&self) -> Registers {
        let first = 20 + 12 * self.depth;
        let predicates = [self.depth, MAX_DEPTH + self.depth];
        Registers { result: first, value: first + 4, base: first + 6, offset: first + 8, spare: first + 10, predicates }
    }

    pub(super) fn data(&mut self) -> u32 {
        self.rng.u32(0..DATA_REGISTERS)
    }

    pub(super) fn test(&mut self) -> Test {
        let (mnemonics, operands) = match self.rng.u32(0..4) {
            0 => (["LOP.AND.NZ", "LOP.AND.Z"], format!("RZ, R8, {}", 1 << self.rng.u32(0..16))),
            1 => (["ISETP.LT.U32", "ISETP.GE.U32"], format!("R10, {}", self.rng.usize(1..THREADS))),
            2 => (["FSETP.LT", "FSETP.GEU"], format!("R9, {}.5", self.rng.u32(0..15))),
            _ => (["ISETP.NE", "ISETP.EQ"], format!("RZ, {}", FLAGS.plus(4 * self.rng.u32(0..4)))),
        };
        Test { mnemonics, operands }
    }

    /// Gives a register a number of so many bits, which may or may not differ between lanes.
    pub(super) fn index(&mut self, dest: u32, bits: u32) -> String {
        match self.rng.u32(0..3) {
            0 => format!("BFE.U32 R{dest}, R8, {:#x}", bits << 8 | self.rng.u32(0..16)),
            1 => format!("LOP.AND R{dest}, R{}, {}", self.data(), (1 << bits) - 1),
            _ => format!("MOV R{dest}, {}", FLAGS.plus(4 * self.rng.u32(0..4))),
        }
    }

    pub(super) fn arithmetic(&mut self) -> String {
        let ([dest, other], number) = ([self.data(), self.data()], self.rng.u32(1..0x1000));
        match self.rng.u32(0..3) {
            0 => format!("IADD3 R{dest}, R{dest}, {number}, R{other}"),
            1 => format!("LOP.XOR R{dest}, R{dest}, {number}"),
            _ => format!("XMAD R{dest}, R{other}, {number}, R{dest}"),
        }
    }

    /// Makes the program's result depend on some registers.
    pub(super) fn observe(&mut self, first: u32, count: u32) -> Code {
        let dest = self.data();
        (first..first + count).map(|source| format!("IMAD R{dest}, R{dest}, 5, R{source}")).collect()
    }

    /// Ends the block, and leaves all that is traced as it was.
    pub(super) fn unrelated_branch(&mut self) -> Statement {
        let (test, join, work) = (self.test().compute(6), self.label(), self.arithmetic());
        vec![text!("{test}; SSY {join}; @P6 SYNC; {work}; SYNC\n{join}:")]
    }
}

pub(super) fn lines(code: Code) -> Statement {
    code.into_iter().map(Part::Text).collect()
}
