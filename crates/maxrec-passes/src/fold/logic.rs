//! Identities of truths and selects.

use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Value};

use crate::Folding;
use crate::rewrite::Rewriter;

impl Rewriter<'_> {
    #[inline(never)]
    pub(super) fn simplify_logic(&mut self, inst: Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        let (a, b) = if self.f[a].op == Op::Truth && inst.op != Op::Negate { (b, a) } else { (a, b) };
        Some(match (inst.op, a, b) {
            (Op::Negate, Value::TRUE | Value::FALSE, _) => Value::from_bool(a == Value::FALSE),
            (Op::Both, _, Value::TRUE) | (Op::Either | Op::Differ, _, Value::FALSE) => a,
            (Op::Both, _, Value::FALSE) | (Op::Either, _, Value::TRUE) => b,
            (Op::Differ, _, Value::TRUE) => self.logical_not(a),
            _ if self.folding != Folding::All => return None,
            (Op::Negate, ..) => self.opposite(a)?,
            (Op::Both | Op::Either, ..) if a == b => a,
            (Op::Differ, ..) if a == b => Value::FALSE,
            _ => return None,
        })
    }

    /// The opposite of a truth, if one instruction gives it.
    fn opposite(&mut self, truth: Value) -> Option<Value> {
        let Inst { op, args: [a, b, _], imm, .. } = self.f[truth];
        Some(match op {
            Op::Negate => a,
            Op::IEq => self.ine(a, b),
            Op::INe => self.ieq(a, b),
            Op::ULt => self.ule(b, a),
            Op::ULe => self.ult(b, a),
            Op::SLt => self.sle(b, a),
            Op::SLe => self.slt(b, a),
            Op::FCompare | Op::DCompare => {
                let mode = FloatMode::decode(imm);
                self.build(op, [a, b, Value::NONE], mode.with_relations(!mode.relations()).encode())
            }
            _ => return None,
        })
    }

    #[inline(never)]
    pub(super) fn simplify_select(&mut self, inst: Inst) -> Option<Value> {
        let [condition, a, b] = inst.args;
        let rebuilt = |this: &mut Self, args| Some(this.build(inst.op, args, 0));
        let (chooser, first, second) = (self.f[condition], self.f[a], self.f[b]);
        match (condition, a, b) {
            (Value::TRUE, ..) => Some(a),
            (Value::FALSE, ..) => Some(b),
            _ if self.folding != Folding::All => None,
            _ if a == b => Some(a),
            (_, Value::TRUE, _) => Some(self.logical_or(condition, b)),
            (_, _, Value::FALSE) => Some(self.logical_and(condition, a)),
            (_, Value::FALSE, Value::TRUE) => Some(self.logical_not(condition)),
            _ if chooser.op == Op::Negate => rebuilt(self, [chooser.args[0], b, a]),
            _ if first.op == inst.op && first.args[0] == condition => rebuilt(self, [condition, first.args[1], b]),
            _ if second.op == inst.op && second.args[0] == condition => rebuilt(self, [condition, a, second.args[2]]),
            // The AND of two masks.
            _ if first.op == Op::Select && first.args[2] == b && self.f[first.args[1]].op == Op::Literal => {
                let both = self.logical_and(condition, first.args[0]);
                rebuilt(self, [both, first.args[1], b])
            }
            _ => None,
        }
    }
}
