//! Dead-code removal: one backward walk marks what effects depend on, and the rest is cut out.

use maxrec_ir::{Function, Inst, Op, Traits, Value};

use crate::changes::{Changes, leaves_arm_empty};

#[derive(Debug, Default)]
pub(crate) struct Memory {
    live: Vec<bool>,
    /// The positions of the instructions that were dead when the walk passed them, last first.
    passed_over: Vec<usize>,
    pending: Vec<Value>,
    has_loop: bool,
}

impl Memory {
    #[inline(never)]
    pub(crate) fn run(&mut self, function: &mut Function) -> Changes {
        self.live.clear();
        self.live.resize(function.value_count(), false);
        self.passed_over.clear();
        self.has_loop = false;
        let (mut traits, mut may_empty) = (self.mark(function), false);
        // Only the phis of a loop can have revived one.
        if self.has_loop {
            self.passed_over.retain(|&position| {
                let value = function.body()[position];
                traits |= if self.live[value.index()] { function[value].traits } else { Traits::empty() };
                !self.live[value.index()]
            });
        }
        function.set_traits(traits);
        let (insts, body) = function.parts_mut();
        let mut length = self.passed_over.last().copied().unwrap_or(body.len());
        while let Some(dead) = self.passed_over.pop() {
            let next_dead = self.passed_over.last().copied().unwrap_or(body.len());
            if next_dead > dead + 1 {
                let next = &insts[body[dead + 1].index()];
                if next.traits.contains(Traits::FLOW) && length > 0 {
                    may_empty |= leaves_arm_empty(insts[body[length - 1].index()].op, next.op);
                }
                body.copy_within(dead + 1..next_dead, length);
                length += next_dead - dead - 1;
            }
        }
        body.truncate(length);
        if may_empty { Changes::CONTROL_FLOW } else { Changes::empty() }
    }

    /// Returns the traits of the instructions that were live when the walk passed them.
    fn mark(&mut self, function: &Function) -> Traits {
        let (insts, body) = (function.insts(), function.body());
        let live = &mut self.live[..insts.len()];
        let (mut seen, mut before) = (Traits::empty(), body);
        // Where the last run of phis starts, and whether a loop does before it.
        let (mut first_phi, mut is_at_loop) = (usize::MAX, false);
        while let Some(value) = mark_plain(insts, live, &mut before, &mut self.passed_over, &mut seen) {
            let op = insts[value.index()].op;
            if op.is_phi() && before.len() < first_phi {
                first_phi = before.iter().rposition(|&value| !function[value].op.is_phi()).map_or(0, |last| last + 1);
                is_at_loop = before[..first_phi].last().is_some_and(|&last| function[last].op == Op::Loop);
            }
            if op == Op::Loop {
                self.has_loop = true;
                let phis = body[before.len() + 1..].iter().take_while(|&&phi| function[phi].op.is_phi());
                self.pending.extend(phis.filter(|phi| live[phi.index()]));
                revive(function, live, &mut self.pending);
            } else if !(op.is_phi() && is_at_loop) {
                function.operands(value).iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        seen
    }
}

/// Walks back over `before`, up to the first live instruction that has a list or that starts a loop.
#[inline(never)]
fn mark_plain(
    insts: &[Inst],
    live: &mut [bool],
    before: &mut &[Value],
    passed_over: &mut Vec<usize>,
    seen: &mut Traits,
) -> Option<Value> {
    let (live, mut values, mut traits) = (&mut live[..insts.len()], *before, *seen);
    let stop = loop {
        let [ref earlier @ .., value] = *values else { break None };
        values = earlier;
        let inst = &insts[value.index()];
        if !live[value.index()] && !inst.traits.contains(Traits::EFFECT) {
            passed_over.push(values.len());
            continue;
        }
        traits |= inst.traits;
        if inst.traits.intersects(Traits::LIST | Traits::FLOW)
            && (inst.traits.contains(Traits::LIST) || inst.op == Op::Loop)
        {
            break Some(value);
        }
        inst.args.iter().for_each(|operand| live[operand.index()] = true);
    };
    (*before, *seen) = (values, traits);
    stop
}

/// Marks all that the `pending` instructions depend on. A loop's phis need this, as the walk has passed their operands.
#[inline(never)]
fn revive(function: &Function, live: &mut [bool], pending: &mut Vec<Value>) {
    while let Some(value) = pending.pop() {
        for &operand in function.operands(value) {
            if !std::mem::replace(&mut live[operand.index()], true) {
                pending.push(operand);
            }
        }
    }
}
