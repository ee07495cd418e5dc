//! Dead-code removal: one backward walk marks what effects depend on, and the rest is cut out.

use maxrec_ir::{Function, Op, Traits, Value};

#[derive(Debug, Default)]
pub(crate) struct Memory {
    live: Vec<bool>,
    /// The positions of the instructions that were dead when the walk passed them, last first.
    passed_over: Vec<usize>,
    pending: Vec<Value>,
}

impl Memory {
    pub(crate) fn run(&mut self, function: &mut Function) {
        self.live.clear();
        self.live.resize(function.value_count(), false);
        self.passed_over.clear();
        let mut traits = self.mark(function);
        self.passed_over.retain(|&position| {
            let value = function.body()[position];
            traits |= if self.live[value.index()] { function[value].traits } else { Traits::empty() };
            !self.live[value.index()]
        });
        function.set_traits(traits);
        let body = function.body_mut();
        let mut length = self.passed_over.last().copied().unwrap_or(body.len());
        while let Some(dead) = self.passed_over.pop() {
            let next_dead = self.passed_over.last().copied().unwrap_or(body.len());
            if next_dead > dead + 1 {
                body.copy_within(dead + 1..next_dead, length);
                length += next_dead - dead - 1;
            }
        }
        body.truncate(length);
    }

    /// Returns the traits of the instructions that were live when the walk passed them.
    fn mark(&mut self, function: &Function) -> Traits {
        let (insts, body) = (function.insts(), function.body());
        let live = &mut self.live[..insts.len()];
        let mut traits = Traits::empty();
        for (position, &value) in body.iter().enumerate().rev() {
            let inst = &insts[value.index()];
            if !live[value.index()] && !inst.traits.contains(Traits::EFFECT) {
                self.passed_over.push(position);
                continue;
            }
            traits |= inst.traits;
            if !inst.traits.intersects(Traits::LIST | Traits::FLOW) {
                inst.args.iter().for_each(|operand| live[operand.index()] = true);
            } else if inst.op == Op::Loop {
                let phis = body[position + 1..].iter().take_while(|&&phi| function[phi].op.is_phi());
                self.pending.extend(phis.filter(|phi| live[phi.index()]));
                revive(function, live, &mut self.pending);
            } else if !function[value].op.is_phi() || !follows_loop_head(function, &body[..position]) {
                function.operands(value).iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        traits
    }
}

fn follows_loop_head(function: &Function, before: &[Value]) -> bool {
    before.iter().rfind(|&&value| !function[value].op.is_phi()).is_some_and(|&value| function[value].op == Op::Loop)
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
