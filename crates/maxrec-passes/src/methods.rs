//! The main passes as methods, for a caller who needs no record.

use maxrec_interface::{Context, Error, Guest, Profile, Reflection, Request, Snapshot};
use maxrec_ir::Function;

use crate::changes::Changes;
use crate::fold::level::Folding;
use crate::fold::walk::fold;
use crate::passes::{Passes, expect_form};
use crate::pipeline::STRUCTURED;
use crate::rewrite::Rewriter;
use crate::{layer, loop_budget};

/// The main passes one by one, in their order. These take no context, and so leave no record.
impl Passes {
    /// Turns labelled blocks into nested constructs, keeping the points where lanes reconverge as merges.
    ///
    /// # Errors
    ///
    /// The constructs nest deeper than SPIR-V allows, or irreducible loops take too much work.
    pub fn structure(&mut self, function: &mut Function) -> Result<(), Error> {
        self.memory.structure.run(function)
    }

    /// Makes all loops of an invocation end once they have run so many iterations together.
    ///
    /// # Errors
    ///
    /// The function is not structured. It must not have phis at loops yet either, so this comes before
    /// [`rewrite_ssa`](Self::rewrite_ssa).
    pub fn bound_loops(&mut self, function: &mut Function, iterations: u32) -> Result<(), Error> {
        expect_form(function, STRUCTURED)?;
        self.memory.rewriting(function, Folding::Off, |rw| loop_budget::bound_loops(rw, iterations)).map(drop)
    }

    /// Replaces variables with values and phis. It can fold in the same walk, which saves a call of
    /// [`fold`](Self::fold).
    ///
    /// # Errors
    ///
    /// The function is not structured, or its phis take too much work.
    pub fn rewrite_ssa(&mut self, function: &mut Function, folding: Folding) -> Result<(), Error> {
        expect_form(function, STRUCTURED)?;
        self.memory.ssa.run(Rewriter::new(function, &mut self.memory.rewrite, folding)).map(drop)
    }

    /// Simplifies each instruction once, in order.
    pub fn fold(&mut self, function: &mut Function, folding: Folding) {
        fold(&mut Rewriter::new(function, &mut self.memory.rewrite, folding));
    }

    /// Removes the instructions on which no effect depends.
    pub fn remove_dead_code(&mut self, function: &mut Function) {
        self.memory.dead_code.run(function);
    }

    /// Simplifies control flow, then applies the pipeline state and what the guest knows of constants. Only the state that bears on live code is
    /// read, so dead code is best removed first. Returns whether there may be something to fold and to remove again.
    ///
    /// # Errors
    ///
    /// The layout of transform feedback is impossible, or needs too many locations.
    pub fn apply_state(
        &mut self,
        function: &mut Function,
        request: &Request,
        guest: &dyn Guest,
    ) -> Result<bool, Error> {
        self.run_alone("simplify_cfg", "apply_state", function, &Context::new(request, guest, &Profile::default()))
    }

    /// Simplifies control flow, then traces pointers and handles back to constant memory, and makes storage buffers, textures and images of them.
    /// The others take the fallbacks. Returns whether that may have left dead code.
    ///
    /// # Errors
    ///
    /// The host has no fallback for a pointer, the program is past a limit, or the function still has variables.
    pub fn trace_resources(
        &mut self,
        function: &mut Function,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
    ) -> Result<bool, Error> {
        self.run_alone("simplify_cfg_2", "trace_resources", function, &Context::new(request, guest, profile))
    }

    /// Replaces what SPIR-V or the host lacks with what they have. Returns whether that may have left dead code.
    ///
    /// # Errors
    ///
    /// The function is not traced, or holds an operation that makes no sense where it stands.
    pub fn lower(&mut self, function: &mut Function, request: &Request, profile: &Profile) -> Result<bool, Error> {
        self.run_alone(
            "memory_bounds",
            "loop_exit_values",
            function,
            &Context::new(request, &Snapshot::default(), profile),
        )
    }

    /// Returns whether the passes have left dead code.
    fn run_alone(&mut self, first: &str, last: &str, function: &mut Function, cx: &Context) -> Result<bool, Error> {
        Ok(self.run_named(first, last, Changes::CONTROL_FLOW, function, cx)?.contains(Changes::DEAD_CODE))
    }

    /// Collects what a lowered function uses, and gives its resources their bindings.
    ///
    /// # Errors
    ///
    /// The function is not lowered, or needs a feature that the profile lacks.
    pub fn collect_info(&self, function: &Function, request: &Request, profile: &Profile) -> Result<Reflection, Error> {
        self.reflect(function, &Context::new(request, &Snapshot::default(), profile))
    }
}

/// Replaces the contents of `function` with the geometry program of a request that [`sets_layer`](Request::sets_layer).
/// It needs no pass but [`Passes::collect_info`].
///
/// # Errors
///
/// The request is of another stage, lacks the previous outputs, or has the state of a last vertex stage.
pub fn write_layer_stage(function: &mut Function, request: &Request) -> Result<(), Error> {
    layer::build_layer_stage(function, &Context::new(request, &Snapshot::default(), &Profile::default()))
}
