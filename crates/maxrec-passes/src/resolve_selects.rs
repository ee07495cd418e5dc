//! Gives a phi the arm of a select that the conditions of its edge choose.
//!
//! A guarded instruction before a branch on the same guard leaves a select of its result and of whatever the register
//! held. That would keep dead values alive, and hide a loop's counter and its bound from the driver.

use maxrec_ir::{Function, Op, Traits};

use crate::changes::Changes;
use crate::conditions::Conditions;

/// The selects that are looked through for one operand.
const MOST_SELECTS: usize = 4;

#[inline(never)]
pub(crate) fn run(conditions: &mut Conditions, f: &mut Function) -> Changes {
    let (mut changes, mut has_select) = (Changes::empty(), false);
    if f.traits().contains(Traits::LIST) {
        f.for_each_with(Traits::LIST, |position, inst| {
            has_select |= inst.op == Op::Phi && f.operands(f.body()[position]).iter().any(|&it| f[it].op == Op::Select)
        });
    }
    if !has_select {
        return changes;
    }
    conditions.compute(f, f.body(), |_, _| {});
    for join in &conditions.joins {
        let mut position = join.position + 1;
        while let Some(&phi) = f.body().get(position).filter(|&&phi| f[phi].op.is_phi()) {
            for (edge, path) in (0..f.operands(phi).len()).rev().zip(conditions.incoming(join)) {
                for _ in 0..MOST_SELECTS {
                    let select = Some(f[f.operands(phi)[edge]]).filter(|inst| inst.op == Op::Select);
                    let Some([condition, a, b]) = select.map(|select| select.args) else { break };
                    let Some(holds) = conditions.decide(f, path, condition) else { break };
                    f.operands_mut(phi)[edge] = if holds { a } else { b };
                    changes = Changes::DEAD_CODE;
                }
            }
            position += 1;
        }
    }
    changes
}
