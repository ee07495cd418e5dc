//! Programs in the style of NVIDIA's compiler, which test how pointers, handles and branch targets are traced.
//!
//! Each statement makes such a value and uses it, with other statements in between. No access is out of range or
//! races with another, whichever statements shrinking removes.

mod guards;
mod handles;
mod jump_tables;
mod pointers;
mod spills;
mod state;
mod writer;

use super::program::{DATA_REGISTERS, Part, Program, Statement, rng_for, text};
use writer::{MAX_DEPTH, Writer};

impl Program {
    /// The program in NVIDIA's style with this number. It does not depend on any other.
    pub fn generate_nvidia(seed: u64, number: u64) -> Self {
        let mut writer = Writer::new(rng_for(seed, number));
        // The driver's time goes into accesses, most of all on the slow path, so only two are added here.
        let mut inputs = vec![text!("LDG.E R8, [R16]; BFE.U32 R9, R8, 0x414; I2F.F32.U32 R9, R9")];
        inputs.extend((0..DATA_REGISTERS).map(|data| text!("SHF.R R{data}, R8, {}, R8", 4 * data + 1)));
        let mut body = vec![inputs];
        while writer.budget > 0 {
            body.push(writer.traced_statement());
        }
        let hash = (1..DATA_REGISTERS).map(|data| text!("IMAD R0, R0, 0x1f3, R{data}"));
        body.push(hash.chain([text!("STG.E [R16], R0")]).collect());
        Self {
            origin: (seed, number),
            exact: false,
            tolerance: None,
            checks_slow_paths: true,
            body,
            shared_bytes: spills::SHARED_BYTES,
            local_bytes: spills::LOCAL_BYTES,
            state: state::draw(&mut writer.rng),
        }
    }
}

impl Writer {
    fn traced_statement(&mut self) -> Statement {
        self.budget -= 1;
        match self.rng.u32(0..8) {
            0..4 => self.pointer_statement(),
            4..7 => self.handle_statement(),
            _ => self.jump_table(),
        }
    }

    /// Statements that leave the registers and predicates of the current one alone.
    fn other_statements(&mut self) -> Part {
        let count = self.rng.u32(0..3);
        self.depth += 1;
        let statements = (0..count).map(|_| match self.rng.u32(0..8) {
            0 | 1 if self.budget > 0 && self.depth < MAX_DEPTH => self.traced_statement(),
            2 => vec![self.unrelated_store()],
            3 | 4 => self.unrelated_branch(),
            _ => vec![Part::Text(self.arithmetic())],
        });
        let block = Part::Block(statements.collect());
        self.depth -= 1;
        block
    }
}
