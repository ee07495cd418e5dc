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
mod flow;
mod fragment;
mod halves;
mod header;
mod memory;
mod predicated;
mod report;
mod special;
mod state;
mod texture;
mod warp;

use maxrec_interface::{Context, Error, Guest, Part, Profile, Request};
use maxrec_ir::{Function, Work};
use maxrec_isa::Header;

use crate::alu::Deferred;
pub use crate::flow::{Edge, Run};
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
    /// The header or the request is impossible, control reaches an instruction that is unknown or cannot be
    /// translated, or the program is past a limit.
    #[inline(never)]
    pub fn run(&mut self, function: &mut Function, context: &Context) -> Result<(), Error> {
        for deferred in [Deferred::default(), Deferred::OFF] {
            function.reset(context.stage());
            function.work = Work::new(context.limits().work);
            self.scratch.deferred = deferred;
            if context.has_vertex_a() {
                self.lift_halves(function, context)?;
            } else {
                self.lift_one(function, context, Part::Main)?;
            }
            if !self.scratch.deferred.has_failed() {
                break;
            }
        }
        Ok(())
    }

    /// As [`run`](Self::run), for a caller who wants no record.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    pub fn lift(&mut self, request: &Request, guest: &dyn Guest, function: &mut Function) -> Result<(), Error> {
        self.run(function, &Context::new(request, guest, &Profile::default()))
    }

    /// The control flow of the requested program, which starts with run 0. The first half of a vertex program is left out.
    ///
    /// # Errors
    ///
    /// As [`lift`](Self::lift), but for what instructions mean.
    pub fn control_flow(&mut self, request: &Request, guest: &dyn Guest) -> Result<Vec<Run>, Error> {
        let mut function = Function::new(request.stage);
        function.work = Work::new(request.limits.work);
        self.find_flow(&mut function, &Context::new(request, guest, &Profile::default()), Part::Main)?;
        Ok(self.graph.runs())
    }

    #[inline(always)]
    fn find_flow(&mut self, function: &mut Function, cx: &Context, part: Part) -> Result<Option<Header>, Error> {
        let header = header::read(cx, part, &mut function.program)?;
        flow::discover(&mut self.code, &mut self.graph, cx, part, &mut function.work)?;
        Ok(header)
    }

    /// Appends a program, and returns the label after its own. The exits of a first half jump there.
    fn lift_one(&mut self, function: &mut Function, cx: &Context, part: Part) -> Result<u32, Error> {
        let header = self.find_flow(function, cx, part)?;
        let (program, header_bytes) = (&mut function.program, Header::bytes_in(cx.stage()));
        program.code_bytes = header_bytes + self.graph.end();
        program.instructions += self.graph.instructions();
        cx.set_code_bytes(part, header_bytes + self.code.explored_bytes());
        Lift::new(function, &mut self.scratch, cx, header, &self.code).blocks(&self.graph)
    }

    #[cold]
    fn lift_halves(&mut self, function: &mut Function, cx: &Context) -> Result<(), Error> {
        let labels = self.lift_one(function, cx, Part::VertexA)?;
        let (second, local_bytes) = (function.body().len(), function.program.execution.local_bytes);
        let outputs = function.program.interface.outputs;
        self.lift_one(function, cx, Part::Main)?;
        // The second header has replaced what the first said.
        let program = &mut function.program;
        program.execution.local_bytes = program.execution.local_bytes.max(local_bytes);
        program.interface.outputs = program.interface.outputs | outputs;
        halves::join(function, &mut self.scratch.operands, second, labels);
        Ok(())
    }
}
