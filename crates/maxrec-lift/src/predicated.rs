//! Lifts a run of predicated instructions as selects or, if it has effects or costs much, as an `if`.
//!
//! Compilers interleave the runs of several guards, so a read under a guard looks through the selects on that guard.

use maxrec_interface::{Error, Stage};
use maxrec_ir::{Build, Op, Traits, Value};
use maxrec_isa::Condition;
use maxrec_isa::schedule::next_instruction;
use smallvec::{SmallVec, smallvec};

use crate::state::{Contents, Lift, SlotSet, variable};

/// What keeps an instruction from running in lanes where its guard fails.
const GUARDED: Traits = Traits::EFFECT.union(Traits::PINNED);

/// What a branch costs a GPU, in simple operations: saving the active lanes, skipping, and restoring them. A run gets
/// one if it costs twice that, as it is skipped about half the time. Drivers flatten what is cheaper anyway.
const BRANCH_COST: u32 = 8;

static COSTS: [u8; Op::ALL.len()] = {
    let (mut costs, mut index) = ([0; _], 0);
    while index < costs.len() {
        costs[index] = cost(Op::ALL[index]);
        index += 1;
    }
    costs
};

const fn cost(op: Op) -> u8 {
    match op {
        Op::Constant | Op::Input | Op::Extract | Op::Vector | Op::FNeg | Op::FAbs | Op::Negate => 0,
        Op::FRcp | Op::FRsq | Op::FSqrt | Op::FExp2 | Op::FLog2 | Op::FSin | Op::FCos | Op::UMulHigh | Op::SMulHigh => {
            4
        }
        Op::FFmaRounded | Op::DAdd | Op::DMul | Op::DFma | Op::DFmaRounded | Op::DRcp | Op::DRsq => 16,
        Op::ConstantAt | Op::Interpolate => 4,
        Op::Sample | Op::QueryLevel | Op::Dimension => 32,
        _ => 1,
    }
}

/// Guarded code that is being lifted.
struct Run {
    /// The predicate, and whether it is negated. Also those of the code around it.
    guard: (Value, bool),
    outer: Option<(Value, bool)>,
    /// Which of the copies of the slots is its own.
    level: usize,
    start: usize,
    /// The slots that were written before it, and all that had a value.
    written: SlotSet,
    touched: SlotSet,
}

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
        let run = self.begin_run((predicate, guard.negated()), 0);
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
        self.end_run(run, false);
        Ok(next)
    }

    /// Lifts code that a branch skips unless a guard holds. It may have predicated runs of its own.
    #[inline(never)]
    pub(crate) fn skippable(
        &mut self,
        guard: (Value, bool),
        lift: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let run = self.begin_run(guard, 1);
        lift(self)?;
        self.end_run(run, true);
        Ok(())
    }

    #[inline(always)]
    fn begin_run(&mut self, guard: (Value, bool), level: usize) -> Run {
        let (written, outer) = (std::mem::take(&mut self.written), self.guard.replace(guard));
        // Both sets are emptied when the block ends, so this one can stand for all slots that have a value.
        self.read.add(written);
        let touched = self.read;
        touched
            .runs()
            .for_each(|slots| self.scratch.before.0[level][slots.clone()].copy_from_slice(&self.values[slots]));
        Run { guard, outer, level, start: self.f.body().len(), written, touched }
    }

    #[inline(always)]
    fn end_run(&mut self, run: Run, is_skipped: bool) {
        self.guard = run.outer;
        self.deferred.end_predicated_run();
        self.merge_run(&run, is_skipped);
        self.written.add(run.written);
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

    /// Makes a run's code, and what it has written, depend on its guard. Samples that a branch skips stay in one.
    #[inline(always)]
    fn merge_run(
        &mut self,
        &Run { guard: (predicate, negated), level, start, ref touched, .. }: &Run,
        is_skipped: bool,
    ) {
        let (mut traits, mut total, mut has_sample) = (Traits::empty(), 0, false);
        for inst in self.f.body()[start..].iter().map(|&value| &self.f[value]) {
            (traits, total, has_sample) =
                (traits | inst.traits, total + u32::from(COSTS[inst.op as usize]), has_sample | needs_quad(inst.op));
        }
        let needs_quads = has_sample && !is_skipped;
        let needs_branch = traits.intersects(GUARDED) || total > 2 * BRANCH_COST && !needs_quads;
        if needs_branch {
            let start = if needs_quads && self.stage() == Stage::Fragment { self.hoist_samples(start) } else { start };
            let length = self.f.body().len() - start;
            let condition = if negated { self.logical_not(predicate) } else { predicate };
            self.if_(condition);
            self.f.body_mut()[start..].rotate_left(length);
            self.end();
        }
        self.written.for_each(|slot| {
            let new = self.values[slot].value();
            let mut old =
                if touched.contains(slot) { self.scratch.before.0[level][slot].value() } else { self.initial(slot) };
            let [phi, select] =
                if variable(slot).is_bool() { [Op::PhiFlag, Op::SelectFlag] } else { [Op::Phi, Op::Select] };
            if self.f[old].op == select && self.f[old].args[0] == predicate {
                old = self.f[old].args[2 - usize::from(negated)];
            }
            self.values[slot] = match (needs_branch, negated) {
                (true, _) => Contents::plain(self.build_list(phi, &[new, old], 0)),
                (false, false) => Contents::selected(self.build(select, [predicate, new, old], 0)),
                (false, true) => Contents::selected(self.build(select, [predicate, old, new], 0)),
            };
        });
    }
}
