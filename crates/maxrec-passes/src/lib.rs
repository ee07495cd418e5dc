//! maxrec's passes over the IR.
//!
//! Each pass is a method of [`Passes`], which keeps their memory from one program to the next. Each takes a function
//! that verifies and leaves one that does. A translation runs them in the order in which they are listed.
//!
//! ```
//! use maxrec_ir::Function;
//! use maxrec_passes::{Folding, Passes};
//!
//! let mut function: Function = "
//!     %sum = iadd 2, 3
//!     store_output %sum [generic0.0]
//!     ret".parse()?;
//! let mut passes = Passes::new();
//! passes.fold(&mut function, Folding::All);
//! assert_eq!(function.to_string(), "store_output 5 [generic0.0]\nret\n");
//! # Ok::<(), maxrec_ir::ParseError>(())
//! ```

mod budget;
mod choice;
mod dead_code;
mod fold;
mod info;
mod layer;
mod lower;
mod rewrite;
mod shared;
mod spread;
mod ssa;
mod state;
mod structure;
mod trace;

use maxrec_interface::{Error, ErrorKind, Guest, Options, Profile, Reflection, Request};
use maxrec_ir::{Function, Traits};

use crate::rewrite::Rewriter;

/// How much a pass simplifies the instructions that it visits or makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Folding {
    /// Not at all.
    Off,
    /// It computes operations on literals, and reuses equal earlier results.
    Constants,
    /// It also applies algebraic identities, and replaces compilers' idioms.
    All,
}

impl From<Options> for Folding {
    fn from(options: Options) -> Self {
        if options.folds { Self::All } else { Self::Constants }
    }
}

/// The passes, with the memory that they reuse.
#[derive(Debug, Default)]
pub struct Passes {
    rewrite: rewrite::Memory,
    structure: structure::Memory,
    ssa: ssa::Memory,
    dead_code: dead_code::Memory,
    trace: trace::Memory,
    lower: lower::Memory,
}

// The passes are never inlined, so that profiles name them.
impl Passes {
    /// Passes that have no memory to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns labelled blocks into nested constructs, keeping the points where lanes reconverge as merges.
    ///
    /// # Errors
    ///
    /// The constructs nest deeper than SPIR-V allows, or loops with several entries take too long to untangle.
    #[inline(never)]
    pub fn structure(&mut self, function: &mut Function) -> Result<(), Error> {
        self.structure.run(function)
    }

    /// Makes all loops of an invocation end once they have run so many rounds together.
    ///
    /// # Errors
    ///
    /// The function is not structured. It must not have phis at loops yet either, so this comes before
    /// [`rewrite_ssa`](Self::rewrite_ssa).
    pub fn bound_loops(&mut self, function: &mut Function, rounds: u32) -> Result<(), Error> {
        expect_none(function, Traits::UNSTRUCTURED)?;
        budget::bound_loops(Rewriter::new(function, &mut self.rewrite, Folding::Off), rounds)
    }

    /// Replaces variables with values and phis. It can fold in the same walk, which saves a call of
    /// [`fold`](Self::fold).
    ///
    /// # Errors
    ///
    /// The function is not structured, or its phis take too much work.
    #[inline(never)]
    pub fn rewrite_ssa(&mut self, function: &mut Function, folding: Folding) -> Result<(), Error> {
        expect_none(function, Traits::UNSTRUCTURED)?;
        self.ssa.run(Rewriter::new(function, &mut self.rewrite, folding))
    }

    /// Simplifies each instruction once, in order.
    #[inline(never)]
    pub fn fold(&mut self, function: &mut Function, folding: Folding) {
        Rewriter::new(function, &mut self.rewrite, folding).fold();
    }

    /// Removes the instructions on which no effect depends.
    #[inline(never)]
    pub fn remove_dead_code(&mut self, function: &mut Function) {
        self.dead_code.run(function);
    }

    /// Applies the pipeline state, and what the guest knows of constants. Only the state that bears on live code is
    /// read, so dead code is best removed first. Returns whether there may be something to fold and to remove again.
    ///
    /// # Errors
    ///
    /// The layout of transform feedback is impossible, or needs too many locations.
    #[inline(never)]
    pub fn apply_state(
        &mut self,
        function: &mut Function,
        request: &Request,
        guest: &dyn Guest,
    ) -> Result<bool, Error> {
        state::apply(Rewriter::new(function, &mut self.rewrite, Folding::Off), request, guest)
    }

    /// Traces pointers and handles back to constant memory, and makes storage buffers, textures and images of them.
    /// The others take the slow paths. Returns whether that may have left dead code.
    ///
    /// # Errors
    ///
    /// The host has no slow path for a pointer, the program is past a limit, or the function still has variables.
    #[inline(never)]
    pub fn trace_resources(
        &mut self,
        function: &mut Function,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
    ) -> Result<bool, Error> {
        expect_none(function, Traits::UNSTRUCTURED | Traits::VARIABLE)?;
        self.trace.run(
            Rewriter::new(function, &mut self.rewrite, request.options.into()),
            trace::Context { request, guest, profile },
        )
    }

    /// Replaces what SPIR-V or the host lacks with what they have. Returns whether that may have left dead code.
    ///
    /// # Errors
    ///
    /// The function is not traced, or holds an operation that makes no sense where it stands.
    #[inline(never)]
    pub fn lower(&mut self, function: &mut Function, request: &Request, profile: &Profile) -> Result<bool, Error> {
        expect_none(function, Traits::UNSTRUCTURED | Traits::VARIABLE | Traits::UNTRACED)?;
        lower::run(
            Rewriter::new(function, &mut self.rewrite, request.options.into()),
            &mut self.lower,
            request,
            profile,
        )
    }

    /// Collects what a lowered function uses, and gives its resources their bindings.
    ///
    /// # Errors
    ///
    /// The function is not lowered, or needs a feature that the profile lacks.
    #[inline(never)]
    pub fn collect_info(&self, function: &Function, request: &Request, profile: &Profile) -> Result<Reflection, Error> {
        expect_none(function, Traits::UNSTRUCTURED | Traits::VARIABLE | Traits::UNTRACED | Traits::COMPOUND)?;
        info::collect(function, request, profile)
    }
}

/// Replaces the contents of `function` with the geometry program of a request that [`sets_layer`](Request::sets_layer).
/// It needs no pass but [`Passes::collect_info`].
///
/// # Errors
///
/// The request is of another stage, lacks the previous outputs, or has the state of a last vertex stage.
pub fn write_layer_stage(function: &mut Function, request: &Request) -> Result<(), Error> {
    layer::write(function, request)
}

/// Fails if the function holds an operation with one of the traits, each of which an earlier pass removes.
fn expect_none(function: &Function, traits: Traits) -> Result<(), Error> {
    const PASSES: [(Traits, &str); 4] = [
        (Traits::UNSTRUCTURED, "structure"),
        (Traits::VARIABLE, "rewrite_ssa"),
        (Traits::UNTRACED, "trace_resources"),
        (Traits::COMPOUND, "lower"),
    ];
    for (left, pass) in PASSES.into_iter().filter(|&(left, _)| (function.traits() & traits).contains(left)) {
        if let Some(inst) = function.body().iter().map(|&value| function[value]).find(|inst| inst.traits.contains(left))
        {
            return Err(Error::at(inst.address, ErrorKind::PassOrder { operation: inst.op.name(), pass }));
        }
    }
    Ok(())
}
