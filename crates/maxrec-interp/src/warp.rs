//! A warp: 32 threads with one program counter and one control stack.

use maxrec_cases::Shader;

use crate::doubts::Marked;
use crate::error::{ErrorKind, Step};
use crate::lane::{Lane, Thread};

pub(crate) const LANES: u32 = 32;
const MAX_STACK_ENTRIES: usize = 1 << 16;

/// The lanes of a mask, rising.
pub(crate) fn lanes(mask: u32) -> impl Iterator<Item = u32> {
    (0..LANES).filter(move |lane| mask >> lane & 1 != 0)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    /// The lanes that a branch sent another way, still to run.
    Diverged,
    Sync,
    Break,
    Continue,
    Return,
    LongJump,
    Exit,
}

/// Lanes that go on at `address` once all entries above are done.
#[derive(Clone, Copy)]
struct Entry {
    token: Token,
    address: u32,
    mask: u32,
    /// The address after the instruction that pushed it.
    origin: u32,
    /// It outlives being reached: a PCNT that stands before its loop serves every iteration.
    stays: bool,
}

pub(crate) struct Warp<'a> {
    shader: Shader<'a>,
    /// The number of the first thread in the workgroup.
    first: u32,
    pub(crate) threads: Vec<Thread>,
    /// The next instruction of the active lanes.
    pub(crate) address: u32,
    pub(crate) active: u32,
    stack: Vec<Entry>,
    /// The barrier that the warp waits at.
    pub(crate) waiting: Option<usize>,
    /// The count and the verdict of its last barrier with a reduction.
    pub(crate) reduction: Marked<(u32, bool)>,
}

impl<'a> Warp<'a> {
    pub(crate) fn new(shader: Shader<'a>, first: u32, count: u32) -> Self {
        let (threads, active) = (vec![Thread::default(); LANES as usize], u32::MAX >> (LANES - count));
        Self {
            shader,
            first,
            threads,
            address: 0,
            active,
            stack: Vec::new(),
            waiting: None,
            reduction: Marked::default(),
        }
    }

    pub(crate) fn lane(&mut self, lane: u32) -> Lane<'_> {
        Lane::new(&mut self.threads[lane as usize], self.shader, self.first + lane)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.active == 0
    }

    /// The lanes that have not exited.
    pub(crate) fn live(&self) -> u32 {
        self.stack.iter().fold(self.active, |mask, entry| mask | entry.mask)
    }

    pub(crate) fn push(&mut self, token: Token, address: u32, mask: u32) -> Step {
        if self.stack.len() == MAX_STACK_ENTRIES {
            return Err(ErrorKind::Invalid("the control stack overflows"));
        }
        self.stack.push(Entry { token, address, mask, origin: self.address, stays: false });
        Ok(())
    }

    /// Sends some active lanes to `target`. They run first, and nothing makes the others join them.
    pub(crate) fn branch(&mut self, mask: u32, target: u32) -> Step {
        if mask != self.active {
            self.push(Token::Diverged, self.address, self.active & !mask)?;
        }
        (self.active, self.address) = (mask, target);
        Ok(())
    }

    /// Makes lanes wait for the newest entry of a kind, out of every entry above it. Without one, they end.
    /// Tells whether there was one.
    pub(crate) fn pop(&mut self, token: Token, mask: u32) -> bool {
        self.active &= !mask;
        for entry in self.stack.iter_mut().rev() {
            if entry.token == token && entry.mask & mask == mask {
                entry.stays |= token == Token::Continue && (entry.origin..self.address).contains(&entry.address);
                return true;
            }
            entry.mask &= !mask;
        }
        false
    }

    /// When no lane is active, goes on with the newest entry that has some.
    pub(crate) fn resume(&mut self) {
        while self.active == 0
            && let Some(entry) = self.stack.pop()
        {
            (self.active, self.address) = (entry.mask, entry.address);
            self.stack.extend(Some(entry).filter(|entry| entry.stays && entry.mask != 0));
        }
    }
}
