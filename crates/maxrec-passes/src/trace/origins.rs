//! The analysis that pointers and handles share: the values that a choice may be, given the conditions of its use.
//!
//! A choice is a select, a phi, a shuffle, or a word of local or shared memory. Each step back through one adds to the
//! conditions, and leaves out the alternatives that contradict them. The conditions say nothing of another lane or of an
//! earlier iteration, so a step to one forgets them.

use maxrec_ir::{Function, Inst, Op, Traits, Value};
use smallvec::{SmallVec, smallvec};

use super::spill::Spills;
use crate::conditions::{Conditions, Join, Path, are_equal};

/// The instructions that all searches together may visit: so many for each one of the function, within bounds.
const VISITS_PER_VALUE: usize = 32;
const FEWEST_VISITS: usize = 1 << 14;
const MOST_VISITS: usize = 4 << 20;

/// One value that a choice may be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alternative {
    pub(super) value: Value,
    pub(super) path: Path,
    /// The number of the arm or the edge, or the path to the store.
    pub(super) way: (usize, Path),
}

pub(super) type Alternatives = SmallVec<[Alternative; 8]>;

#[derive(Debug, Default)]
pub(super) struct Memory {
    conditions: Conditions,
    /// For each value: the path to it, and for a phi the number of its join, counted from 1.
    sites: Vec<(Path, u32)>,
    joins: Vec<Join>,
    spills: Spills,
    visits_left: usize,
}

pub(super) struct Origins<'a> {
    /// The body before tracing. The memory's tables are made from it when the first choice is met.
    body: &'a [Value],
    memory: &'a mut Memory,
}

pub(super) fn is_choice(op: Op) -> bool {
    matches!(op, Op::Select | Op::Phi | Op::Assume | Op::Shuffle | Op::Load | Op::Extract)
}

impl Memory {
    pub(super) fn reset(&mut self, f: &Function) {
        self.sites.clear();
        self.spills.reset();
        self.visits_left = f.value_count().saturating_mul(VISITS_PER_VALUE).clamp(FEWEST_VISITS, MOST_VISITS);
    }
}

impl<'a> Origins<'a> {
    pub(super) fn new(body: &'a [Value], memory: &'a mut Memory) -> Self {
        Self { body, memory }
    }

    /// Spends some visits, if there are so many left.
    pub(super) fn visit(&mut self, count: usize) -> Option<()> {
        self.memory.visits_left = self.memory.visits_left.saturating_sub(count);
        (self.memory.visits_left > 0).then_some(())
    }

    fn site(&mut self, f: &Function, value: Value) -> (Path, u32) {
        if self.memory.sites.is_empty() {
            self.find_sites(f);
        }
        self.memory.sites.get(value.index()).copied().unwrap_or_default()
    }

    #[cold]
    fn find_sites(&mut self, f: &Function) {
        let Memory { conditions, sites, joins, .. } = self.memory;
        sites.resize(f.value_count(), Default::default());
        joins.clear();
        conditions.reset();
        let mut open = SmallVec::<[usize; 32]>::new();
        for &value in self.body {
            let inst = &f[value];
            // A phi follows the construct's start or end that has added the last join.
            sites[value.index()] = (conditions.path.unwrap_or_default(), joins.len() as u32);
            if inst.traits.contains(Traits::FLOW) {
                conditions.follow(inst);
            }
            if matches!(inst.op, Op::If | Op::Loop | Op::Scope | Op::Switch) {
                open.push(joins.len());
                joins.push(Join::default());
            } else if let Some(head) = (inst.op == Op::End).then(|| open.pop()).flatten() {
                joins[head] = conditions.head;
                joins.push(conditions.merge);
            }
        }
    }

    /// The conditions under which an instruction runs.
    pub(super) fn path_to(&mut self, f: &Function, value: Value) -> Path {
        self.site(f, value).0
    }

    fn join(&mut self, f: &Function, phi: Value) -> Option<Join> {
        let number = self.site(f, phi).1;
        self.memory.joins.get((number as usize).checked_sub(1)?).copied()
    }

    /// Whether two choices always go the same [way](Alternative::way).
    pub(super) fn choose_alike(&mut self, f: &Function, a: Value, b: Value) -> bool {
        let (first, second) = (f[a], f[b]);
        let is_equal = |operand: usize| are_equal(f, first.args[operand], second.args[operand]);
        match first.op {
            op if op != second.op => false,
            Op::Select => is_equal(0),
            Op::Shuffle => first.imm == second.imm && is_equal(1) && is_equal(2),
            Op::Phi => self.site(f, a).1 == self.site(f, b).1,
            Op::Load | Op::Extract => self.path_to(f, a) == self.path_to(f, b),
            _ => false,
        }
    }

    /// The path on which a condition has a value as well, unless it cannot have that. Without a path, all may happen.
    fn along(&mut self, f: &Function, path: Option<Path>, condition: Value, holds: bool) -> Option<Path> {
        let Some(path) = path else { return Some(Path::default()) };
        match self.memory.conditions.decide(f, path, condition) {
            Some(known) => (known == holds).then_some(path),
            None => Some(self.memory.conditions.assume(path, condition, holds)),
        }
    }

    /// The alternatives of a choice, if all are known. Without a path, none is ruled out and none gets a path.
    pub(super) fn alternatives(&mut self, f: &Function, choice: Value, path: Option<Path>) -> Option<Alternatives> {
        let Inst { op, args: [a, b, c], .. } = f[choice];
        let nowhere = Path::default();
        let mut found = Alternatives::new();
        // The conditions must be those of this function before any is added.
        self.site(f, choice);
        match op {
            Op::Select | Op::Assume => {
                for (arm, value) in [b, c].into_iter().enumerate().filter(|&(_, value)| value != Value::NONE) {
                    let path = self.along(f, path, a, arm == 0);
                    found.extend(path.map(|path| Alternative { value, path, way: (arm, nowhere) }));
                }
            }
            Op::Phi => found = self.edges(f, choice, path)?,
            Op::Shuffle => found = smallvec![Alternative { value: a, path: nowhere, way: (0, nowhere) }],
            Op::Load | Op::Extract => {
                let (sites, keeps_paths) = (&self.memory.sites, path.is_some());
                let followed = self.memory.spills.follow(f, choice, |store, value| {
                    let (own, _) = sites.get(store.index()).copied().unwrap_or_default();
                    let way = (found.len(), own);
                    found.push(Alternative { value, path: if keeps_paths { own } else { nowhere }, way });
                });
                let visits = std::mem::take(&mut self.memory.spills.visits);
                self.visit(visits).and(followed)?;
            }
            _ => return None,
        }
        self.visit(1 + found.len()).map(|()| found)
    }

    fn edges(&mut self, f: &Function, phi: Value, path: Option<Path>) -> Option<Alternatives> {
        let (join, mut found) = (self.join(f, phi)?, Alternatives::new());
        let incoming: SmallVec<[Path; 16]> = self.memory.conditions.incoming(&join).collect();
        for ((edge, &value), own) in f.operands(phi).iter().enumerate().rev().zip(incoming) {
            let path = match path {
                None => Some(Path::default()),
                Some(_) if join.is_loop_head && edge > 0 => Some(own),
                Some(path) => {
                    let facts: SmallVec<[_; 24]> = self.memory.conditions.facts(own, join.entry).collect();
                    self.visit(facts.len())?;
                    facts.into_iter().try_fold(path, |path, (fact, holds)| self.along(f, Some(path), fact, holds))
                }
            };
            found.extend(path.map(|path| Alternative { value, path, way: (edge, Path::default()) }));
        }
        found.reverse();
        Some(found)
    }
}
