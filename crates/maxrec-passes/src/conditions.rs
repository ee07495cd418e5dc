//! Path conditions: the bools whose values follow from the way by which control has come.
//!
//! A path is a chain of facts, each shared by all the paths that go on from it. After a merge of several edges, only
//! what held before the construct is known.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use maxrec_ir::{FloatMode, Function, Immediate, Inst, Op, Traits, Value};

/// The newest facts of a path that are looked at, and how far into a condition's operands.
const MOST_FACTS: usize = 24;
const DEPTH: u32 = 3;
/// The conditions that may be compared with a query in one function. After that, nothing more is known.
const MOST_COMPARISONS: u32 = 1 << 20;

/// By its newest fact, counted from 1. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(u32);

#[derive(Clone, Copy, Debug)]
struct Fact {
    condition: Value,
    holds: bool,
    before: Path,
}

/// The edges into a merge or a loop's head, by the last, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edges(u32);

/// A merge or a loop's head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Join {
    pub(crate) is_loop_head: bool,
    /// The path to its construct.
    pub(crate) entry: Path,
    edges: Edges,
}

#[derive(Clone, Copy, Debug, Default)]
struct Construct {
    head: Join,
    exits: Edges,
    /// That of an `if` whose second arm is still to come.
    condition: Option<Value>,
    breakable: usize,
    innermost_loop: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Conditions {
    facts: Vec<Fact>,
    /// A `Cell` would keep a translator from being `Sync`.
    comparisons_left: AtomicU32,
    /// Each with the edge before it.
    edges: Vec<(Path, Edges)>,
    /// The open constructs, above one for the function.
    open: Vec<Construct>,
    /// The path to the next instruction. There is none after a terminator.
    pub(crate) path: Option<Path>,
    /// Those of the construct that has closed last. Only a loop's head has edges.
    pub(crate) head: Join,
    pub(crate) merge: Join,
}

/// The comparison that holds just where one does not.
#[inline]
pub(crate) fn inverse(test: &Inst) -> Option<(Op, [Value; 3], u32)> {
    let (swapped, mode) = ([test.args[1], test.args[0], Value::NONE], test.immediate::<FloatMode>());
    Some(match test.op {
        Op::IEq => (Op::INe, test.args, 0),
        Op::INe => (Op::IEq, test.args, 0),
        Op::ULt => (Op::ULe, swapped, 0),
        Op::ULe => (Op::ULt, swapped, 0),
        Op::SLt => (Op::SLe, swapped, 0),
        Op::SLe => (Op::SLt, swapped, 0),
        Op::FCompare | Op::DCompare => (test.op, test.args, mode.with_relations(!mode.relations()).encode()),
        _ => return None,
    })
}

/// Whether two values are the same, or are computed in the same way.
#[inline]
pub(crate) fn are_equal(f: &Function, a: Value, b: Value) -> bool {
    a == b || f[a].op == f[b].op && computes(f, a, (f[b].op, f[b].args, f[b].imm), DEPTH)
}

fn computes(f: &Function, value: Value, (op, args, imm): (Op, [Value; 3], u32), depth: u32) -> bool {
    let inst = &f[value];
    let is_equal =
        |a: Value, b: Value| a == b || depth > 0 && computes(f, a, (f[b].op, f[b].args, f[b].imm), depth - 1);
    (inst.op, inst.imm) == (op, imm)
        && !inst.traits.intersects(Traits::EFFECT | Traits::PINNED | Traits::LIST | Traits::VARIABLE)
        && inst.args.into_iter().zip(args).all(|(a, b)| is_equal(a, b))
}

impl Conditions {
    pub(crate) fn reset(&mut self) {
        self.comparisons_left.store(MOST_COMPARISONS, Relaxed);
        self.facts.clear();
        self.edges.clear();
        self.open.clear();
        self.open.push(Construct::default());
        self.path = Some(Path::default());
    }

    /// Takes the next instruction of a structured body that shapes control flow.
    pub(crate) fn follow(&mut self, marker: &Inst) {
        self.path = self.step(marker.op, marker.args[0], self.path);
    }

    fn step(&mut self, op: Op, condition: Value, path: Option<Path>) -> Option<Path> {
        let depth = self.open.len();
        let Construct { head: Join { entry: outer, .. }, exits, breakable, innermost_loop, .. } = self.open[depth - 1];
        match op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                let (entry, is_loop_head) = (path.unwrap_or_default(), op == Op::Loop);
                let edges = self.edge(Edges::default(), is_loop_head.then_some(entry));
                self.open.push(Construct {
                    head: Join { is_loop_head, entry, edges },
                    exits: Edges::default(),
                    condition: (op == Op::If).then_some(condition),
                    breakable: if op == Op::If { breakable } else { depth },
                    innermost_loop: if is_loop_head { depth } else { innermost_loop },
                });
                Some(if op == Op::If { self.assume(entry, condition, true) } else { entry })
            }
            Op::Else | Op::Case => {
                self.open[depth - 1].exits = self.edge(exits, path);
                let condition = self.open[depth - 1].condition.take();
                Some(condition.map_or(outer, |condition| self.assume(outer, condition, false)))
            }
            Op::End if depth > 1 => Some(self.close(path)),
            Op::Break | Op::BreakIf | Op::Continue | Op::ContinueIf => {
                let (path, condition) = (path?, condition.present());
                let taken = Some(condition.map_or(path, |condition| self.assume(path, condition, true)));
                if matches!(op, Op::Break | Op::BreakIf) {
                    self.open[breakable].exits = self.edge(self.open[breakable].exits, taken);
                } else {
                    let edges = self.edge(self.open[innermost_loop].head.edges, taken);
                    self.open[innermost_loop].head.edges = edges;
                }
                Some(self.assume(path, condition?, false))
            }
            _ => None,
        }
    }

    fn close(&mut self, path: Option<Path>) -> Path {
        let Construct { mut head, mut exits, condition, .. } = self.open.pop().unwrap_or_default();
        if head.is_loop_head {
            head.edges = self.edge(head.edges, path)
        } else {
            exits = self.edge(exits, path)
        }
        let skip = condition.map(|condition| self.assume(head.entry, condition, false));
        let merge = Join { is_loop_head: false, entry: head.entry, edges: self.edge(exits, skip) };
        (self.head, self.merge) = (head, merge);
        match self.edges.get((merge.edges.0 as usize).wrapping_sub(1)) {
            Some(&(only, Edges(0))) => only,
            _ => head.entry,
        }
    }

    fn edge(&mut self, earlier: Edges, path: Option<Path>) -> Edges {
        let Some(path) = path else { return earlier };
        self.edges.push((path, earlier));
        Edges(self.edges.len() as u32)
    }

    /// The paths by which a phi's operands come, last first.
    pub(crate) fn incoming(&self, join: &Join) -> impl Iterator<Item = Path> {
        let edge = |edges: Edges| self.edges.get((edges.0 as usize).wrapping_sub(1));
        std::iter::successors(edge(join.edges), move |&&(_, earlier)| edge(earlier)).map(|&(path, _)| path)
    }

    pub(crate) fn assume(&mut self, before: Path, condition: Value, holds: bool) -> Path {
        self.facts.push(Fact { condition, holds, before });
        Path(self.facts.len() as u32)
    }

    /// The newest conditions of a path with their values, back to an earlier path.
    pub(crate) fn facts(&self, path: Path, since: Path) -> impl Iterator<Item = (Value, bool)> {
        let fact = move |path: Path| self.facts.get((path.0 as usize).wrapping_sub(1)).filter(|_| path != since);
        let facts = std::iter::successors(fact(path), move |newer| fact(newer.before));
        facts.take(MOST_FACTS).map(|fact| (fact.condition, fact.holds))
    }

    /// Gives a phi the arm of a select that the conditions of its edge choose.
    ///
    /// A guarded instruction before a branch on the same guard leaves a select of its result and of whatever the register
    /// held. That would keep dead values alive, and hide a loop's counter and its bound from the driver.
    #[inline]
    pub(crate) fn resolve_selects(&self, f: &Function, join: &Join, operands: &mut [Value]) {
        if operands.iter().all(|&operand| f[operand].op != Op::Select) {
            return;
        }
        for (operand, path) in operands.iter_mut().rev().zip(self.incoming(join)) {
            for _ in 0..DEPTH {
                let Inst { op: Op::Select, args: [condition, a, b], .. } = f[*operand] else { break };
                let Some(holds) = self.decide(f, path, condition) else { break };
                *operand = if holds { a } else { b };
            }
        }
    }

    /// The value of a condition on a path, if it is known.
    pub(crate) fn decide(&self, f: &Function, path: Path, condition: Value) -> Option<bool> {
        (self.comparisons_left.load(Relaxed) > 0).then(|| self.decide_within(f, path, condition, DEPTH))?
    }

    /// The value of `query`, if it follows from that of `known`.
    fn implied(&self, f: &Function, known: Value, holds: bool, query: Value, depth: u32) -> Option<bool> {
        self.comparisons_left.store(self.comparisons_left.load(Relaxed).checked_sub(1)?, Relaxed);
        let Inst { op, args: [a, b, _], .. } = f[known];
        match (op, holds) {
            _ if are_equal(f, known, query) => Some(holds),
            (Op::Negate, _) => self.implied(f, a, !holds, query, depth.checked_sub(1)?),
            (Op::Both, true) | (Op::Either, false) => {
                let depth = depth.checked_sub(1)?;
                self.implied(f, a, holds, query, depth).or_else(|| self.implied(f, b, holds, query, depth))
            }
            _ => computes(f, query, inverse(&f[known])?, DEPTH).then_some(!holds),
        }
    }

    fn decide_within(&self, f: &Function, path: Path, query: Value, depth: u32) -> Option<bool> {
        let Inst { op, args: [a, b, _], imm, .. } = f[query];
        let of = |operand| self.decide_within(f, path, operand, depth.checked_sub(1)?);
        let known =
            || self.facts(path, Path::default()).find_map(|(known, holds)| self.implied(f, known, holds, query, DEPTH));
        match op {
            Op::Truth => Some(imm != 0),
            Op::Negate => of(a).map(|holds| !holds),
            Op::Both | Op::Either => known().or_else(|| {
                let (deciding, a, b) = (Some(op == Op::Either), of(a), of(b));
                if a == deciding || b == deciding { deciding } else { a.and(b) }
            }),
            _ => known(),
        }
    }
}
