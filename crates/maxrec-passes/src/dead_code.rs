//! Dead-code removal: one backward walk marks what effects depend on, and a forward one drops the rest.

use maxrec_ir::{Function, Op, Traits, Value};

#[derive(Debug, Default)]
pub(crate) struct Memory {
    live: Vec<bool>,
    passed: Vec<Value>,
}

impl Memory {
    pub(crate) fn run(&mut self, function: &mut Function) {
        self.live.clear();
        self.live.resize(function.value_count(), false);
        let live = &mut self.live[..];
        let mut traits = Traits::empty();
        let body = function.body();
        for (position, &value) in body.iter().enumerate().rev() {
            let inst = &function[value];
            let own = inst.op.traits();
            if !own.contains(Traits::EFFECT) && !live[value.index()] {
                continue;
            }
            live[value.index()] = true;
            traits |= own;
            if !own.intersects(Traits::LIST | Traits::FLOW) {
                inst.args.iter().for_each(|operand| live[operand.index()] = true);
            } else if inst.op == Op::Loop {
                let phis = body[position + 1..].iter().take_while(|&&phi| is_phi(function, phi));
                self.passed.extend(phis.filter(|phi| live[phi.index()]));
                traits |= revive(function, live, &mut self.passed);
            } else if !is_phi(function, value) || !follows_loop_head(function, &body[..position]) {
                function.operands(value).iter().for_each(|operand| live[operand.index()] = true);
            }
        }
        function.body_mut().retain(|value| live[value.index()]);
        function.set_traits(traits);
    }
}

fn is_phi(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Phi | Op::PhiFlag)
}

fn follows_loop_head(function: &Function, before: &[Value]) -> bool {
    before.iter().rfind(|&&value| !is_phi(function, value)).is_some_and(|&value| function[value].op == Op::Loop)
}

/// Marks all that the `pending` instructions depend on. A loop's phis need this, as the walk has passed their operands.
fn revive(function: &Function, live: &mut [bool], pending: &mut Vec<Value>) -> Traits {
    let mut traits = Traits::empty();
    while let Some(value) = pending.pop() {
        traits |= function[value].op.traits();
        for &operand in function.operands(value) {
            if !std::mem::replace(&mut live[operand.index()], true) {
                pending.push(operand);
            }
        }
    }
    traits
}
