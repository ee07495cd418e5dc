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

/// The folds that may apply to an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Never,
    Product,
    Sum,
    Binary,
    Unary,
    Select,
    Logic,
    Xmad,
    Part,
    Other,
}

impl Family {
    #[inline(always)]
    pub(crate) fn of(op: Op) -> Self {
        const FAMILIES: [Family; Op::ALL.len()] = {
            let mut families = [Family::Never; Op::ALL.len()];
            let mut index = 0;
            while index < families.len() {
                use Op::*;
                families[index] = match Op::ALL[index] {
                    FMul | FFma => Family::Product,
                    FAdd => Family::Sum,
                    IAdd | ISub | IMul | UMulHigh | SMulHigh | UDiv | And | Or | Xor | Shl | UShr | SShr => {
                        Family::Binary
                    }
                    UMin | UMax | SMin | SMax | Insert | IEq | INe | ULt | ULe | SLt | SLe => Family::Binary,
                    Not | SAbs | UField | SField | BitReverse | BitCount | HighestBit => Family::Unary,
                    FNeg | FAbs | SToF | UToF | UByte | SByte | UShort | SShort => Family::Unary,
                    Select | SelectFlag => Family::Select,
                    Both | Either | Differ | Negate => Family::Logic,
                    Xmad => Family::Xmad,
                    Extract | ConstantAt => Family::Part,
                    Double | ComputedOffset | SwizzleAdd => Family::Other,
                    _ => Family::Never,
                };
                index += 1;
            }
            families
        };
        FAMILIES[op as usize]
    }

    /// A quick test that rules out most instructions. It must pass each one that some fold of the family matches.
    #[inline(always)]
    pub(crate) fn may_apply(self, insts: &[Inst], op: Op, [a, b, c]: [Value; 3]) -> bool {
        use Op::*;
        let maker = |operand: Value| insts[operand.index()].op;
        match self {
            Self::Never => false,
            Self::Product => maker(a) == FRcp || maker(b) == FRcp,
            Self::Sum => maker(a) == FNeg || maker(b) == FNeg,
            Self::Binary => match (maker(a), maker(b)) {
                (Literal, _) | (Select, Literal | Select) => true,
                (ISub, _) | (_, ISub) if op == IAdd => true,
                (first, Literal) => {
                    first == op
                        || matches!(op, ISub | UDiv | And | UMin | ULt)
                        || matches!(insts[b.index()].imm, 0 | 1 | u32::MAX)
                }
                (first, _) => a == b || op == ISub && first == IAdd,
            },
            Self::Unary => matches!(op, UField | SField) || matches!(maker(a), Literal | Select | Not | FNeg | FAbs),
            Self::Select => {
                op == SelectFlag
                    || b == c
                    || matches!(maker(a), Truth | Negate)
                    || maker(b) == Select
                    || maker(c) == Select
            }
            Self::Xmad => maker(a) == Literal || maker(c) == Xmad,
            Self::Part => matches!(maker(a), Literal | Vector | Halves),
            Self::Logic | Self::Other => true,
        }
    }
}

impl Rewriter<'_> {
    /// A simpler value for an instruction that has no list, and that passes [`Family::may_apply`]. New instructions are
    /// made as needed.
    #[inline(always)]
    pub(crate) fn simplify(&mut self, inst: &Inst) -> Option<Value> {
        match Family::of(inst.op) {
            Family::Never => None,
            Family::Product | Family::Sum if self.folding != Folding::All => None,
            Family::Product => self.cancel_perspective(*inst),
            Family::Sum => Some(self.subtract_negated(*inst)),
            Family::Binary => self.simplify_binary(*inst),
            Family::Unary => self.simplify_unary(*inst),
            Family::Select => self.simplify_select(*inst),
            Family::Logic => self.simplify_logic(*inst),
            Family::Xmad => self.simplify_xmad(*inst),
            Family::Part | Family::Other => self.simplify_other(*inst),
        }
    }

    /// A simpler value for an instruction that has a list.
    pub(crate) fn simplify_list(&mut self, value: Value) -> Option<Value> {
        let (first, others) = self.f.operands(value).split_first()?;
        (self.f[value].op.is_phi() && others.iter().all(|other| other == first || *other == value)).then_some(*first)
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
