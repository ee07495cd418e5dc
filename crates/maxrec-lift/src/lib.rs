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
mod barrier;
mod block;
mod dispatch;
mod fault;
mod flow;
mod fragment;
mod halves;
mod header;
mod memory;
mod predicated;
mod special;
mod state;
mod texture;
mod warp;

use maxrec_interface::{Error, Guest, Request};
use maxrec_ir::{Function, Work};
use maxrec_isa::Header;

use crate::alu::Deferred;
pub use crate::flow::{Edge, Run};
use crate::state::Lift;

/// Which of a request's programs is meant.
#[derive(Clone, Copy)]
enum Part {
    /// The first half of a vertex program, at its address.
    FirstHalf(u32),
    /// The only program, or the second half.
    Main,
}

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
    #[inline(never)]
    pub fn lift(&mut self, request: &Request, guest: &dyn Guest, function: &mut Function) -> Result<(), Error> {
        for deferred in [Deferred::default(), Deferred::OFF] {
            function.reset(request.stage);
            function.work = Work::new(request.limits.work);
            self.scratch.deferred = deferred;
            match request.first_half() {
                Some(first) => self.lift_halves(request, guest, function, first)?,
                None => _ = self.lift_one(request, guest, function, Part::Main)?,
            }
            if !self.scratch.deferred.has_failed() {
                break;
            }
        }
        Ok(())
    }

    /// The control flow of the requested program, which starts with run 0. The first half of a vertex program is left out.
    ///
    /// # Errors
    ///
    /// As [`lift`](Self::lift), but for what instructions mean.
    pub fn control_flow(&mut self, request: &Request, guest: &dyn Guest) -> Result<Vec<Run>, Error> {
        let mut function = Function::new(request.stage);
        function.work = Work::new(request.limits.work);
        self.find_flow(request, guest, &mut function, Part::Main)?;
        Ok(self.graph.runs())
    }

    #[inline(always)]
    fn find_flow(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        function: &mut Function,
        part: Part,
    ) -> Result<Option<Header>, Error> {
        let (address, is_first_half) = match part {
            Part::FirstHalf(address) => (address, true),
            Part::Main => (request.address, false),
        };
        let header = header::read(request, address, guest, &mut function.program)?;
        self.code.explore(
            guest,
            address.wrapping_add(Header::bytes_in(request.stage)),
            &request.limits,
            &mut function.work,
        )?;
        self.graph.build(&self.code, guest, &request.limits, &mut function.work, is_first_half)?;
        Ok(header)
    }

    /// Appends a program, and returns the label after its own. The exits of a first half jump there.
    fn lift_one(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        function: &mut Function,
        part: Part,
    ) -> Result<u32, Error> {
        let header = self.find_flow(request, guest, function, part)?;
        let (program, header_bytes) = (&mut function.program, Header::bytes_in(request.stage));
        program.code_bytes = header_bytes + self.graph.end();
        program.instructions += self.graph.instructions();
        program.reads.code_bytes[usize::from(self.graph.is_first_half)] = header_bytes + self.code.explored_bytes();
        program.reads.address |= self.code.jumps_absolutely;
        Lift::new(function, &mut self.scratch, request, guest, header, &self.code).blocks(&self.graph)
    }

    #[cold]
    fn lift_halves(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        function: &mut Function,
        first: u32,
    ) -> Result<(), Error> {
        let labels = self.lift_one(request, guest, function, Part::FirstHalf(first))?;
        let (second, local_bytes) = (function.body().len(), function.program.execution.local_bytes);
        let outputs = function.program.interface.outputs;
        self.lift_one(request, guest, function, Part::Main)?;
        // The second header has replaced what the first said.
        let program = &mut function.program;
        program.execution.local_bytes = program.execution.local_bytes.max(local_bytes);
        program.interface.outputs = program.interface.outputs | outputs;
        halves::join(function, &mut self.scratch.operands, second, labels);
        Ok(())
    }
}
