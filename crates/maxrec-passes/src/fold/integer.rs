//! Identities of integer operations, and of the sign operations on floats.

use maxrec_ir::{Build, Field, Immediate, Inst, Op, Traits, Type, Value};

use super::constant::evaluate;
use crate::Folding;
use crate::rewrite::Rewriter;

impl Rewriter<'_> {
    #[inline(never)]
    pub(super) fn simplify_unary(&mut self, inst: Inst) -> Option<Value> {
        let a = inst.args[0];
        let maker = self.f[a];
        match (inst.op, maker.op) {
            (_, Op::Literal) => self.evaluated(inst.op, maker.imm, 0, inst.imm),
            // A texture's offsets must be seen to be literals, even where they share a word with its layer.
            (Op::UField | Op::SField, Op::Insert) => self.field_of_insert(inst, maker),
            _ if self.folding != Folding::All => None,
            (_, Op::Select) => self.within_arms(inst, a, 0),
            (Op::Not, Op::Not) | (Op::FNeg, Op::FNeg) => Some(maker.args[0]),
            (Op::FAbs, Op::FNeg | Op::FAbs) => Some(self.fabs(maker.args[0])),
            (Op::UField | Op::SField, _) => {
                let field: Field = inst.immediate();
                let shift = if inst.op == Op::UField { Op::UShr } else { Op::SShr };
                match (field.low(), field.count()) {
                    (low, count) if low + count == 32 => {
                        let low = self.literal(low);
                        Some(self.build(shift, [a, low, Value::NONE], 0))
                    }
                    (0, _) if inst.op == Op::UField => Some(self.and(a, field.mask())),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// A field that lies wholly within or wholly outside an inserted one comes from just one operand.
    fn field_of_insert(&mut self, inst: Inst, insert: Inst) -> Option<Value> {
        let (wanted, inserted) = (inst.immediate::<Field>(), insert.immediate::<Field>());
        let (source, field) = match wanted.mask() & inserted.mask() {
            0 => (insert.args[0], wanted),
            both if both == wanted.mask() => {
                (insert.args[1], Field::new(wanted.low() - inserted.low(), wanted.count()))
            }
            _ => return None,
        };
        Some(self.build(inst.op, [source, Value::NONE, Value::NONE], field.encode()))
    }

    #[inline(never)]
    pub(super) fn simplify_binary(&mut self, inst: Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        match (self.f.as_literal(a), self.f.as_literal(b)) {
            (Some(a), Some(b)) => self.evaluated(inst.op, a, b, inst.imm),
            _ if self.folding != Folding::All => None,
            (None, Some(literal)) => self.with_literal(inst, a, literal),
            (Some(_), None) if inst.op.traits().contains(Traits::COMMUTES) => {
                Some(self.build(inst.op, [b, a, Value::NONE], 0))
            }
            (Some(0), None) if matches!(inst.op, Op::Shl | Op::UShr | Op::SShr) => Some(a),
            (Some(_), None) => None,
            (None, None) => self.without_literal(inst.op, a, b),
        }
    }

    fn with_literal(&mut self, inst: Inst, a: Value, literal: u32) -> Option<Value> {
        use Op::*;
        let (op, b, maker) = (inst.op, inst.args[1], self.f[a]);
        let inner = || self.f.as_literal(maker.args[1]);
        Some(match (op, literal) {
            (IAdd | ISub | Or | Xor | Shl | UShr | SShr | UMax, 0) | (IMul | UDiv, 1) | (UMin, u32::MAX) => a,
            (IMul | UMulHigh | SMulHigh | And | UMin, 0) | (Or, u32::MAX) => b,
            (ULt, 0) => Value::FALSE,
            (Xor, u32::MAX) => self.not(a),
            (ISub, _) => self.iadd(a, literal.wrapping_neg()),
            (UDiv, _) if literal.is_power_of_two() => self.ushr(a, literal.trailing_zeros()),
            (IAdd | IMul | And | Or | Xor, _) if maker.op == op && inner().is_some() => {
                let joined = evaluate(op, inner()?, literal, 0)?;
                let joined = self.literal(joined);
                self.build(op, [maker.args[0], joined, Value::NONE], 0)
            }
            (Shl | UShr, ..32) if maker.op == op && inner().is_some_and(|shift| shift < 32 - literal) => {
                let joined = inner()? + literal;
                let joined = self.literal(joined);
                self.build(op, [maker.args[0], joined, Value::NONE], 0)
            }
            _ if maker.op == Select && self.literal_arms(a).is_some() => self.within_arms(inst, a, literal)?,
            (And, _) => match self.possible_bits(a) {
                possible if possible & !literal == 0 => a,
                possible if possible & literal == 0 => Value::ZERO,
                _ => return Option::None,
            },
            (UMin, _) if self.possible_bits(a) <= literal => a,
            (ULt, _) if self.possible_bits(a) < literal => Value::TRUE,
            _ => return Option::None,
        })
    }

    fn without_literal(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        let (first, second) = (self.f[a], self.f[b]);
        Some(match (op, first.op, second.op) {
            (And | Or | UMin | UMax | SMin | SMax, ..) if a == b => a,
            (ISub | Xor, ..) if a == b => Value::ZERO,
            (IEq | ULe | SLe | INe | ULt | SLt, ..) if a == b => Value::from_bool(matches!(op, IEq | ULe | SLe)),
            (IAdd, _, ISub) if second.args[0] == Value::ZERO => self.isub(a, second.args[1]),
            (IAdd, ISub, _) if first.args[0] == Value::ZERO => self.isub(b, first.args[1]),
            (ISub, IAdd, _) if first.args[1] == b => first.args[0],
            (ISub, IAdd, _) if first.args[0] == b => first.args[1],
            (And | Or | Xor | IEq | INe, Select, Select) => self.join_masks(op, a, b)?,
            _ => return Option::None,
        })
    }

    fn literal_arms(&self, select: Value) -> Option<(Value, u32, u32)> {
        let [condition, a, b] = self.f[select].args;
        Some((condition, self.f.as_literal(a)?, self.f.as_literal(b)?))
    }

    /// Moves an operation into a select between two literals, which is how a comparison reaches a register.
    fn within_arms(&mut self, inst: Inst, select: Value, literal: u32) -> Option<Value> {
        let (condition, a, b) = self.literal_arms(select)?;
        let a = self.evaluated(inst.op, a, literal, inst.imm)?;
        let b = self.evaluated(inst.op, b, literal, inst.imm)?;
        Some(match inst.op.result() {
            Type::Bool => self.select_bool(condition, a, b),
            _ => self.select(condition, a, b),
        })
    }

    /// Turns logic on two truths that were widened to the same mask into logic on the truths.
    fn join_masks(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let ((first, mask, 0), (second, other_mask, 0)) = (self.literal_arms(a)?, self.literal_arms(b)?) else {
            return None;
        };
        if mask != other_mask || mask == 0 {
            return None;
        }
        let joined = match op {
            Op::And => self.logical_and(first, second),
            Op::Or => self.logical_or(first, second),
            _ => self.logical_xor(first, second),
        };
        Some(match op {
            Op::IEq => self.logical_not(joined),
            Op::INe => joined,
            _ => self.select(joined, mask, 0),
        })
    }
}
