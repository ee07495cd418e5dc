//! Lifts a run of predicated instructions as selects or, if it has effects, as an `if`.

use maxrec_interface::{Error, Stage};
use maxrec_ir::{Build, Op, Traits, Value};
use maxrec_isa::Condition;
use maxrec_isa::schedule::next_instruction;
use smallvec::{SmallVec, smallvec};

use crate::state::{Lift, SLOTS, variable};

/// What keeps an instruction from running in lanes where its guard fails.
const GUARDED: Traits = Traits::EFFECT.union(Traits::PINNED);

#[derive(Clone, Copy, PartialEq)]
enum Placing {
    Anywhere,
    InBranch,
    BeforeBranch,
}

fn needs_quad(op: Op) -> bool {
    matches!(op, Op::Sample | Op::QueryLevel)
}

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

    /// A branch would part a sample from its quad. This moves those that can do without it to the front of the code
    /// from `start` on, with their operands, and returns where the rest starts.
    #[cold]
    fn hoist_samples(&mut self, start: usize) -> usize {
        let (f, run) = (&mut *self.f, &mut self.scratch.operands);
        run.clear();
        run.extend(f.body_mut().drain(start..));
        // The run stands in the order in which it was made.
        let place = |value: &Value| run.binary_search_by_key(&value.index(), |own| own.index()).ok();
        let mut placings: SmallVec<[Placing; 256]> = smallvec![Placing::Anywhere; run.len()];
        for (at, &value) in run.iter().enumerate() {
            let follows =
                f.operands(value).iter().filter_map(place).any(|definition| placings[definition] == Placing::InBranch);
            if follows || f[value].traits.intersects(GUARDED) || f[value].op.is_phi() {
                placings[at] = Placing::InBranch;
            }
        }
        for (at, &value) in run.iter().enumerate().rev() {
            if placings[at] == Placing::BeforeBranch || placings[at] == Placing::Anywhere && needs_quad(f[value].op) {
                placings[at] = Placing::BeforeBranch;
                f.operands(value)
                    .iter()
                    .filter_map(place)
                    .for_each(|definition| placings[definition] = Placing::BeforeBranch);
            }
        }
        let part = |is_hoisted: bool| {
            let placed = run.iter().zip(&placings);
            placed
                .filter(move |(_, placing)| (**placing == Placing::BeforeBranch) == is_hoisted)
                .map(|(&value, _)| value)
        };
        f.body_mut().extend(part(true).chain(part(false)));
        start + part(true).count()
    }

    /// Makes the code from `start` on, and what it has written, depend on a predicate.
    #[inline(always)]
    fn merge_run(&mut self, predicate: Value, negated: bool, start: usize, before: &[Value; SLOTS]) {
        let run = &self.f.body()[start..];
        let needs_branch = run.iter().any(|&value| self.f[value].traits.intersects(GUARDED));
        if needs_branch {
            let has_sample = self.stage() == Stage::Fragment && run.iter().any(|&value| needs_quad(self.f[value].op));
            let start = if has_sample { self.hoist_samples(start) } else { start };
            let length = self.f.body().len() - start;
            let condition = if negated { self.logical_not(predicate) } else { predicate };
            self.if_(condition);
            self.f.body_mut()[start..].rotate_left(length);
            self.end();
        }
        self.written.for_each(|slot| {
            let (new, old) = (self.values[slot], before[slot].present().unwrap_or_else(|| self.initial(slot)));
            let [phi, select] =
                if variable(slot).is_bool() { [Op::PhiFlag, Op::SelectFlag] } else { [Op::Phi, Op::Select] };
            self.values[slot] = match (needs_branch, negated) {
                (true, _) => self.build_list(phi, &[new, old], 0),
                (false, false) => self.build(select, [predicate, new, old], 0),
                (false, true) => self.build(select, [predicate, old, new], 0),
            };
        });
    }
}
