//! Which variables each construct writes, and which are live before and after it.
//!
//! One backward walk takes nothing to be live on an edge back to a loop's head. What that leaves out at any point is
//! live at the head of a loop around it, so the rewrite adds those sets and needs no second walk.

use std::ops::{BitAnd, BitOr};

use maxrec_ir::{Function, Op, Traits, Variable};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct VariableSet([u64; Variable::COUNT / 64]);

impl VariableSet {
    fn set(&mut self, variable: u32, member: bool) {
        let (word, bit) = (&mut self.0[variable as usize / 64], 1 << (variable % 64));
        *word = if member { *word | bit } else { *word & !bit };
    }

    pub(super) fn for_each(self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

impl BitOr for VariableSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for VariableSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    pub(super) written: VariableSet,
    pub(super) live_in: VariableSet,
    pub(super) live_out: VariableSet,
}

#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    live_out: VariableSet,
    /// What is live at the start of the arms walked so far.
    live_in_arms: VariableSet,
    /// What the enclosing arm writes after this construct.
    written_after: VariableSet,
    live_at_break: VariableSet,
    has_arms: bool,
}

#[derive(Debug, Default)]
pub(super) struct Liveness {
    /// The instructions that matter, each with its variable. An `end` has the operation that it closes.
    events: Vec<(Op, u32)>,
    openers: Vec<Op>,
    frames: Vec<Frame>,
    /// The last construct to open comes first.
    summaries: Vec<Summary>,
}

impl Liveness {
    pub(super) fn next_construct(&mut self) -> Summary {
        self.summaries.pop().unwrap_or_default()
    }

    #[inline(never)]
    pub(super) fn compute(&mut self, function: &Function) {
        self.summaries.clear();
        if !function.traits().contains(Traits::ASSIGNS) {
            return;
        }
        self.collect_events(function);
        let (mut live, mut written) = (VariableSet::default(), VariableSet::default());
        let mut top = Frame::default();
        for &(op, detail) in self.events.iter().rev() {
            match op {
                Op::Get | Op::GetFlag => live.set(detail, true),
                Op::Set | Op::SetFlag => {
                    live.set(detail, false);
                    written.set(detail, true);
                }
                Op::End => {
                    self.frames.push(top);
                    let live_at_break = if detail == Op::If as u32 { top.live_at_break } else { live };
                    let written_after = std::mem::take(&mut written);
                    top = Frame { live_out: live, live_at_break, written_after, ..Frame::default() };
                    if detail == Op::Loop as u32 {
                        live = VariableSet::default();
                    }
                }
                Op::Else | Op::Case => {
                    top.live_in_arms = top.live_in_arms | std::mem::replace(&mut live, top.live_out);
                    top.has_arms = true;
                }
                Op::If | Op::Loop | Op::Scope | Op::Switch => {
                    live = live | if op == Op::If && !top.has_arms { top.live_out } else { top.live_in_arms };
                    self.summaries.push(Summary { written, live_in: live, live_out: top.live_out });
                    written = written | top.written_after;
                    top = self.frames.pop().unwrap_or_default();
                }
                Op::Break => live = top.live_at_break,
                Op::BreakIf => live = live | top.live_at_break,
                Op::Continue | Op::Return | Op::Unreachable => live = VariableSet::default(),
                _ => {}
            }
        }
    }

    fn collect_events(&mut self, function: &Function) {
        self.events.clear();
        let insts = function.body().iter().map(|&value| &function[value]);
        for inst in insts.filter(|inst| inst.traits.intersects(Traits::VARIABLE | Traits::FLOW)) {
            let mut detail = inst.imm;
            match inst.op {
                Op::If | Op::Loop | Op::Scope | Op::Switch => self.openers.push(inst.op),
                Op::End => detail = self.openers.pop().unwrap_or_default() as u32,
                _ => {}
            }
            self.events.push((inst.op, detail));
        }
    }
}
