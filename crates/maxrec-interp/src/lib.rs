//! Runs a case's compute program directly: the reference for what Maxwell code means.
//!
//! Warps have 32 lanes and the hardware's control stack, and arithmetic is exact in every rounding mode. Only the
//! decoder is shared with the translator. Workgroups run one after another, their warps in turn, and the lanes of an
//! instruction in rising order; a result that depends on that order is not noticed.
//!
//! Where public sources are silent or disagree, the interpreter takes one reading and marks every value that depends
//! on it with [`Doubts`].
//!
//! ```
//! use maxrec_cases::{Case, Memory};
//! use maxrec_interp::{Doubts, Interpreter};
//!
//! let listing = maxrec_isa::assemble(
//!     "MOV32I R0, 3.0f
//!      FMUL R1, R0, 2.0; STG [0x1000], R1
//!      MUFU.RCP R1, R0;  STG [0x1004], R1
//!      EXIT",
//! )?;
//! let mut case = Case::compute(&[], [1, 1, 1]);
//! case.programs[0].guest = listing.snapshot();
//! case.memory.push(Memory::new(0x1000, [0, 0]));
//!
//! let run = Interpreter::new().run(&case)?;
//! assert_eq!(run.outcome.memory[0][0], 6f32.to_bits());
//! assert_eq!(run.memory_doubts[0], [Doubts::empty(), Doubts::MUFU]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod barrier;
mod collective;
mod deprecated;
mod doubts;
mod error;
mod execute;
mod flow;
mod lane;
mod memory;
mod run;
mod special;
mod warp;
mod workgroup;

use maxrec_cases::Case;
use maxrec_interface::Stage;

pub use doubts::Doubts;
pub use error::{Error, ErrorKind};
pub use run::Run;

/// Runs cases.
#[derive(Clone, Copy, Debug)]
pub struct Interpreter {
    step_limit: u64,
    doubts_host_floats: bool,
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

impl Interpreter {
    /// An interpreter that stops after 4,000,000 steps.
    pub const fn new() -> Self {
        Self { step_limit: 4_000_000, doubts_host_floats: false }
    }

    /// Sets the most instructions that all warps together may run.
    #[must_use]
    pub const fn step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// Sets whether results are marked with [`Doubts::HOST_FLOAT`]. By default they are not.
    #[must_use]
    pub const fn doubt_host_floats(self, doubts_host_floats: bool) -> Self {
        Self { doubts_host_floats, ..self }
    }

    /// Runs a case's dispatch.
    ///
    /// # Errors
    ///
    /// If the case draws or samples a texture, if the hardware would raise an error, or at the step limit.
    pub fn run(&self, case: &Case) -> Result<Run, Error> {
        let shader = case.shaders().find(|shader| shader.program().request.stage == Stage::Compute);
        let (shader, [width, height, depth]) = shader.zip(case.dispatch).ok_or(ErrorKind::Draws)?;
        let mut machine = workgroup::Machine::new(case, shader, self.step_limit)?;
        // An empty dispatch takes no steps, so the limit would not end a walk over its other axes.
        if width != 0 && height != 0 {
            for id in (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
                machine.run_workgroup(id)?;
            }
        }
        let mut run = machine.finish();
        if !self.doubts_host_floats {
            let words = run.memory_doubts.iter_mut().chain(&mut run.texture_doubts).flatten();
            words.chain([&mut run.control_doubts]).for_each(|doubts| doubts.remove(Doubts::HOST_FLOAT));
        }
        Ok(run)
    }
}
