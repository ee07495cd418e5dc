//! Which entries of the control stack can still be popped.
//!
//! A branch, or just running on, may leave an entry on the stack for a later pop of another kind to drop. Such an entry
//! must not set paths apart, or each would double the graph, and a loop that leaves one would never close. So this finds,
//! for each run of instructions, the kinds of pop that may be the first to look at the stack with which the run starts.
//! A top entry of any other kind is dead there.

use indexmap::IndexMap;
use maxrec_interface::{Context, Error};
use maxrec_ir::Work;
use maxrec_isa::schedule::{instruction_at, next_instruction};
use rustc_hash::FxBuildHasher;

use super::code::Code;
use super::control::{Action, Control, Token};

/// The edges that are looked at in one step of work.
const EDGES_IN_A_STEP: usize = 4;

/// The pops that may come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pops {
    kinds: u8,
    /// The lowest address of a CONT among them.
    first_continue: u32,
}

impl Pops {
    const NONE: Self = Self { kinds: 0, first_continue: u32::MAX };

    fn one(token: Token, address: u32) -> Self {
        Self { kinds: 1 << token as u8, first_continue: if token == Token::Continue { address } else { u32::MAX } }
    }

    pub(super) fn contains(self, token: Token) -> bool {
        self.kinds >> token as u8 & 1 != 0
    }

    fn union(self, other: Self) -> Self {
        Self { kinds: self.kinds | other.kinds, first_continue: self.first_continue.min(other.first_continue) }
    }

    fn without(self, token: Token) -> Self {
        let first_continue = if token == Token::Continue { u32::MAX } else { self.first_continue };
        Self { kinds: self.kinds & !(1 << token as u8), first_continue }
    }
}

/// A way from one run to another, by their numbers.
#[derive(Clone, Copy, Debug)]
struct Edge {
    from: usize,
    to: usize,
    /// The address at which it starts.
    address: u32,
    /// The entry that is pushed on the way, with the run that its pop leads to.
    pushed: Option<(Token, Option<usize>)>,
}

#[derive(Debug, Default)]
pub(super) struct Liveness {
    /// By the address at which a run starts. It is empty until it is computed.
    runs: IndexMap<u32, Pops, FxBuildHasher>,
    edges: Vec<Edge>,
}

impl Liveness {
    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.edges.clear();
    }

    pub(super) fn is_computed(&self) -> bool {
        !self.runs.is_empty()
    }

    #[inline]
    pub(super) fn at(&self, address: u32) -> Option<Pops> {
        self.runs.get(&address).copied()
    }

    #[cold]
    pub(super) fn compute(&mut self, code: &Code, cx: &Context, work: &mut Work) -> Result<(), Error> {
        self.run_at(code, instruction_at(0).into());
        let mut number = 0;
        while let Some((&start, _)) = self.runs.get_index(number) {
            self.add_edges(code, cx, number, start);
            work.allows(self.edges.len(), start)?;
            number += 1;
        }
        // Most edges lead forwards, so few sweeps are needed.
        self.edges.sort_unstable_by_key(|edge| std::cmp::Reverse(edge.address));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            work.allows(self.edges.len(), 0)?;
            work.spend(self.edges.len() / EDGES_IN_A_STEP);
            for edge in &self.edges {
                let (known, passed) = (self.runs[edge.from], self.passed_back(edge));
                has_changed |= known.union(passed) != known;
                self.runs[edge.from] = known.union(passed);
            }
        }
        Ok(())
    }

    /// The pops after an edge that get past what it pushes.
    fn passed_back(&self, edge: &Edge) -> Pops {
        let after = self.runs[edge.to];
        let Some((token, target)) = edge.pushed else { return after };
        let resumed = target.filter(|_| after.contains(token)).and_then(|target| self.runs.get_index(target));
        let Some((&head, &resumed)) = resumed else { return after.without(token) };
        // The entry of a PCNT before its loop serves every iteration.
        let stays = token == Token::Continue && head > edge.address && after.union(resumed).first_continue >= head;
        after.without(token).union(if stays { resumed.without(token) } else { resumed })
    }

    fn run_at(&mut self, code: &Code, target: i64) -> Option<usize> {
        let entry = self.runs.entry(code.landing(target)?);
        let number = entry.index();
        entry.or_insert(Pops::NONE);
        Some(number)
    }

    /// What cannot be followed is an error if the graph reaches it, and has no edge here.
    fn add_edges(&mut self, code: &Code, cx: &Context, from: usize, start: u32) {
        let (address, stops) = code.end_of_run(start);
        let link = |this: &mut Self, target: Option<i64>, pushed: Option<(Token, Option<i64>)>| {
            let pushed = pushed.map(|(token, target)| (token, target.and_then(|target| this.run_at(code, target))));
            let to = target.and_then(|target| this.run_at(code, target));
            this.edges.extend(to.map(|to| Edge { from, to, address, pushed }));
        };
        if !stops {
            return link(self, Some(instruction_at(address).into()), None);
        }
        let Some(control) = code.instruction(address).ok().and_then(Control::of) else { return };
        let next = Some(next_instruction(address).into());
        let resolve = |target, index| code.resolve(cx, &control, target, index, address).ok();
        match control.action {
            _ if control.never_acts() => {}
            Action::Branch(target) => link(self, resolve(target, 0), None),
            Action::Indirect(_, target) => {
                code.indices_at(address).iter().for_each(|&index| link(self, resolve(target, index), None))
            }
            Action::Call(target) => link(self, resolve(target, 0), Some((Token::Return, next))),
            Action::Push(token, target) => link(self, next, Some((token, resolve(target, 0)))),
            Action::Pop(token) => self.runs[from] = Pops::one(token, address),
        }
        if !control.always_acts() {
            link(self, next, None);
        }
    }
}
