//! A patch is one warp and runs in step, so its invocations read each other's outputs with no barrier. Hosts need one,
//! and allow it only outside all constructs.

use maxrec_interface::{ApproximationKind, Attributes, Error, Stage};
use maxrec_ir::{Build, Inst, IoSlot, Op, Traits};

use crate::io_access::slot_words;
use crate::lower::fallback::FunctionFallback;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "patch_barriers",
    matches: Ops::of(&[Op::Output]),
    applies: |program, _| program.stage == Stage::TessControl,
    run: |_, rw| add_barriers(rw),
};

pub(crate) fn add_barriers(rw: &mut Rewriter) -> Result<(), Error> {
    let reads_left = rw.f.body().iter().filter(|&&value| rw.f[value].op == Op::Output).count();
    let mut patch = Patch { reads_left, ..Patch::default() };
    rw.visit_all(Traits::REFLECTED | Traits::FLOW, |rw, _, inst| {
        patch.synchronize(rw, inst);
        Outcome::Keep
    })
}

#[derive(Default)]
struct Patch {
    depth: u32,
    /// The reads of outputs that are still to come.
    reads_left: usize,
    /// Since the last barrier: whether an output was written, and those that were read, per vertex and per patch.
    has_written: bool,
    read: [Attributes; 2],
}

impl Patch {
    /// Puts a barrier before an instruction that needs one.
    fn synchronize(&mut self, rw: &mut Rewriter, inst: Inst) {
        let address =
            || inst.immediate::<IoSlot>().address().map(|(address, per_patch)| (address, usize::from(per_patch)));
        match inst.op {
            Op::StoreOutput => {
                let is_vector = slot_words(rw.f, &inst) > 1;
                let was_read = |(address, side): (u32, usize)| {
                    self.read[side].contains(address) || is_vector && self.read[side].vector(address) != 0
                };
                if address().is_some_and(was_read) {
                    self.wait(rw);
                }
                self.has_written = true;
            }
            Op::Output => {
                if self.has_written {
                    self.wait(rw);
                }
                self.reads_left = self.reads_left.saturating_sub(1);
                address().into_iter().for_each(|(address, side)| self.read[side].insert(address));
            }
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                // This may be the last place for one.
                if self.depth == 0 && self.has_written && self.reads_left > 0 {
                    self.wait(rw);
                }
                self.depth += 1;
            }
            // An invocation that has returned would never reach a later barrier.
            Op::Return => self.depth += 1,
            Op::End => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    fn wait(&mut self, rw: &mut Rewriter) {
        if self.depth > 0 {
            return rw.f.approximate(ApproximationKind::Barrier);
        }
        rw.barrier();
        (self.has_written, self.read) = Default::default();
    }
}
