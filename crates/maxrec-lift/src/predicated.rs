//! Lifts a run of predicated instructions as selects or, if it has effects, as an `if`.

use maxrec_interface::Error;
use maxrec_ir::{Build, Op, Traits, Value};
use maxrec_isa::Condition;
use maxrec_isa::schedule::next_instruction;

use crate::state::{Lift, SLOTS, variable};

impl Lift<'_> {
    /// Lifts the instructions from here on that share a guard, and returns the address after them.
    #[cold]
    pub(crate) fn predicated_run(&mut self, end: u32) -> Result<u32, Error> {
        let mut instruction = self.code.instruction(self.f.address)?;
        let guard = instruction.guard();
        if guard == Condition::NEVER {
            return Ok(next_instruction(self.f.address));
        }
        let predicate = self.pred(guard.pred());
        let (before, written_before, start) = (self.values, std::mem::take(&mut self.written), self.f.body().len());
        self.guard = Some((predicate, guard.negated()));
        let next = loop {
            self.instruction(instruction);
            let next = next_instruction(self.f.address);
            if next >= end || self.pred(guard.pred()) != predicate {
                break next;
            }
            instruction = self.code.instruction(next)?;
            if instruction.guard() != guard {
                break next;
            }
            self.f.address = next;
            self.f.check_work()?;
        };
        self.guard = None;
        self.deferred.end_predicated_run();
        self.merge_run(predicate, guard.negated(), start, &before);
        self.written.add(written_before);
        Ok(next)
    }

    /// Makes the code from `start` on, and what it has written, depend on a predicate.
    #[inline(always)]
    fn merge_run(&mut self, predicate: Value, negated: bool, start: usize, before: &[Value; SLOTS]) {
        let run = &self.f.body()[start..];
        let needs_branch = run.iter().any(|&value| self.f[value].traits.intersects(Traits::EFFECT | Traits::PINNED));
        if needs_branch {
            let length = run.len();
            let condition = if negated { self.negate(predicate) } else { predicate };
            self.if_then(condition);
            self.f.body_mut()[start..].rotate_left(length);
            self.end();
        }
        self.written.for_each(|slot| {
            let (new, old) = (self.values[slot], before[slot].present().unwrap_or_else(|| self.initial(slot)));
            let [phi, select] =
                if variable(slot).is_flag() { [Op::PhiFlag, Op::SelectFlag] } else { [Op::Phi, Op::Select] };
            self.values[slot] = match (needs_branch, negated) {
                (true, _) => self.build_list(phi, &[new, old], 0),
                (false, false) => self.build(select, [predicate, new, old], 0),
                (false, true) => self.build(select, [predicate, old, new], 0),
            };
        });
    }
}
