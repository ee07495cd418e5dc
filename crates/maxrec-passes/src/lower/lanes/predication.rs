//! Turns control flow into predication, so that a whole workgroup runs in lockstep.
//!
//! Subgroups can meet only at a barrier, which all invocations must reach. So no invocation branches any more: each
//! has a bool that says whether it is active, every arm runs under that, effects are guarded by it, and phis become
//! selects. Reads need no guard, as only those of device addresses can page-fault. A loop in which lanes meet runs until no
//! invocation is active in it, and those that have left carry their results round with them.

use maxrec_interface::{Error, ErrorKind};
use maxrec_ir::{Build, Function, Inst, Op, Space, Traits, Type, Value};

use super::exchange::Exchange;
use crate::choice::word_count;

#[derive(Default)]
struct Frame {
    op: Op,
    /// For each arm that is still to come, last first: the lanes that take it.
    arms: Vec<Value>,
    /// For each edge into the merge, and back to a loop's head: the lanes that take it.
    exits: Vec<Value>,
    continues: Vec<Value>,
    /// For a loop: its place in the old body and in the new one, its phis, and the lanes that enter and that run it.
    old_start: usize,
    new_start: usize,
    phis: Vec<Value>,
    entering: Value,
    running: Value,
    /// Lanes meet within it.
    is_collective: bool,
}

struct Lockstep<'a> {
    f: &'a mut Function,
    old_body: &'a [Value],
    exchange: Exchange,
    /// What stands for each old value here, and the position of its last use.
    current: Vec<Value>,
    last_uses: Vec<usize>,
    frames: Vec<Frame>,
    /// Whether this invocation is active. After a terminator, `None`.
    active: Option<Value>,
    /// The edges into the merge just passed, or `None` at a loop's head.
    merged: Option<Vec<Value>>,
}

/// `is_collective` says which instructions all invocations must reach together.
pub(super) fn predicate(
    f: &mut Function,
    exchange: Exchange,
    is_collective: impl Fn(&Function, &Inst) -> bool,
) -> Result<(), Error> {
    let mut old_body = Vec::new();
    f.take_body(&mut old_body, Traits::empty());
    let mut lockstep = Lockstep {
        current: (0..f.value_count()).map(Value::from_index).collect(),
        last_uses: last_uses(f, &old_body),
        f,
        old_body: &old_body,
        exchange,
        frames: vec![Frame::default()],
        active: Some(Value::TRUE),
        merged: None,
    };
    for (position, &value) in old_body.iter().enumerate() {
        let inst = lockstep.f[value];
        lockstep.f.address = inst.address;
        if inst.op == Op::Barrier || is_collective(lockstep.f, &inst) {
            lockstep.top().is_collective = true;
        }
        lockstep.instruction(position, value)?;
        lockstep.f.check_work()?;
    }
    lockstep.f.ret();
    Ok(())
}

/// A loop's phis use their operands at its end.
fn last_uses(f: &Function, body: &[Value]) -> Vec<usize> {
    let (mut last_uses, mut openers) = (vec![0; f.value_count()], Vec::new());
    for (position, &value) in body.iter().enumerate() {
        let mut users = &body[position..=position];
        match f[value].op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => openers.push(position),
            Op::End => {
                let inside = openers.pop().map_or(&[][..], |opener| &body[opener + 1..]);
                users = &inside[..inside.iter().take_while(|&&phi| f[phi].op.is_phi()).count()];
            }
            _ => {}
        }
        users.iter().flat_map(|&user| f.operands(user)).for_each(|operand| last_uses[operand.index()] = position);
    }
    last_uses
}

impl Lockstep<'_> {
    fn top(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    /// The active lanes in which a condition holds, and those in which it does not.
    fn split(&mut self, condition: Value) -> (Value, Value) {
        let (active, fails) = (self.active.unwrap_or(Value::FALSE), self.f.logical_not(condition));
        (self.f.logical_and(active, condition), self.f.logical_and(active, fails))
    }

    fn any(&mut self, lanes: &[Value]) -> Value {
        lanes.iter().copied().reduce(|any, more| self.f.logical_or(any, more)).unwrap_or(Value::FALSE)
    }

    /// Of a phi's operands from `first` on, the one whose edge this lane took.
    fn chosen(&mut self, phi: Value, first: usize, edges: &[Value]) -> Option<Value> {
        let select = if self.f[phi].op == Op::Phi { Op::Select } else { Op::SelectFlag };
        let operands: Vec<_> =
            self.f.operands(phi).iter().skip(first).map(|operand| self.current[operand.index()]).collect();
        let (&last, others) = operands.split_last()?;
        Some(
            others
                .iter()
                .zip(edges)
                .fold(last, |otherwise, (&operand, &edge)| self.f.build(select, [edge, operand, otherwise], 0)),
        )
    }

    fn instruction(&mut self, position: usize, value: Value) -> Result<(), Error> {
        let op = self.f[value].op;
        if op.is_phi() {
            if let Some(edges) = self.merged.take() {
                self.current[value.index()] = self.chosen(value, 0, &edges).unwrap_or(Value::ZERO);
                self.merged = Some(edges);
            } else {
                self.top().phis.push(value);
                self.f.body_mut().push(value);
            }
            return Ok(());
        }
        self.f.operands_mut(value).iter_mut().for_each(|operand| *operand = self.current[operand.index()]);
        let operand = self.f[value].args[0];
        match op {
            Op::If | Op::Scope | Op::Switch => self.open(value),
            Op::Loop => {
                self.f.loop_();
                let (entering, new_start) = (self.active.unwrap_or(Value::FALSE), self.f.body().len());
                let running = self.f.phi_bool(&[]);
                self.frames.push(Frame { op, old_start: position, new_start, entering, running, ..Frame::default() });
                (self.active, self.merged) = (Some(running), None);
            }
            Op::Else | Op::Case => {
                self.jump(self.frames.len() - 1, false, Value::NONE);
                self.active = self.top().arms.pop();
            }
            Op::End => self.close(position)?,
            Op::Break | Op::BreakIf | Op::Continue | Op::ContinueIf => {
                let is_continue = matches!(op, Op::Continue | Op::ContinueIf);
                let target = self
                    .frames
                    .iter()
                    .rposition(|frame| if is_continue { frame.op == Op::Loop } else { frame.op != Op::If });
                self.f.work.spend((self.frames.len() - target.unwrap_or(0)) / 32);
                self.jump(target.unwrap_or(0), is_continue, operand);
            }
            Op::Return | Op::Unreachable => self.active = None,
            Op::Ballot => {
                let (holds, _) = self.split(operand);
                self.f.operands_mut(value)[0] = holds;
                self.f.body_mut().push(value);
            }
            Op::Load | Op::LoadWords if self.f[operand].immediate::<Space>() == Space::Device => self.guarded(value),
            _ if op.traits().contains(Traits::EFFECT) && op != Op::Barrier => self.guarded(value),
            _ => self.f.body_mut().push(value),
        }
        Ok(())
    }

    fn open(&mut self, opener: Value) {
        let Inst { op, args: [condition, ..], imm, .. } = self.f[opener];
        let active = self.active.unwrap_or(Value::FALSE);
        let mut arms = match op {
            Op::If => <[Value; 2]>::from(self.split(condition)).to_vec(),
            Op::Scope => vec![active],
            _ => {
                let operands = self.f.operands(opener).to_vec();
                let mut arms = vec![Value::FALSE; imm as usize + 1];
                for &[literal, arm] in operands[1..].as_chunks().0 {
                    let (matches, arm) = (self.f.ieq(operands[0], literal), self.f[arm].imm as usize);
                    arms[arm] = self.f.logical_or(arms[arm], matches);
                }
                let is_listed = self.any(&arms[1..]);
                arms[0] = self.f.logical_not(is_listed);
                arms.into_iter().map(|arm| self.f.logical_and(active, arm)).collect()
            }
        };
        arms.reverse();
        self.active = arms.pop();
        self.frames.push(Frame { op, arms, ..Frame::default() });
    }

    /// Notes an edge out of a construct or back to its head, taken always or on a condition.
    fn jump(&mut self, depth: usize, is_continue: bool, condition: Value) {
        let Some(active) = self.active else { return };
        let (taking, staying) = condition.present().map(|condition| self.split(condition)).unzip();
        let frame = &mut self.frames[depth];
        if is_continue { &mut frame.continues } else { &mut frame.exits }.push(taking.unwrap_or(active));
        self.active = staying;
    }

    fn guarded(&mut self, effect: Value) {
        let active = self.active.unwrap_or(Value::FALSE);
        if active == Value::TRUE {
            return self.f.body_mut().push(effect);
        }
        self.f.if_(active);
        self.f.body_mut().push(effect);
        let words = match word_count(&self.f[effect]) {
            1 => vec![effect],
            count => (0..count).map(|component| self.f.extract(effect, component)).collect(),
        };
        self.f.end();
        let merged: Vec<_> = words.into_iter().map(|word| self.f.phi(&[word, Value::ZERO])).collect();
        if !merged.is_empty() {
            self.current[effect.index()] = self.f.words(&merged);
        }
    }

    fn close(&mut self, position: usize) -> Result<(), Error> {
        let is_loop = self.top().op == Op::Loop;
        self.jump(self.frames.len() - 1, is_loop, Value::NONE);
        let mut frame = self.frames.pop().unwrap_or_default();
        self.top().is_collective |= frame.is_collective;
        // An `if` with no `else` is skipped by the other lanes.
        frame.exits.append(&mut frame.arms);
        if is_loop {
            self.close_loop(&mut frame, position)?;
        }
        self.active = Some(self.any(&frame.exits));
        self.merged = Some(frame.exits);
        Ok(())
    }

    fn close_loop(&mut self, frame: &mut Frame, position: usize) -> Result<(), Error> {
        let goes_on = self.any(&frame.continues);
        self.f.set_list(frame.running, &[frame.entering, goes_on]);
        for &phi in &frame.phis {
            let first = self.f.operands(phi).first().map_or(Value::ZERO, |first| self.current[first.index()]);
            let next = self.chosen(phi, 1, &frame.continues).unwrap_or(phi);
            self.f.set_list(phi, &[first, next]);
        }
        let is_done = if frame.is_collective {
            let mut phis = Vec::new();
            self.f.work.spend((position - frame.old_start) / 16);
            for exit in &mut frame.exits {
                *exit = self.carried(*exit, frame.running, &mut phis)?;
            }
            for &value in &self.old_body[frame.old_start..position] {
                if self.last_uses[value.index()] > position {
                    self.current[value.index()] =
                        self.carried(self.current[value.index()], frame.running, &mut phis)?;
                    self.f.check_work()?;
                }
            }
            self.f.body_mut().splice(frame.new_start..frame.new_start, phis);
            self.exchange.none(self.f, goes_on)
        } else {
            self.f.logical_not(goes_on)
        };
        self.f.break_if(is_done);
        self.f.end();
        Ok(())
    }

    /// A value as it was in the last iteration that this lane ran. The phis that carry it are left for the loop's head.
    fn carried(&mut self, value: Value, running: Value, phis: &mut Vec<Value>) -> Result<Value, Error> {
        let (phi, select, initial) = match self.f[value].op.result() {
            Type::Bool => (Op::PhiFlag, Op::SelectFlag, Value::FALSE),
            Type::F64 => {
                let halves = self.f.unpack_double(value);
                let [low, high] = [0, 1].map(|half| self.f.extract(halves, half));
                let (low, high) = (self.carried(low, running, phis)?, self.carried(high, running, phis)?);
                return Ok(self.f.pack_double(low, high));
            }
            ty if Type::Word.accepts(ty) => (Op::Phi, Op::Select, Value::ZERO),
            _ => {
                let reason = "only words, bools and doubles can outlive a loop in which lanes meet";
                return Err(Error::at(self.f[value].address, ErrorKind::Unsupported { instruction: "loop", reason }));
            }
        };
        let before = self.f.build_list(phi, &[], 0);
        phis.extend(self.f.body_mut().pop());
        let after = self.f.build(select, [running, value, before], 0);
        self.f.set_list(before, &[initial, after]);
        Ok(after)
    }
}
