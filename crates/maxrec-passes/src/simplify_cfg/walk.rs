//! Writes the body anew with only what control can reach.

use maxrec_ir::{Build, Function, Op, Traits, Value};

use super::plan::Action;
use crate::rewrite::{Rewriter, redirect, trivial_phi};

#[derive(Debug, Default)]
struct Frame {
    /// The construct as it was, and as it is written: `Op::None` if it is not.
    op: Op,
    written: Op,
    /// The arm being walked, and the only one that runs, if that is known.
    arm: u32,
    taken: Option<u32>,
    /// For each of the old edges into its merge and into a loop's head: whether control can still take it.
    exits: Vec<bool>,
    entries: Vec<bool>,
    head_phis: Vec<Value>,
    breakable: usize,
    innermost_loop: usize,
}

impl Frame {
    fn reaches_arm(&self) -> bool {
        self.entries[0] && self.taken.is_none_or(|taken| taken == self.arm)
    }
}

#[derive(Debug, Default)]
pub(super) struct Walk {
    /// The open constructs, above a frame for the function. The one after those is the last that closed.
    frames: Vec<Frame>,
    depth: usize,
    is_reached: bool,
    /// The phis that come now are those of a loop's head, and not of a merge.
    is_at_head: bool,
    operands: Vec<Value>,
}

/// The arm that a literal selects.
fn taken_arm(f: &Function, opener: Value) -> Option<u32> {
    match (f[opener].op, f.operands(opener)) {
        (Op::If, &[condition @ (Value::TRUE | Value::FALSE), ..]) => Some((condition == Value::FALSE).into()),
        (Op::Switch, [selector, cases @ ..]) => {
            let selector = f.as_literal(*selector)?;
            Some(
                cases
                    .as_chunks()
                    .0
                    .iter()
                    .find(|[literal, _]| f[*literal].imm == selector)
                    .map_or(0, |&[_, arm]| f[arm].imm),
            )
        }
        _ => None,
    }
}

impl Walk {
    pub(super) fn run(&mut self, rw: &mut Rewriter, actions: &[Action]) {
        let old_body = rw.begin(Traits::empty());
        rw.track_replacements();
        self.frames.resize_with(self.frames.len().max(1), Frame::default);
        (self.depth, self.is_reached) = (0, true);
        let (mut actions, mut falls) = (actions.iter().copied(), true);
        for &value in &old_body {
            let inst = rw.f[value];
            rw.f.address = inst.address;
            redirect(rw.f.operands_mut(value), &rw.memory.replacements);
            let is_changed = rw.f[value].args != inst.args;
            match inst.op {
                Op::If | Op::Loop | Op::Scope | Op::Switch => self.open(rw, value, actions.next()),
                Op::Else | Op::Case => self.next_arm(rw, value, falls),
                Op::End => self.close(rw, value, falls),
                Op::Break | Op::BreakIf | Op::Continue | Op::ContinueIf => self.jump(rw, value),
                _ if !self.is_reached => {}
                Op::Phi | Op::PhiFlag => self.phi(rw, value),
                Op::Return | Op::Unreachable => {
                    rw.place(value);
                    self.is_reached = false;
                }
                _ if is_changed => rw.place_folded(value),
                _ => rw.f.body_mut().push(value),
            }
            falls = !inst.traits.contains(Traits::TERMINATOR);
        }
        rw.finish(old_body);
    }

    fn open(&mut self, rw: &mut Rewriter, opener: Value, action: Option<Action>) {
        let (op, Frame { breakable, innermost_loop, .. }) = (rw.f[opener].op, &self.frames[self.depth]);
        let depth = self.depth + 1;
        let targets =
            (if op == Op::If { *breakable } else { depth }, if op == Op::Loop { depth } else { *innermost_loop });
        self.frames.resize_with(self.frames.len().max(depth + 1), Frame::default);
        let frame = &mut self.frames[depth];
        frame.op = op;
        (frame.arm, frame.taken, (frame.breakable, frame.innermost_loop)) = (0, taken_arm(rw.f, opener), targets);
        frame.exits.clear();
        frame.head_phis.clear();
        frame.entries.clear();
        frame.entries.push(self.is_reached);
        frame.written = match (op, frame.taken, action) {
            _ if !self.is_reached => Op::None,
            (Op::If, Some(_), _) | (.., Some(Action::Unwrap)) => Op::None,
            (_, Some(_), _) | (.., Some(Action::Scope)) => Op::Scope,
            _ => op,
        };
        match frame.written {
            Op::None => {}
            written if written == op => rw.place(opener),
            _ => _ = rw.scope(),
        }
        (self.depth, self.is_reached, self.is_at_head) = (depth, frame.reaches_arm(), true);
    }

    fn next_arm(&mut self, rw: &mut Rewriter, marker: Value, falls: bool) {
        let frame = &mut self.frames[self.depth];
        frame.exits.extend(falls.then_some(self.is_reached));
        frame.arm += 1;
        if frame.written == frame.op {
            rw.place(marker);
        }
        self.is_reached = frame.reaches_arm();
    }

    fn jump(&mut self, rw: &mut Rewriter, jump: Value) {
        let (inst, top) = (rw.f[jump], &self.frames[self.depth]);
        let is_break = matches!(inst.op, Op::Break | Op::BreakIf);
        let target = if is_break { top.breakable } else { top.innermost_loop };
        let (target, is_taken) = (&mut self.frames[target], self.is_reached && inst.args[0] != Value::FALSE);
        if is_break { &mut target.exits } else { &mut target.entries }.push(is_taken);
        if matches!(inst.args[0], Value::NONE | Value::TRUE) {
            rw.f.replace(jump, if is_break { Op::Break } else { Op::Continue }, [Value::NONE; 3], 0);
            self.is_reached = false;
        }
        if is_taken && target.written != Op::None {
            rw.place(jump);
        }
    }

    fn close(&mut self, rw: &mut Rewriter, end: Value, falls: bool) {
        let frame = &mut self.frames[self.depth];
        if frame.op == Op::Loop { &mut frame.entries } else { &mut frame.exits }
            .extend(falls.then_some(self.is_reached));
        if (frame.op, frame.arm) == (Op::If, 0) {
            frame.arm = 1;
            frame.exits.push(frame.reaches_arm());
        }
        for &phi in &frame.head_phis {
            keep_edges(rw.f, phi, &frame.entries, &mut self.operands);
        }
        (self.depth, self.is_reached, self.is_at_head) =
            (self.depth.saturating_sub(1), frame.exits.contains(&true), false);
        if frame.written != Op::None {
            rw.place(end);
            if !self.is_reached {
                rw.unreachable();
            }
        }
    }

    fn phi(&mut self, rw: &mut Rewriter, phi: Value) {
        let frame = &mut self.frames[self.depth + usize::from(!self.is_at_head)];
        if self.is_at_head && frame.written != Op::Loop {
            return rw.replace(phi, rw.f.operands(phi)[0]);
        }
        if !self.is_at_head {
            keep_edges(rw.f, phi, &frame.exits, &mut self.operands);
        }
        if let Some(only) = trivial_phi(rw.f, phi) {
            return rw.replace(phi, only);
        }
        frame.head_phis.extend(self.is_at_head.then_some(phi));
        rw.place(phi);
    }
}

/// Leaves a phi the operands of the edges that control can still take.
fn keep_edges(f: &mut Function, phi: Value, edges: &[bool], operands: &mut Vec<Value>) {
    if edges.contains(&false) {
        operands.clear();
        operands
            .extend(f.operands(phi).iter().zip(edges).filter(|&(_, &is_taken)| is_taken).map(|(&operand, _)| operand));
        f.set_list(phi, operands);
    }
}
