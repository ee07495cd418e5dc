//! The SSA rewrite.
//!
//! One forward walk keeps the current value of each variable. Each edge into a merge or a loop head notes the values
//! of the variables that its construct writes and that are live there, and those that differ get a phi.

mod liveness;

use maxrec_interface::Error;
use maxrec_ir::{Build, Immediate, Inst, Op, Traits, Value, Variable, Work};

use self::liveness::{Liveness, Summary, VariableSet};
use crate::changes::{Changes, leaves_arm_empty};
use crate::conditions::Conditions;
use crate::fold::walk::{Visitor, fold_with};
use crate::rewrite::{Rewriter, trivial_phi};

/// The edges into one point, with a value on each for some variables.
#[derive(Debug, Default)]
struct Edges {
    variables: Vec<usize>,
    count: usize,
    /// Edge after edge.
    values: Vec<Value>,
}

impl Edges {
    fn reset(&mut self, variables: VariableSet) {
        self.variables.clear();
        variables.for_each(|variable| self.variables.push(variable));
        self.values.clear();
        self.count = 0;
    }

    fn add(&mut self, current: &[Value], work: &mut Work) {
        work.spend(self.variables.len() / 2);
        self.values.extend(self.variables.iter().map(|&variable| current[variable]));
        self.count += 1;
    }

    /// The values of the `column`th variable, one for each edge.
    fn column(&self, column: usize, operands: &mut Vec<Value>) {
        operands.clear();
        operands.extend((0..self.count).map(|edge| self.values[edge * self.variables.len() + column]));
    }
}

#[derive(Debug, Default)]
struct Frame {
    op: Op,
    /// An `if` that has had no `else` can be skipped.
    can_be_skipped: bool,
    /// The edge into the construct, and for a loop the edges back to its head.
    entries: Edges,
    exits: Edges,
    head_phis: Vec<Value>,
    /// What is live at the heads of this loop and those around it.
    live_around_loops: VariableSet,
    innermost_breakable: usize,
    innermost_loop: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    liveness: Liveness,
    conditions: Conditions,
    /// The open constructs, above a frame for the function. Frames past `depth` are kept for their memory.
    frames: Vec<Frame>,
    depth: usize,
    operands: Vec<Value>,
}

/// The current value of each variable, which takes the place of the instructions that get and set it.
struct Renaming<'a> {
    current: [Value; Variable::COUNT],
    memory: &'a mut Memory,
}

impl Visitor for Renaming<'_> {
    type Error = Error;
    const CONSUMES: Traits = Traits::VARIABLE.union(Traits::ASSIGNS);

    #[inline(always)]
    fn consume(&mut self, value: Value, inst: &Inst, replacements: &mut [Value]) {
        let Some(variable) = self.current.get_mut(inst.imm as usize) else { return };
        if inst.traits.contains(Traits::ASSIGNS) {
            *variable = replacements[inst.args[0].index()];
        } else {
            replacements[value.index()] = *variable;
        }
    }

    #[inline(always)]
    fn flow(&mut self, rw: &mut Rewriter, value: Value) -> Result<(), Error> {
        self.memory.flow(rw, &mut self.current, value)
    }
}

impl Memory {
    #[inline(never)]
    pub(crate) fn run(&mut self, mut rw: Rewriter) -> Result<Changes, Error> {
        self.liveness.compute(rw.f);
        self.conditions.reset();
        self.depth = 0;
        self.frames.resize_with(self.frames.len().max(1), Frame::default);
        let mut renaming = Renaming { current: [Value::ZERO; Variable::COUNT], memory: self };
        renaming.current[Variable::bool(0).index()..].fill(Value::FALSE);
        fold_with(&mut rw, &mut renaming).map(|()| rw.changes | Changes::DEAD_CODE)
    }

    #[inline(never)]
    fn flow(&mut self, rw: &mut Rewriter, current: &mut [Value], value: Value) -> Result<(), Error> {
        let op = rw.f[value].op;
        let falls = rw.f.body().last().is_none_or(|&last| !rw.f[last].traits.contains(Traits::TERMINATOR));
        if op == Op::End && rw.f.body().last().is_some_and(|&last| rw.f[last].op == Op::Else) {
            // The arm only set variables, and the edge that skips the `if` takes its place.
            rw.f.body_mut().pop();
        }
        if rw.f.body().last().is_some_and(|&last| leaves_arm_empty(rw.f[last].op, op)) {
            rw.changes |= Changes::CONTROL_FLOW;
        }
        rw.place(value);
        self.conditions.follow(&rw.f[value]);
        let frame = &mut self.frames[self.depth];
        match op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => self.open(rw, current, op),
            Op::Else | Op::Case => {
                if falls {
                    frame.exits.add(current, &mut rw.f.work);
                }
                frame.can_be_skipped = false;
                restore(&frame.entries, current);
            }
            Op::End => self.close(rw, current, falls),
            Op::Break | Op::BreakIf => {
                let target = frame.innermost_breakable;
                self.frames[target].exits.add(current, &mut rw.f.work);
            }
            Op::Continue | Op::ContinueIf => {
                let target = frame.innermost_loop;
                self.frames[target].entries.add(current, &mut rw.f.work);
            }
            _ => {}
        }
        rw.f.check_work()
    }

    fn open(&mut self, rw: &mut Rewriter, current: &mut [Value], op: Op) {
        let Summary { written, live_in, live_out } = self.liveness.next_construct();
        let Frame { live_around_loops, innermost_breakable, innermost_loop, .. } = self.frames[self.depth];
        self.depth += 1;
        if self.depth == self.frames.len() {
            self.frames.push(Frame::default());
        }
        let frame = &mut self.frames[self.depth];
        frame.op = op;
        frame.can_be_skipped = op == Op::If;
        frame.innermost_breakable = if op == Op::If { innermost_breakable } else { self.depth };
        frame.innermost_loop = if op == Op::Loop { self.depth } else { innermost_loop };
        frame.live_around_loops = if op == Op::Loop { live_around_loops | live_in } else { live_around_loops };
        frame.exits.reset(written & (live_out | live_around_loops));
        frame.entries.reset(written & (live_in | live_around_loops));
        frame.entries.add(current, &mut rw.f.work);
        frame.head_phis.clear();
        rw.f.work.spend(frame.exits.variables.len() / 4);
        if op == Op::Loop {
            for &variable in &frame.entries.variables {
                current[variable] = rw.build_list(phi_for(variable), &[], 0);
                frame.head_phis.push(current[variable]);
            }
        }
    }

    fn close(&mut self, rw: &mut Rewriter, current: &mut [Value], falls: bool) {
        let frame = &mut self.frames[self.depth];
        self.depth = self.depth.saturating_sub(1);
        if falls {
            if frame.op == Op::Loop { &mut frame.entries } else { &mut frame.exits }.add(current, &mut rw.f.work);
        }
        if frame.can_be_skipped {
            restore(&frame.entries, current);
            frame.exits.add(current, &mut rw.f.work);
        }
        let mut may_simplify = match frame.op {
            Op::Loop => frame.entries.count == 1,
            // It is left only at its end, or nothing follows its last break.
            Op::Scope => match *rw.f.body() {
                [.., last, _] if matches!(rw.f[last].op, Op::Break | Op::BreakIf) => true,
                _ => frame.exits.count == usize::from(falls),
            },
            _ => false,
        };
        for (column, &phi) in frame.head_phis.iter().enumerate() {
            frame.entries.column(column, &mut self.operands);
            self.conditions.resolve_selects(rw.f, &self.conditions.head, &mut self.operands);
            rw.f.set_list(phi, &self.operands);
            may_simplify |= trivial_phi(rw.f, phi).is_some();
        }
        for (column, &variable) in frame.exits.variables.iter().enumerate() {
            frame.exits.column(column, &mut self.operands);
            self.conditions.resolve_selects(rw.f, &self.conditions.merge, &mut self.operands);
            current[variable] = match self.operands[..] {
                [] => continue,
                [first, ref others @ ..] if others.iter().all(|&other| other == first) => first,
                _ => rw.build_list(phi_for(variable), &self.operands, 0),
            };
        }
        rw.changes.set(Changes::CONTROL_FLOW, may_simplify || rw.changes.contains(Changes::CONTROL_FLOW));
    }
}

fn restore(entries: &Edges, current: &mut [Value]) {
    entries.variables.iter().zip(&entries.values).for_each(|(&variable, &value)| current[variable] = value);
}

fn phi_for(variable: usize) -> Op {
    if Variable::decode(variable as u32).is_bool() { Op::PhiFlag } else { Op::Phi }
}
