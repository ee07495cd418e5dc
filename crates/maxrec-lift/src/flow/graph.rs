//! The control-flow graph: a node for each run of instructions and each control stack with which it is reached.

use std::ops::Range;

use indexmap::IndexMap;
use maxrec_interface::{Context, Error, ErrorKind, Limit, Limits, Part};
use maxrec_ir::Work;
use maxrec_isa::schedule::{BUNDLE_BYTES, instruction_at, next_instruction};
use rustc_hash::FxBuildHasher;

use super::code::Code;
use super::control::{Action, Control, Token};
use super::liveness::Liveness;
use super::stack::{Stack, Stacks};

/// The steps of work that a node counts as, with all that later passes do for it.
const NODE_STEPS: usize = 4;
/// What a node counts as on top, if its run has one already. Calls can double those without end.
const COPY_STEPS: usize = 8;
/// How far a block is followed to see that it needs no point of reconvergence.
const MOST_NODES_FOLLOWED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Node(usize),
    /// The invocation ends.
    End,
    /// The node's `cases` say where.
    Table,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Always(Destination),
    /// To the destination if the control instruction's condition holds, else to the node.
    Sometimes(Destination, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The addresses of its instructions, without the control instruction that may stand at the end.
    pub(crate) code: Range<u32>,
    pub(crate) control: Option<Control>,
    pub(crate) exit: Exit,
    pub(crate) cases: Range<usize>,
    /// The node at which the lanes that pass through this one come together again.
    pub(crate) reconverges_at: Option<usize>,
    /// Its label. Without one, it has one way in, and goes on the block of the node before it.
    pub(crate) label: Option<u32>,
    /// Its conditional branch only skips the node after it, so both stay in its block.
    pub(crate) skips_next: bool,
    /// The edges that lead here. One that needs a label counts twice.
    ways_in: u32,
    /// The address and the stack of the node that its push or call names.
    pushed: Option<(u32, Stack)>,
}

impl Node {
    pub(crate) fn is_reached_only_at_entry(&self) -> bool {
        self.label == Some(0) && self.ways_in == 2
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// The program is the first half of a vertex program, so an end is a jump.
    pub(crate) is_first_half: bool,
    nodes: IndexMap<(u32, Stack), Node, FxBuildHasher>,
    stacks: Stacks,
    /// For indirect branches: a value of the register, and its node.
    pub(crate) cases: Vec<(u32, usize)>,
    end: u32,
    instructions: u32,
    inlined_instructions: u64,
    /// A bit for each word at which a counted run starts.
    counted: Vec<u64>,
    liveness: Liveness,
    /// The nodes whose run had one already.
    copies: usize,
}

fn instructions_before(address: u32) -> u32 {
    address / 8 - address.div_ceil(BUNDLE_BYTES)
}

impl Graph {
    pub(crate) fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    /// Each edge, as its target and its source.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes().enumerate().flat_map(|(index, node)| {
            let (destination, next) = match node.exit {
                Exit::Always(destination) => (destination, None),
                Exit::Sometimes(destination, next) => (destination, Some(next)),
            };
            let taken = if let Destination::Node(taken) = destination { Some(taken) } else { None };
            let cases = self.cases[node.cases.clone()].iter().map(|&(_, case)| case);
            taken.into_iter().chain(next).chain(cases).map(move |target| (target, index))
        })
    }

    /// The address after the last instruction.
    pub(crate) fn end(&self) -> u32 {
        self.end
    }

    pub(crate) fn instructions(&self) -> u32 {
        self.instructions
    }

    pub(crate) fn build(&mut self, code: &Code, cx: &Context, work: &mut Work) -> Result<(), Error> {
        self.is_first_half = code.part == Part::VertexA;
        self.liveness.clear();
        // In most programs each run has one stack, and then it does not matter which entries are dead.
        while !self.walk(code, cx, work)? {
            work.spend(self.steps());
            self.liveness.compute(code, cx, work)?;
        }
        work.spend(self.steps());
        self.assign_labels();
        Ok(())
    }

    fn steps(&self) -> usize {
        (NODE_STEPS * self.nodes.len() + COPY_STEPS * self.copies + self.cases.len())
            .saturating_add(self.stacks.steps())
    }

    /// Returns false if it has met a run with a second stack, and does not know yet which entries are dead.
    fn walk(&mut self, code: &Code, cx: &Context, work: &Work) -> Result<bool, Error> {
        self.nodes.clear();
        self.stacks.clear();
        self.cases.clear();
        self.counted.clear();
        (self.end, self.instructions, self.inlined_instructions, self.copies) = (0, 0, 0, 0);
        self.reach(code, 0, instruction_at(0).into(), Stacks::EMPTY, true)?;
        let mut index = 0;
        while let Some((&(start, stack), _)) = self.nodes.get_index(index) {
            let (end, stops) = code.end_of_run(start);
            self.count(start, end + 8 * u32::from(stops), cx.limits())?;
            if self.copies > 0 && !self.liveness.is_computed() {
                return Ok(false);
            }
            work.allows(self.steps(), start)?;
            self.nodes[index].code = start..end;
            let control = if stops { Control::of(code.instruction(end)?) } else { None };
            self.nodes[index].exit = match control {
                Some(control) => self.exit(index, control, stack, code, cx)?,
                None if code.ends_with_kill(start..end) => Exit::Always(Destination::End),
                None => {
                    let (last, next) = (start.max(end - 8), instruction_at(end).into());
                    Exit::Always(Destination::Node(self.reach(code, last, next, stack, false)?))
                }
            };
            self.nodes[index].control = control;
            index += 1;
        }
        Ok(true)
    }

    fn count(&mut self, start: u32, end: u32, limits: &Limits) -> Result<(), Error> {
        let count = instructions_before(end) - instructions_before(start);
        let (word, bit) = (start as usize / 512, 1 << (start / 8 % 64));
        self.counted.resize(self.counted.len().max(word + 1), 0);
        if self.counted[word] & bit == 0 {
            self.counted[word] |= bit;
            self.instructions += count;
            self.end = self.end.max(end);
        } else {
            self.copies += 1;
        }
        self.inlined_instructions += u64::from(count);
        if self.inlined_instructions + self.cases.len() as u64 > limits.instructions.into() {
            return Err(Error::at(start, ErrorKind::Limit(Limit::Instructions, limits.instructions)));
        }
        Ok(())
    }

    /// The node to which the instruction at `from` leads. An edge that is one of several needs a label there.
    fn reach(&mut self, code: &Code, from: u32, target: i64, stack: Stack, needs_label: bool) -> Result<usize, Error> {
        let address = code
            .landing(target)
            .ok_or_else(|| code.bad_target(from, target + 8 * i64::from(target % i64::from(BUNDLE_BYTES) == 0)))?;
        let key = self.key(address, stack);
        let entry = self.nodes.entry(key);
        let index = entry.index();
        let node = entry.or_insert_with(|| Node {
            code: 0..0,
            control: None,
            exit: Exit::Always(Destination::End),
            cases: 0..0,
            reconverges_at: None,
            label: None,
            skips_next: false,
            ways_in: 0,
            pushed: None,
        });
        node.ways_in += 1 + u32::from(needs_label);
        Ok(index)
    }

    #[inline]
    fn key(&mut self, address: u32, stack: Stack) -> (u32, Stack) {
        (address, self.liveness.at(address).map_or(stack, |pops| self.stacks.without_dead(stack, pops)))
    }

    fn push(
        &mut self,
        node: usize,
        below: Stack,
        token: Token,
        target: i64,
        code: &Code,
        limits: &Limits,
    ) -> Result<Stack, Error> {
        let stack = self.stacks.push(below, token, target, self.nodes[node].code.end, limits)?;
        self.nodes[node].pushed = code.landing(target).map(|target| self.key(target, below));
        Ok(stack)
    }

    fn exit(&mut self, node: usize, control: Control, stack: Stack, code: &Code, cx: &Context) -> Result<Exit, Error> {
        let limits = cx.limits();
        let address = self.nodes[node].code.end;
        let (next, always) = (next_instruction(address).into(), control.always_acts());
        let resolve = |target, index| code.resolve(cx, &control, target, index, address);
        if control.never_acts() {
            return Ok(Exit::Always(Destination::Node(self.reach(code, address, next, stack, false)?)));
        }
        let target = match control.action {
            Action::Branch(target) => Some((resolve(target, 0)?, stack)),
            Action::Call(target) => {
                Some((resolve(target, 0)?, self.push(node, stack, Token::Return, next, code, limits)?))
            }
            Action::Push(token, target) => {
                Some((next, self.push(node, stack, token, resolve(target, 0)?, code, limits)?))
            }
            Action::Pop(token) => match self.stacks.pop(stack, token, address) {
                None if !matches!(token, Token::Exit | Token::Return) => {
                    return Err(control.invalid(address, "the control stack has no entry for it"));
                }
                popped => popped,
            },
            Action::Indirect(_, target) => {
                let first = self.cases.len();
                for &index in code.indices_at(address) {
                    let case = self.reach(code, address, resolve(target, index)?, stack, true)?;
                    self.cases.push((index, case));
                }
                self.nodes[node].cases = first..self.cases.len();
                None
            }
        };
        let destination = match target {
            Some((target, stack)) => Destination::Node(self.reach(code, address, target, stack, !always)?),
            None if matches!(control.action, Action::Indirect(..)) => Destination::Table,
            None => Destination::End,
        };
        if always {
            return Ok(Exit::Always(destination));
        }
        // A conditional end fits within a block.
        let needs_label = self.is_first_half || destination != Destination::End;
        Ok(Exit::Sometimes(destination, self.reach(code, address, next, stack, needs_label)?))
    }

    fn assign_labels(&mut self) {
        for index in 0..self.nodes.len() {
            let target = self.nodes[index].pushed.and_then(|key| self.nodes.get_index_of(&key));
            self.nodes[index].reconverges_at = target;
            target.into_iter().for_each(|target| self.nodes[target].ways_in += 1);
        }
        for index in 0..self.nodes.len() {
            if let Exit::Sometimes(Destination::Node(taken), next) = self.nodes[index].exit
                && let Node { ways_in: 2, exit: Exit::Always(Destination::Node(after)), pushed: None, .. } =
                    self.nodes[next]
                && after == taken
            {
                self.nodes[index].skips_next = true;
                self.nodes[next].ways_in = 1;
                self.nodes[taken].ways_in -= 2;
            }
        }
        for index in 0..self.nodes.len() {
            // Lanes that part only within a block come together there by themselves.
            if let Some(target) = self.nodes[index].reconverges_at.filter(|&target| self.runs_on_to(index, target)) {
                self.nodes[target].ways_in -= 1;
            }
        }
        let labelled = self.nodes.values_mut().filter(|node| node.ways_in > 1);
        (0..).zip(labelled).for_each(|(label, node)| node.label = Some(label));
    }

    /// Whether a node's block would go on to its point of reconvergence, if that were none.
    fn runs_on_to(&self, node: usize, target: usize) -> bool {
        let following = |&node: &usize| match self.nodes[node].exit {
            Exit::Always(Destination::Node(next)) => Some(next),
            Exit::Sometimes(Destination::Node(taken), _) if self.nodes[node].skips_next => Some(taken),
            _ => None,
        };
        let mut block = std::iter::successors(following(&node), following).take(MOST_NODES_FOLLOWED);
        self.nodes[target].ways_in == 2 && block.find(|&node| self.nodes[node].ways_in > 1) == Some(target)
    }
}
