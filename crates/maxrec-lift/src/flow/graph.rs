//! The control-flow graph: a node for each run of instructions and each control stack with which it is reached.
//!
//! A plain branch back to a loop's head may leave entries on the stack, more with each round, for a later pop of
//! another kind to drop. Such a branch is taken to drop them itself. If some pop could then tell, the graph is built
//! again with the stack as it really is.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use maxrec_interface::{Error, ErrorKind, Guest, Limit, Limits};
use maxrec_ir::Work;
use maxrec_isa::schedule::{instruction_at, next_instruction};
use rustc_hash::FxBuildHasher;

use super::code::Code;
use super::control::{Action, Control, Token};

/// The steps of work that a node counts as, with all that later passes do for it.
const NODE_STEPS: usize = 4;
/// What a node counts as on top, if its run has one already. Calls can double those without end.
const COPY_STEPS: usize = 8;
/// The entries of the control stack that are looked at in one step.
const ENTRIES_IN_A_STEP: usize = 16;

/// A control stack: 0 if it is empty, else the number of its top entry, counted from 1.
type Stack = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Entry {
    below: Stack,
    depth: u32,
    token: Token,
    target: i64,
    /// The target lies after the instruction that pushed it.
    is_ahead: bool,
}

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
    ways_in: u32,
    pushed: Option<(u32, Stack)>,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// The program is the first half of a vertex program, so an end is a jump.
    pub(crate) is_first_half: bool,
    nodes: IndexMap<(u32, Stack), Node, FxBuildHasher>,
    entries: IndexSet<Entry, FxBuildHasher>,
    /// For indirect branches: a value of the register, and its node.
    pub(crate) cases: Vec<(u32, usize)>,
    end: u32,
    instructions: u32,
    inlined_instructions: usize,
    /// A bit for each word at which a counted run starts.
    counted: Vec<u64>,
    /// For each stack, a bit for each kind of pop that takes its top entry off, or that finds it empty.
    popped_by: Vec<u8>,
    /// Each stack that a branch has cut back to, with a bit for each kind of entry that it dropped.
    cuts: Vec<(Stack, u8)>,
    may_cut: bool,
    entries_seen: usize,
    copies: usize,
}

fn instructions_before(address: u32) -> u32 {
    address / 8 - address.div_ceil(32)
}

impl Graph {
    pub(crate) fn node(&self, index: usize) -> &Node {
        &self.nodes[index]
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    /// The address after the last instruction.
    pub(crate) fn end(&self) -> u32 {
        self.end
    }

    pub(crate) fn instructions(&self) -> u32 {
        self.instructions
    }

    pub(crate) fn build(
        &mut self,
        code: &Code,
        guest: &dyn Guest,
        limits: &Limits,
        work: &mut Work,
        is_first_half: bool,
    ) -> Result<(), Error> {
        (self.may_cut, self.is_first_half) = (true, is_first_half);
        let mut result = self.walk(code, guest, limits, work);
        let is_out_of_work = matches!(&result, Err(error) if matches!(error.kind(), ErrorKind::Limit(Limit::Work, _)));
        let shows = |&(stack, dropped): &(Stack, u8)| result.is_err() || self.popped_by[stack as usize] & dropped != 0;
        work.spend(self.steps());
        if !is_out_of_work && self.cuts.iter().any(shows) {
            self.may_cut = false;
            result = self.walk(code, guest, limits, work);
            work.spend(self.steps());
        }
        result.map(|()| self.assign_labels())
    }

    fn steps(&self) -> usize {
        NODE_STEPS * self.nodes.len()
            + COPY_STEPS * self.copies
            + self.cases.len()
            + self.entries_seen / ENTRIES_IN_A_STEP
    }

    fn walk(&mut self, code: &Code, guest: &dyn Guest, limits: &Limits, work: &Work) -> Result<(), Error> {
        self.cuts.clear();
        self.popped_by.clear();
        self.popped_by.push(0);
        self.nodes.clear();
        self.entries.clear();
        self.cases.clear();
        self.counted.clear();
        (self.end, self.instructions, self.inlined_instructions, self.entries_seen, self.copies) = (0, 0, 0, 0, 0);
        self.reach(code, 0, instruction_at(0).into(), 0, true)?;
        let mut index = 0;
        while let Some((&(start, stack), _)) = self.nodes.get_index(index) {
            let (end, stops) = code.end_of_run(start);
            self.count(start, end + 8 * u32::from(stops), limits)?;
            work.allows(self.steps(), start)?;
            self.nodes[index].code = start..end;
            let control = if stops { Control::of(code.instruction(end)?) } else { None };
            self.nodes[index].exit = match control {
                Some(control) => self.exit(index, control, stack, code, guest, limits)?,
                None => Exit::Always(Destination::Node(self.reach(
                    code,
                    start.max(end - 8),
                    instruction_at(end).into(),
                    stack,
                    false,
                )?)),
            };
            self.nodes[index].control = control;
            index += 1;
        }
        Ok(())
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
        self.inlined_instructions += count as usize;
        if self.inlined_instructions + self.cases.len() > limits.instructions as usize {
            return Err(Error::at(start, ErrorKind::Limit(Limit::Instructions, limits.instructions)));
        }
        Ok(())
    }

    /// The node to which the instruction at `from` leads. An edge that is one of several needs a label there.
    fn reach(&mut self, code: &Code, from: u32, target: i64, stack: Stack, needs_label: bool) -> Result<usize, Error> {
        let address = code.landing(target).ok_or_else(|| code.fault(from, target + 8 * i64::from(target % 32 == 0)))?;
        let entry = self.nodes.entry((address, stack));
        let index = entry.index();
        let node = entry.or_insert_with(|| Node {
            code: 0..0,
            control: None,
            exit: Exit::Always(Destination::End),
            cases: 0..0,
            reconverges_at: None,
            label: None,
            ways_in: 0,
            pushed: None,
        });
        node.ways_in += 1 + u32::from(needs_label);
        Ok(index)
    }

    fn top(&self, stack: Stack) -> Option<Entry> {
        self.entries.get_index(stack.checked_sub(1)? as usize).copied()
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
        let (top, address) = (self.top(below), self.nodes[node].code.end);
        let depth = top.map_or(1, |top| top.depth + 1);
        if depth > limits.stack_depth {
            return Err(Error::at(address, ErrorKind::Limit(Limit::StackDepth, limits.stack_depth)));
        }
        self.nodes[node].pushed = code.landing(target).map(|target| (target, below));
        let entry = Entry { below, depth, token, target, is_ahead: target > address.into() };
        let stack = self.entries.insert_full(entry).0 as Stack + 1;
        self.popped_by.resize(self.entries.len() + 1, 0);
        Ok(stack)
    }

    /// The stack with which a backward branch arrives: the longest part of this one that the target already has.
    fn cut(&mut self, stack: Stack, target: Option<u32>) -> Stack {
        let (mut kept, mut dropped) = (stack, 0);
        while target.is_some_and(|target| !self.nodes.contains_key(&(target, kept))) {
            let Some(entry) = self.top(kept) else { return stack };
            (kept, dropped) = (entry.below, dropped | 1 << entry.token as u8);
            // A look-up costs more than the entry.
            self.entries_seen += 4;
        }
        self.cuts.extend((kept != stack).then_some((kept, dropped)));
        kept
    }

    /// The target and the stack after a pop at `address`, or `None` if the stack has no such entry.
    fn pop(&mut self, mut stack: Stack, token: Token, address: u32) -> Option<(i64, Stack)> {
        loop {
            self.popped_by[stack as usize] |= 1 << token as u8;
            let entry = self.top(stack)?;
            if entry.token == token {
                // A PCNT that stands before its loop runs once, and serves every round.
                let stays = token == Token::Continue && entry.is_ahead && entry.target <= address.into();
                return Some((entry.target, if stays { stack } else { entry.below }));
            }
            stack = entry.below;
            self.entries_seen += 1;
        }
    }

    fn exit(
        &mut self,
        node: usize,
        control: Control,
        stack: Stack,
        code: &Code,
        guest: &dyn Guest,
        limits: &Limits,
    ) -> Result<Exit, Error> {
        let address = self.nodes[node].code.end;
        let (next, always) = (next_instruction(address).into(), control.always_acts());
        let resolve = |target, index| control.resolve(target, index, address, code.origin(), guest);
        if control.never_acts() {
            return Ok(Exit::Always(Destination::Node(self.reach(code, address, next, stack, false)?)));
        }
        let target = match control.action {
            Action::Branch(target) => {
                let target = resolve(target, 0)?;
                let may_cut = self.may_cut && target <= address.into();
                Some((target, if may_cut { self.cut(stack, code.landing(target)) } else { stack }))
            }
            Action::Call(target) => {
                Some((resolve(target, 0)?, self.push(node, stack, Token::Return, next, code, limits)?))
            }
            Action::Push(token, target) => {
                Some((next, self.push(node, stack, token, resolve(target, 0)?, code, limits)?))
            }
            Action::Pop(token) => match self.pop(stack, token, address) {
                None if !matches!(token, Token::Exit | Token::Return) => {
                    return Err(control.invalid(address, "the control stack has no entry for it"));
                }
                popped => popped,
            },
            Action::Indirect(_, target) => {
                let table = code.tables.binary_search_by_key(&address, |&(address, _)| address);
                let indices = table.map_or(&[][..], |table| &code.indices[code.tables[table].1.clone()]);
                if indices.is_empty() {
                    return Err(control
                        .unsupported(address, "its targets cannot be found, or the guest does not know its table"));
                }
                let first = self.cases.len();
                for &index in indices {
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
        Ok(Exit::Sometimes(
            destination,
            self.reach(code, address, next, stack, self.is_first_half || destination != Destination::End)?,
        ))
    }

    fn assign_labels(&mut self) {
        for index in 0..self.nodes.len() {
            let target = self.nodes[index].pushed.and_then(|key| self.nodes.get_index_of(&key));
            self.nodes[index].reconverges_at = target;
            target.into_iter().for_each(|target| self.nodes[target].ways_in += 1);
        }
        let labelled = self.nodes.values_mut().filter(|node| node.ways_in > 1);
        (0..).zip(labelled).for_each(|(label, node)| node.label = Some(label));
    }
}
