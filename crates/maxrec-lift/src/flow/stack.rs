//! The control stacks with which a program's instructions are reached, each interned as a number.
//!
//! A plain branch back to a loop's head may leave entries on the stack, more with each round, for a later pop of
//! another kind to drop. Such a branch is taken to drop them itself. If some pop could then tell, the graph is built
//! again with the stack as it really is.

use indexmap::IndexSet;
use maxrec_interface::{Error, ErrorKind, Limit, Limits};
use rustc_hash::FxBuildHasher;

use super::control::Token;

/// The entries of the control stack that are looked at in one step.
const ENTRIES_IN_A_STEP: u64 = 16;
/// The entries that a look-up of a node costs as much as.
const ENTRIES_IN_A_LOOKUP: u64 = 4;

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
    /// For each stack, a bit for each kind of pop that takes its top entry off, or that finds it empty.
    popped_by: Vec<u8>,
    /// Each stack that a branch has cut back to, with a bit for each kind of entry that it dropped.
    cuts: Vec<(Stack, u8)>,
    entries_seen: u64,
}

impl Stacks {
    pub(super) const EMPTY: Stack = 0;

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.cuts.clear();
        self.popped_by.clear();
        self.popped_by.push(0);
        self.entries_seen = 0;
    }

    /// The steps of work that searching the stacks has taken.
    pub(super) fn steps(&self) -> usize {
        (self.entries_seen / ENTRIES_IN_A_STEP).try_into().unwrap_or(usize::MAX)
    }

    /// Whether a pop might have found an entry that a branch dropped. After an error, any cut may be the cause.
    pub(super) fn has_wrong_cut(&self, has_failed: bool) -> bool {
        self.cuts.iter().any(|&(stack, dropped)| has_failed || self.popped_by[stack as usize] & dropped != 0)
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
        let stack = self.entries.insert_full(entry).0 as Stack + 1;
        self.popped_by.resize(self.entries.len() + 1, 0);
        Ok(stack)
    }

    /// The target and the stack after a pop at `address`, or `None` if the stack has no such entry.
    pub(super) fn pop(&mut self, mut stack: Stack, token: Token, address: u32) -> Option<(i64, Stack)> {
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

    /// The stack with which a backward branch arrives: the longest part of this one that its target already has.
    pub(super) fn cut(&mut self, stack: Stack, target_has: impl Fn(Stack) -> bool) -> Stack {
        let (mut kept, mut dropped) = (stack, 0);
        while !target_has(kept) {
            let Some(entry) = self.top(kept) else { return stack };
            (kept, dropped) = (entry.below, dropped | 1 << entry.token as u8);
            self.entries_seen += ENTRIES_IN_A_LOOKUP;
        }
        self.cuts.extend((kept != stack).then_some((kept, dropped)));
        kept
    }
}
