//! Finds the control flow of a Maxwell program, and gives each instruction's meaning as IR.
//!
//! The result is a function of labelled blocks, with calls inlined and the control stack resolved. A program that never
//! jumps needs no label. Within a block, registers are plain values, and between blocks they are variables.
//!
//! ```
//! use maxrec_interface::{Request, Snapshot, Stage};
//! use maxrec_ir::{Function, Op};
//!
//! // A scheduling word, then EXIT.
//! let code = [0u64, 0xe300_0000_0007_000f].map(u64::to_le_bytes);
//! let mut function = Function::default();
//! maxrec_lift::Lifter::new().lift(&Request::new(Stage::Compute), &Snapshot::new(code.as_flattened()), &mut function)?;
//! let ops: Vec<_> = function.body().iter().map(|&value| function[value].op).collect();
//! assert_eq!(ops, [Op::Return]);
//! # Ok::<(), maxrec_interface::Error>(())
//! ```

mod alu;
mod attribute;
mod block;
mod dispatch;
mod flow;
mod fragment;
mod header;
mod memory;
mod state;
mod surface;
mod system;
mod texture;

use maxrec_interface::{Error, Guest, Request};
use maxrec_ir::Function;

use crate::state::Lift;

/// The lifter, with the memory that it reuses.
#[derive(Debug, Default)]
pub struct Lifter {
    code: flow::Code,
    graph: flow::Graph,
    scratch: state::Scratch,
}

impl Lifter {
    /// A lifter that has no memory to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the contents of `function` with the requested program.
    ///
    /// # Errors
    ///
    /// The header or the request is impossible, control reaches something that is no instruction or that cannot be
    /// translated, or the program is past a limit.
    pub fn lift(&mut self, request: &Request, guest: &dyn Guest, function: &mut Function) -> Result<(), Error> {
        function.reset(request.stage);
        let header = header::read(request, guest, &mut function.program)?;
        let header_bytes = header.map_or(0, |_| maxrec_isa::Header::BYTES as u32);
        self.code.explore(guest, request.address.wrapping_add(header_bytes), &request.limits)?;
        self.graph.build(&self.code, guest, &request.limits)?;
        function.program.code_bytes = header_bytes + self.graph.end();
        function.program.instructions = self.graph.instructions();
        Lift::new(function, &mut self.scratch, request, guest, header, &self.code).blocks(&self.graph)
    }
}
