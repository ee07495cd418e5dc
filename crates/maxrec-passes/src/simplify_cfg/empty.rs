//! Takes the markers of empty constructs and arms out of the body. No value is replaced, so this needs no walk.

use maxrec_ir::{Function, Op, Traits, Value};

use super::plan::{Emptiness, Empty, phis};

/// Returns whether a condition may have lost its use.
pub(super) fn remove(f: &mut Function, empty: &[Empty]) -> bool {
    for &Empty { part, start, end } in empty {
        let opener = f.body()[start];
        let (condition, phis) = (f[opener].args[0], end + 1..end + 1 + phis(f, end).count());
        match part {
            Emptiness::SecondArm => f.body_mut()[end - 1] = Value::NONE,
            Emptiness::Arms | Emptiness::Whole => {
                for position in start..=end {
                    if f[f.body()[position]].traits.contains(Traits::FLOW) {
                        f.body_mut()[position] = Value::NONE;
                    }
                }
                phis.for_each(|phi| make_select(f, f.body()[phi], condition));
            }
        }
    }
    let first = empty.iter().map(|it| it.start).min().unwrap_or_default();
    f.body_mut().extract_if(first.., |value| *value == Value::NONE).for_each(drop);
    empty.iter().any(|it| it.part == Emptiness::Whole)
}

fn make_select(f: &mut Function, phi: Value, condition: Value) {
    let &[first, second] = f.operands(phi) else { return };
    let select = if f[phi].op == Op::Phi { Op::Select } else { Op::SelectFlag };
    f.replace(phi, select, [condition, first, second], 0);
}
