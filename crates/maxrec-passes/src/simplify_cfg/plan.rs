//! Decides what becomes of each construct, from what it holds.

use maxrec_ir::{Function, Inst, Op, Traits, Value};

use crate::rewrite::{branches_on_literal, trivial_phi};

/// What the walk makes of a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Keep,
    /// It runs once, from its start to its end.
    Unwrap,
    /// It is a loop that never runs again.
    Scope,
}

/// What is empty of a construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Emptiness {
    /// Nothing depends on the path through it.
    Whole,
    /// Both arms of an `if` that has phis.
    Arms,
    SecondArm,
}

/// Such a construct, with the positions of its first and last markers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Empty {
    pub(super) part: Emptiness,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// What is known of an open construct.
#[derive(Clone, Copy, Debug, Default)]
struct Construct {
    op: Op,
    number: usize,
    start: usize,
    /// The position of its `else`.
    second_arm: Option<usize>,
    is_left_early: bool,
    is_continued: bool,
    /// It has an effect, a loop or a phi, or it jumps to a construct around it.
    matters: bool,
    /// The depths of the constructs that a break and a continue would act on, and the least that one in it has.
    breakable: usize,
    innermost_loop: usize,
    outermost_jump: usize,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// In the order in which the constructs open.
    pub(super) actions: Vec<Action>,
    /// The open constructs, above one for the function.
    open: Vec<Construct>,
    /// In the order in which they close.
    pub(super) empty: Vec<Empty>,
    /// Edges or values go, so the body must be written anew.
    pub(super) needs_walk: bool,
}

pub(super) fn phis(f: &Function, after: usize) -> impl Iterator<Item = Value> {
    f.body()[after + 1..].iter().copied().take_while(|&value| f[value].op.is_phi())
}

impl Plan {
    pub(super) fn make(&mut self, f: &Function) {
        self.empty.clear();
        self.actions.clear();
        self.open.clear();
        self.open.push(Construct::default());
        self.needs_walk = false;
        f.for_each_with(Traits::EFFECT, |position, inst| match inst.traits.contains(Traits::FLOW) {
            true => self.flow(f, position, inst),
            false => self.top().matters = true,
        });
    }

    fn top(&mut self) -> &mut Construct {
        let depth = self.open.len() - 1;
        &mut self.open[depth]
    }

    fn flow(&mut self, f: &Function, position: usize, inst: &Inst) {
        let (op, depth) = (inst.op, self.open.len());
        let Construct { breakable, innermost_loop, outermost_jump, .. } = *self.top();
        self.needs_walk |= branches_on_literal(f, f.body()[position]);
        match op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                self.open.push(Construct {
                    op,
                    number: self.actions.len(),
                    start: position,
                    matters: op == Op::Loop,
                    breakable: if op == Op::If { breakable } else { depth },
                    innermost_loop: if op == Op::Loop { depth } else { innermost_loop },
                    outermost_jump: depth,
                    ..Construct::default()
                });
                self.actions.push(Action::Keep);
            }
            Op::Else => self.top().second_arm = Some(position),
            Op::Break | Op::BreakIf => {
                let ends_it = op == Op::Break && breakable == depth - 1;
                self.open[breakable].is_left_early |= !ends_it;
                self.top().outermost_jump = outermost_jump.min(breakable);
            }
            Op::Continue | Op::ContinueIf => {
                self.open[innermost_loop].is_continued = true;
                self.top().outermost_jump = outermost_jump.min(innermost_loop);
            }
            Op::Return | Op::Unreachable => self.top().matters = true,
            Op::End if depth > 1 => self.close(f, position),
            _ => {}
        }
    }

    fn close(&mut self, f: &Function, end: usize) {
        let closed = self.open.pop().unwrap_or_default();
        let Construct { op, start, second_arm, .. } = closed;
        let has_phis = phis(f, end).next().is_some();
        let falls = !f[f.body()[end - 1]].traits.contains(Traits::TERMINATOR);
        let (first_is_empty, last_is_empty) = (second_arm.unwrap_or(end) == start + 1, second_arm == Some(end - 1));
        let part = match op {
            _ if !closed.matters && !has_phis && closed.outermost_jump == self.open.len() => Some(Emptiness::Whole),
            Op::If if first_is_empty && (last_is_empty || second_arm.is_none()) => Some(Emptiness::Arms),
            _ => (op == Op::If && last_is_empty).then_some(Emptiness::SecondArm),
        };
        if let Some(part) = part {
            // What is empty within it goes with it.
            while part == Emptiness::Whole && self.empty.pop_if(|inner| inner.start > start).is_some() {}
            self.empty.push(Empty { part, start, end });
        }
        let action = match op {
            _ if part.is_some() => Action::Keep,
            Op::Loop if falls || closed.is_continued => Action::Keep,
            Op::Loop | Op::Scope if !closed.is_left_early => Action::Unwrap,
            Op::Loop => Action::Scope,
            _ => Action::Keep,
        };
        self.actions[closed.number] = action;
        self.needs_walk |=
            action != Action::Keep || phis(f, start).chain(phis(f, end)).any(|phi| trivial_phi(f, phi).is_some());
        let outer = self.top();
        outer.matters |= closed.matters || has_phis;
        outer.outermost_jump = outer.outermost_jump.min(closed.outermost_jump);
    }
}
