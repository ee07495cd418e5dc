//! Decides what becomes of each construct, from what it holds.

use maxrec_ir::{Function, Inst, Op, Traits, Value};

use crate::rewrite::trivial_phi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Keep,
    /// Nothing depends on the path through it, so all its control flow goes.
    Erase,
    /// It runs once, from its start to its end.
    Unwrap,
    /// It is a loop that never runs again.
    Scope,
    /// It is an `if` with nothing in its arms, so its phis become selects.
    Select,
    /// It is an `if` with nothing in its first arm.
    Invert,
    /// It is an `if` with nothing in its second arm.
    DropElse,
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
    has_work: bool,
}

fn phis(f: &Function, after: usize) -> impl Iterator<Item = Value> {
    f.body()[after + 1..].iter().copied().take_while(|&value| f[value].op.is_phi())
}

impl Plan {
    /// Returns whether anything can be simplified.
    pub(super) fn make(&mut self, f: &Function) -> bool {
        self.actions.clear();
        self.open.clear();
        self.open.push(Construct::default());
        self.has_work = false;
        f.for_each_with(Traits::EFFECT, |position, inst| match inst.traits.contains(Traits::FLOW) {
            true => self.flow(f, position, inst),
            false => self.top().matters = true,
        });
        self.has_work
    }

    fn top(&mut self) -> &mut Construct {
        let depth = self.open.len() - 1;
        &mut self.open[depth]
    }

    fn flow(&mut self, f: &Function, position: usize, inst: &Inst) {
        let (op, depth, top) = (inst.op, self.open.len(), *self.top());
        self.has_work |= match op {
            Op::Switch => f.as_literal(f.operands(f.body()[position])[0]).is_some(),
            _ => matches!(inst.args[0], Value::TRUE | Value::FALSE),
        };
        match op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                self.open.push(Construct {
                    op,
                    number: self.actions.len(),
                    start: position,
                    matters: op == Op::Loop,
                    breakable: if op == Op::If { top.breakable } else { depth },
                    innermost_loop: if op == Op::Loop { depth } else { top.innermost_loop },
                    outermost_jump: depth,
                    ..Construct::default()
                });
                self.actions.push(Action::Keep);
            }
            Op::Else => self.top().second_arm = Some(position),
            Op::Break | Op::BreakIf => {
                let ends_it = op == Op::Break && top.breakable == depth - 1;
                self.open[top.breakable].is_left_early |= !ends_it;
                self.top().outermost_jump = top.outermost_jump.min(top.breakable);
            }
            Op::Continue | Op::ContinueIf => {
                self.open[top.innermost_loop].is_continued = true;
                self.top().outermost_jump = top.outermost_jump.min(top.innermost_loop);
            }
            Op::Return | Op::Unreachable => self.top().matters = true,
            Op::End if depth > 1 => self.close(f, position, top),
            _ => {}
        }
    }

    fn close(&mut self, f: &Function, end: usize, closed: Construct) {
        self.open.pop();
        let Construct { op, start, second_arm, .. } = closed;
        let has_phis = phis(f, end).next().is_some();
        let falls = !f[f.body()[end - 1]].traits.contains(Traits::TERMINATOR);
        let (first_is_empty, last_is_empty) = (second_arm.unwrap_or(end) == start + 1, second_arm == Some(end - 1));
        let action = match op {
            _ if !closed.matters && !has_phis && closed.outermost_jump == self.open.len() => Action::Erase,
            Op::If if first_is_empty && (last_is_empty || second_arm.is_none()) => Action::Select,
            Op::If if first_is_empty => Action::Invert,
            Op::If if last_is_empty => Action::DropElse,
            Op::Loop if falls || closed.is_continued => Action::Keep,
            Op::Loop | Op::Scope if !closed.is_left_early => Action::Unwrap,
            Op::Loop => Action::Scope,
            _ => Action::Keep,
        };
        self.actions[closed.number] = action;
        self.has_work |=
            action != Action::Keep || phis(f, start).chain(phis(f, end)).any(|phi| trivial_phi(f, phi).is_some());
        let outer = self.top();
        outer.matters |= closed.matters || has_phis;
        outer.outermost_jump = outer.outermost_jump.min(closed.outermost_jump);
    }
}
