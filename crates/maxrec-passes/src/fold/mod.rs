//! Folding: what one instruction can be replaced with, given the instructions that make its operands.
//!
//! Every fold gives the same bits, except that the perspective multiply and its inverse cancel without their rounding.

mod bounds;
mod constant;
mod idiom;
mod integer;
mod logic;

use maxrec_ir::{Build, Inst, Op, Value};

use crate::Folding;
use crate::rewrite::Rewriter;

/// Whether an instruction is float arithmetic that no fold applies to, given what makes its first two operands.
#[inline(always)]
pub(crate) fn is_plain_arithmetic(op: Op, makers: impl FnOnce() -> [Op; 2]) -> bool {
    match op {
        Op::FMul | Op::FFma => !makers().contains(&Op::FRcp),
        Op::FAdd => !makers().contains(&Op::FNeg),
        _ => matches!(op, Op::FSub | Op::FMin | Op::FMax | Op::FSaturate),
    }
}

impl Rewriter<'_> {
    /// A simpler value for an instruction that has no list. New instructions are made as needed.
    #[inline(always)]
    pub(crate) fn simplify(&mut self, inst: Inst) -> Option<Value> {
        use Op::*;
        let all = self.folding == Folding::All;
        let [a, b, _] = inst.args;
        match inst.op {
            FMul | FFma | FAdd if !all || is_plain_arithmetic(inst.op, || [self.f[a].op, self.f[b].op]) => Option::None,
            FMul | FFma => self.cancel_perspective(inst),
            FAdd => Some(self.subtract_negated(inst)),
            IAdd | ISub | IMul | UMulHigh | SMulHigh | UDiv | And | Or | Xor | Shl | UShr | SShr | UMin | UMax
            | SMin | SMax | Insert | IEq | INe | ULt | ULe | SLt | SLe => self.simplify_binary(inst),
            Not | SAbs | UField | SField | BitReverse | BitCount | HighestBit | FNeg | FAbs | SToF | UToF => {
                self.simplify_unary(inst)
            }
            Select | SelectFlag => self.simplify_select(inst),
            Both | Either | Differ | Negate => self.simplify_logic(inst),
            Xmad => self.simplify_xmad(inst),
            Extract | Double | ComputedOffset | ConstantAt | SwizzleAdd => self.simplify_other(inst),
            _ => Option::None,
        }
    }

    /// A simpler value for an instruction that has a list.
    pub(crate) fn simplify_list(&mut self, value: Value) -> Option<Value> {
        let (first, others) = self.f.operands(value).split_first()?;
        let is_phi = matches!(self.f[value].op, Op::Phi | Op::PhiFlag);
        (is_phi && others.iter().all(|other| other == first || *other == value)).then_some(*first)
    }

    #[inline(never)]
    fn subtract_negated(&mut self, inst: Inst) -> Value {
        let [a, b, _] = inst.args;
        let (kept, negated) = if self.f[b].op == Op::FNeg { (a, b) } else { (b, a) };
        self.fsub(kept, self.f[negated].args[0], inst.immediate())
    }

    #[inline(never)]
    fn simplify_other(&mut self, inst: Inst) -> Option<Value> {
        let [a, b, _] = inst.args;
        let (first, second) = (self.f[a], self.f[b]);
        match inst.op {
            Op::Extract if first.op == Op::Vector => self.f.operands(a).get(inst.imm as usize).copied(),
            Op::Extract if first.op == Op::Halves && self.f[first.args[0]].op == Op::Double => {
                self.f[first.args[0]].args[..2].get(inst.imm as usize).copied()
            }
            Op::Double if (first.op, first.imm, second.op, second.imm) == (Op::Extract, 0, Op::Extract, 1) => {
                let halves = self.f[first.args[0]];
                (halves.op == Op::Halves && first.args == second.args).then_some(halves.args[0])
            }
            Op::ComputedOffset => {
                let is_literal = |word: &Value| self.f[*word].op == Op::Literal;
                (is_literal(&a) || first.op == Op::Vector && self.f.operands(a).iter().all(is_literal)).then_some(a)
            }
            Op::ConstantAt => Some(self.fixed_constant(inst.imm, self.f.as_literal(a)?.wrapping_add(second.imm))),
            Op::SwizzleAdd if self.folding == Folding::All => self.derivative(inst),
            _ => None,
        }
    }
}
