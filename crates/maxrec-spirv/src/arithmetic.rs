//! Operations on values alone: a table for those that map one to one, and the few that do not.

use maxrec_interface::Workarounds;
use maxrec_ir::{Field, FloatMode, Inst, Op, Type, Value};
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op as Spv};

use crate::module::Id;
use crate::section::first_word;
use crate::ty::Ty;
use crate::writer::Writer;

#[derive(Clone, Copy)]
enum Plain {
    Core(Spv),
    Extended(Glsl),
}

const fn plain(op: Op) -> Option<Plain> {
    use Plain::{Core, Extended};
    Some(match op {
        Op::SelectFlag => Core(Spv::Select),
        Op::Both => Core(Spv::LogicalAnd),
        Op::Either => Core(Spv::LogicalOr),
        Op::Differ => Core(Spv::LogicalNotEqual),
        Op::Negate => Core(Spv::LogicalNot),
        Op::IAdd => Core(Spv::IAdd),
        Op::ISub => Core(Spv::ISub),
        Op::IMul => Core(Spv::IMul),
        Op::UDiv => Core(Spv::UDiv),
        Op::And => Core(Spv::BitwiseAnd),
        Op::Or => Core(Spv::BitwiseOr),
        Op::Xor => Core(Spv::BitwiseXor),
        Op::Not => Core(Spv::Not),
        Op::Shl => Core(Spv::ShiftLeftLogical),
        Op::UShr => Core(Spv::ShiftRightLogical),
        Op::SShr => Core(Spv::ShiftRightArithmetic),
        Op::UMin => Extended(Glsl::UMin),
        Op::UMax => Extended(Glsl::UMax),
        Op::SMin => Extended(Glsl::SMin),
        Op::SMax => Extended(Glsl::SMax),
        Op::SAbs => Extended(Glsl::SAbs),
        Op::BitReverse => Core(Spv::BitReverse),
        Op::BitCount => Core(Spv::BitCount),
        Op::HighestBit => Extended(Glsl::FindUMsb),
        Op::IEq => Core(Spv::IEqual),
        Op::INe => Core(Spv::INotEqual),
        Op::ULt => Core(Spv::ULessThan),
        Op::ULe => Core(Spv::ULessThanEqual),
        Op::SLt => Core(Spv::SLessThan),
        Op::SLe => Core(Spv::SLessThanEqual),
        Op::DAdd => Core(Spv::FAdd),
        Op::DMul => Core(Spv::FMul),
        Op::DFma => Extended(Glsl::Fma),
        Op::FDiv => Core(Spv::FDiv),
        Op::FNeg | Op::DNeg => Core(Spv::FNegate),
        Op::FAbs | Op::DAbs => Extended(Glsl::FAbs),
        Op::FMin | Op::DMin => Extended(Glsl::NMin),
        Op::FMax | Op::DMax => Extended(Glsl::NMax),
        Op::FIsNan | Op::DIsNan => Core(Spv::IsNan),
        Op::FRsq | Op::DRsq => Extended(Glsl::InverseSqrt),
        Op::FSqrt => Extended(Glsl::Sqrt),
        Op::FExp2 => Extended(Glsl::Exp2),
        Op::FLog2 => Extended(Glsl::Log2),
        Op::FSin => Extended(Glsl::Sin),
        Op::FCos => Extended(Glsl::Cos),
        Op::SToF | Op::SToD => Core(Spv::ConvertSToF),
        Op::UToF | Op::UToD => Core(Spv::ConvertUToF),
        Op::FToS | Op::DToS => Core(Spv::ConvertFToS),
        Op::FToU | Op::DToU => Core(Spv::ConvertFToU),
        Op::FToD | Op::DToF => Core(Spv::FConvert),
        Op::IsDemoted => Core(Spv::IsHelperInvocationEXT),
        _ => return None,
    })
}

/// The common operands, whose types the writer has fixed.
#[derive(Clone, Copy)]
enum Shape {
    /// Two unsigned integers.
    Integers,
    /// One float, for another.
    Float,
    /// Two floats, for another.
    Floats,
    Other,
}

/// A row of [`plain`] with what the opcode table adds to it.
#[derive(Clone, Copy)]
struct Mapping {
    shape: Shape,
    plain: Plain,
    arity: u8,
    operand: Ty,
    result: Ty,
}

static MAPPINGS: [Option<Mapping>; Op::ALL.len()] = {
    let mut mappings = [None; Op::ALL.len()];
    let mut index = 0;
    while index < Op::ALL.len() {
        let op = Op::ALL[index];
        if let Some(plain) = plain(op) {
            let operand = if let [(first, _), ..] = op.operands() { Ty::of(*first) } else { Ty::VOID };
            let shape = match (op, op.operands(), op.result()) {
                (Op::SShr | Op::FDiv, ..) => Shape::Other,
                (_, [(Type::U32, _), _], _) => Shape::Integers,
                (_, [(Type::F32, _)], Type::F32) => Shape::Float,
                (_, [(Type::F32, _), _], Type::F32) => Shape::Floats,
                _ => Shape::Other,
            };
            mappings[index] =
                Some(Mapping { shape, plain, arity: op.operands().len() as u8, operand, result: Ty::of(op.result()) });
        }
        index += 1;
    }
    mappings
};

/// The comparison for each set of relations: less, equal, greater and unordered, from the lowest bit up.
const COMPARISONS: [[Spv; 2]; 6] = [
    [Spv::FOrdLessThan, Spv::FUnordLessThan],
    [Spv::FOrdEqual, Spv::FUnordEqual],
    [Spv::FOrdLessThanEqual, Spv::FUnordLessThanEqual],
    [Spv::FOrdGreaterThan, Spv::FUnordGreaterThan],
    [Spv::FOrdNotEqual, Spv::FUnordNotEqual],
    [Spv::FOrdGreaterThanEqual, Spv::FUnordGreaterThanEqual],
];
/// The function for each direction of rounding.
const ROUNDINGS: [Glsl; 4] = [Glsl::RoundEven, Glsl::Floor, Glsl::Ceil, Glsl::Trunc];

impl Writer<'_> {
    /// Writes a sum or a product of floats, which the host must not contract.
    #[inline(always)]
    pub(crate) fn uncontracted(&mut self, value: Value, inst: &Inst, op: Spv) {
        let [a, b, c] = inst.args;
        let (a, b) = (self.float(a), self.float(b));
        let id = if op == Spv::ExtInst {
            let operands = [self.m.glsl(), Glsl::Fma as u32, a, b, self.float(c)];
            self.m.compute(op, Ty::F32, operands)
        } else {
            self.m.compute(op, Ty::F32, [a, b])
        };
        self.define(value, Ty::F32, id);
        self.m.uncontracted.push(id);
    }

    /// Writes any other operation on values alone, or returns false.
    #[inline(always)]
    pub(crate) fn arithmetic(&mut self, value: Value, inst: &Inst) -> bool {
        let Some(mapping) = &MAPPINGS[inst.op as usize] else { return self.irregular(value) };
        let [a, b, _] = inst.args;
        let (ty, id) = match (mapping.shape, mapping.plain) {
            (Shape::Integers, Plain::Core(op)) => {
                let operands = [self.uint(a), self.uint(b)];
                (mapping.result, self.m.compute(op, mapping.result, operands))
            }
            (Shape::Floats, Plain::Extended(op)) => {
                let (a, b) = (self.float(a), self.float(b));
                let operands = [self.m.glsl(), op as u32, a, b];
                (Ty::F32, self.m.compute(Spv::ExtInst, Ty::F32, operands))
            }
            (Shape::Float, plain) => {
                let operand = self.float(a);
                (
                    Ty::F32,
                    match plain {
                        Plain::Core(op) => self.m.compute(op, Ty::F32, [operand]),
                        Plain::Extended(op) => self.extended(op, Ty::F32, operand),
                    },
                )
            }
            _ => {
                self.mapped(value, *mapping);
                return true;
            }
        };
        self.define(value, ty, id);
        true
    }

    #[inline(never)]
    pub(crate) fn select(&mut self, value: Value) {
        let [condition, a, b] = self.f[value].args;
        let ty = self.common_type(&[a, b]);
        let operands = [self.scalar(condition, Ty::BOOL), self.scalar(a, ty), self.scalar(b, ty)];
        let id = self.m.compute(Spv::Select, ty, operands);
        self.define(value, ty, id);
    }

    #[inline(never)]
    fn mapped(&mut self, value: Value, mut mapping: Mapping) {
        let inst = &self.f[value];
        [mapping.operand, mapping.result] = [mapping.operand, mapping.result].map(|ty| self.integer_type(inst.op, ty));
        let arity = usize::from(mapping.arity);
        let mut operands = [0; 3];
        for (id, &operand) in operands.iter_mut().zip(&inst.args).take(arity) {
            *id = self.scalar(operand, mapping.operand);
        }
        let ([a, b, c], ty, id) = (operands, self.m.ty(mapping.result), self.m.id());
        let (words, length) = match mapping.plain {
            Plain::Core(op) => ([first_word(op, 2 + arity), ty, id, a, b, c, 0, 0], 3 + arity),
            Plain::Extended(op) => {
                ([first_word(Spv::ExtInst, 4 + arity), ty, id, self.m.glsl(), op as u32, a, b, c], 5 + arity)
            }
        };
        self.m.body.push_first(words, length);
        if matches!(inst.op, Op::DAdd | Op::DMul | Op::DFma) && self.is_precise(value)
            || inst.op == Op::FDiv && self.divides_fast()
        {
            self.m.decorate(id, Decoration::NoContraction);
        }
        self.define(value, mapping.result, id);
    }

    fn divides_fast(&self) -> bool {
        self.cx.needs(Workarounds::FAST_DIVISION)
    }

    #[inline]
    pub(crate) fn extended(&mut self, op: Glsl, ty: Ty, operand: Id) -> Id {
        let set = self.m.glsl();
        self.m.compute(Spv::ExtInst, ty, [set, op as u32, operand])
    }

    #[inline(never)]
    pub(crate) fn saturate(&mut self, value: Value, operand: Value) {
        let operands = [self.m.glsl(), Glsl::NClamp as u32, self.float(operand), self.float(Value::ZERO), self.m.one()];
        let id = self.m.compute(Spv::ExtInst, Ty::F32, operands);
        self.define(value, Ty::F32, id);
    }

    #[inline(always)]
    pub(crate) fn reciprocal(&mut self, value: Value, operand: Value, ty: Ty) {
        let one = self.m.one();
        let one = if ty == Ty::F32 { one } else { self.m.compute(Spv::FConvert, ty, [one]) };
        let divisor = self.scalar(operand, ty);
        let quotient = self.m.compute(Spv::FDiv, ty, [one, divisor]);
        if self.divides_fast() {
            self.m.decorate(quotient, Decoration::NoContraction);
        }
        self.define(value, ty, quotient);
    }

    #[inline(never)]
    pub(crate) fn extract(&mut self, value: Value, inst: &Inst) {
        let [source, index, _] = inst.args;
        let own = self.slot(source);
        let ty = if own.ty == Ty::VOID { self.common_type(self.f.operands(source)) } else { own.ty.scalar() };
        let vector = if own.ty == Ty::VOID { self.words(source, ty) } else { own.id };
        let id = match index.present() {
            // A depth comparison yields one value.
            _ if own.ty == ty => vector,
            None => self.m.compute(Spv::CompositeExtract, ty, [vector, inst.imm]),
            Some(index) => {
                let index = self.uint(index);
                self.m.compute(Spv::VectorExtractDynamic, ty, [vector, index])
            }
        };
        self.define(value, ty, id);
    }

    #[inline(never)]
    fn irregular(&mut self, value: Value) -> bool {
        let inst = &self.f[value];
        let [a, b, _] = inst.args;
        let (mode, field) = (inst.immediate::<FloatMode>(), inst.immediate::<Field>());
        let mut ty = Ty::of(inst.op.result());
        let operand_type = inst.op.operands().first().map_or(Ty::VOID, |&(ty, _)| Ty::of(ty));
        let id = match inst.op {
            Op::UMulHigh | Op::SMulHigh => {
                let op = if inst.op == Op::UMulHigh { Spv::UMulExtended } else { Spv::SMulExtended };
                let (pair, operands) = (self.m.pair(ty, ty), [self.uint(a), self.uint(b)]);
                let product = self.m.compute_as(op, pair, operands);
                self.m.compute(Spv::CompositeExtract, ty, [product, 1])
            }
            Op::UField | Op::SField => {
                ty = self.integer_type(inst.op, ty);
                let operands = [self.scalar(a, ty), self.m.uint(field.low()), self.m.uint(field.count())];
                self.m.compute(
                    if inst.op == Op::UField { Spv::BitFieldUExtract } else { Spv::BitFieldSExtract },
                    ty,
                    operands,
                )
            }
            Op::Insert => {
                let operands = [self.uint(a), self.uint(b), self.m.uint(field.low()), self.m.uint(field.count())];
                self.m.compute(Spv::BitFieldInsert, ty, operands)
            }
            Op::DRcp => {
                self.reciprocal(value, a, ty);
                return true;
            }
            Op::FWhole | Op::DWhole => {
                let operand = self.scalar(a, ty);
                self.extended(ROUNDINGS[mode.rounding() as usize], ty, operand)
            }
            Op::FCompare | Op::DCompare => {
                let Some(ops) = COMPARISONS.get((mode.relations() as usize & 7).wrapping_sub(1)) else { return false };
                let operands = [self.scalar(a, operand_type), self.scalar(b, operand_type)];
                self.m.compute(ops[mode.relations() as usize >> 3], ty, operands)
            }
            _ => return false,
        };
        self.define(value, ty, id);
        true
    }
}
