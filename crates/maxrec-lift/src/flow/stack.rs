//! The control stacks with which a program's instructions are reached, each interned as a number.

use indexmap::IndexSet;
use maxrec_interface::{Error, ErrorKind, Limit, Limits};
use rustc_hash::FxBuildHasher;

use super::control::Token;
use super::liveness::Pops;

/// The entries of the control stack that are looked at in one step.
const ENTRIES_IN_A_STEP: u64 = 16;

/// A control stack: 0 if it is empty, else the number of its top entry, counted from 1.
pub(super) type Stack = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Entry {
    below: Stack,
    depth: u32,
    token: Token,
    target: i64,
    /// The target lies after the instruction that pushed it.
    is_ahead: bool,
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    entries: IndexSet<Entry, FxBuildHasher>,
    entries_seen: u64,
}

impl Stacks {
    pub(super) const EMPTY: Stack = 0;

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.entries_seen = 0;
    }

    /// The steps of work that searching the stacks has taken.
    pub(super) fn steps(&self) -> usize {
        (self.entries_seen / ENTRIES_IN_A_STEP).try_into().unwrap_or(usize::MAX)
    }

    fn top(&self, stack: Stack) -> Option<Entry> {
        self.entries.get_index(stack.checked_sub(1)? as usize).copied()
    }

    /// The stack after a push at `address`.
    pub(super) fn push(
        &mut self,
        below: Stack,
        token: Token,
        target: i64,
        address: u32,
        limits: &Limits,
    ) -> Result<Stack, Error> {
        let depth = self.top(below).map_or(1, |top| top.depth + 1);
        if depth > limits.stack_depth {
            return Err(Error::at(address, ErrorKind::Limit(Limit::StackDepth, limits.stack_depth)));
        }
        let entry = Entry { below, depth, token, target, is_ahead: target > address.into() };
        Ok(self.entries.insert_full(entry).0 as Stack + 1)
    }

    /// The target and the stack after a pop at `address`, or `None` if the stack has no such entry.
    pub(super) fn pop(&mut self, mut stack: Stack, token: Token, address: u32) -> Option<(i64, Stack)> {
        loop {
            let entry = self.top(stack)?;
            if entry.token == token {
                // A PCNT that stands before its loop runs once, and serves every iteration.
                let stays = token == Token::Continue && entry.is_ahead && entry.target <= address.into();
                return Some((entry.target, if stays { stack } else { entry.below }));
            }
            stack = entry.below;
            self.entries_seen += 1;
        }
    }

    /// A stack without the entries at its top that none of some pops takes.
    pub(super) fn without_dead(&mut self, mut stack: Stack, pops: Pops) -> Stack {
        while let Some(dead) = self.top(stack).filter(|entry| !pops.contains(entry.token)) {
            stack = dead.below;
            self.entries_seen += 1;
        }
        stack
    }
}
