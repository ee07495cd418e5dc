//! The pass.

use maxrec_ir::Traits;

use super::empty;
use super::plan::Plan;
use super::walk::Walk;
use crate::dead_code;
use crate::rewrite::Rewriter;

/// The instructions that further iterations may visit together. What is left then is right, only not as small.
const MOST_VISITS: usize = 1 << 20;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    plan: Plan,
    walk: Walk,
}

impl Memory {
    /// It finds empty constructs only where dead code has been removed, and it leaves none.
    #[inline(never)]
    pub(crate) fn run(&mut self, rw: &mut Rewriter, dead_code: &mut dead_code::Memory) {
        let mut visits = 0;
        while visits < MOST_VISITS && !rw.f.traits().contains(Traits::UNSTRUCTURED) {
            visits += rw.f.value_count();
            self.plan.make(rw.f);
            if self.plan.needs_walk {
                self.walk.run(rw, &self.plan.actions);
            } else if self.plan.empty.is_empty() || !empty::remove(rw.f, &self.plan.empty) {
                break;
            }
            dead_code.run(rw.f);
        }
    }
}
