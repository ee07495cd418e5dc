//! Operations on values alone.

use maxrec_ir::{Field, FloatMode, Inst, Op, Type, Value};

use super::builder::Builder;
use crate::graph::{Class, Id, Ids, Kind};
use crate::ty::Scalar;
use crate::word_types::{Wanted, sign};

enum Form {
    Infix(&'static str),
    Relation(&'static str),
    /// A function whose result has its operands' type.
    Function(&'static str),
    /// A function, and the type of its result.
    Call(&'static str, Scalar),
    Convert(Scalar),
}

/// The operations that map one to one.
fn form(op: Op) -> Option<Form> {
    use Form::{Call, Convert, Function, Infix, Relation};
    Some(match op {
        Op::IAdd | Op::FAdd | Op::DAdd => Infix("+"),
        Op::ISub | Op::FSub => Infix("-"),
        Op::IMul | Op::FMul | Op::DMul => Infix("*"),
        Op::UDiv | Op::FDiv => Infix("/"),
        Op::And => Infix("&"),
        Op::Or => Infix("|"),
        Op::Xor => Infix("^"),
        Op::Both => Relation("&&"),
        Op::Either => Relation("||"),
        Op::Differ | Op::INe => Relation("!="),
        Op::IEq => Relation("=="),
        Op::ULt | Op::SLt => Relation("<"),
        Op::ULe | Op::SLe => Relation("<="),
        Op::UMin | Op::SMin | Op::FMin | Op::DMin => Function("min"),
        Op::UMax | Op::SMax | Op::FMax | Op::DMax => Function("max"),
        Op::SAbs | Op::FAbs | Op::DAbs => Function("abs"),
        Op::FFma | Op::DFma => Function("fma"),
        Op::FRsq | Op::DRsq => Function("inversesqrt"),
        Op::FSqrt => Function("sqrt"),
        Op::FExp2 => Function("exp2"),
        Op::FLog2 => Function("log2"),
        Op::FSin => Function("sin"),
        Op::FCos => Function("cos"),
        Op::BitReverse => Function("bitfieldReverse"),
        Op::UMulHigh => Function("mulHigh"),
        Op::SMulHigh => Function("mulHighSigned"),
        Op::BitCount => Call("bitCount", Scalar::Int),
        Op::HighestBit => Call("findMSB", Scalar::Int),
        Op::FIsNan | Op::DIsNan => Call("isnan", Scalar::Bool),
        Op::SToF | Op::UToF | Op::DToF => Convert(Scalar::Float),
        Op::SToD | Op::UToD | Op::FToD => Convert(Scalar::Double),
        Op::FToS | Op::DToS => Convert(Scalar::Int),
        Op::FToU | Op::DToU => Convert(Scalar::Uint),
        _ => return None,
    })
}

/// The function for each direction of rounding.
const ROUNDINGS: [&str; 4] = ["roundEven", "floor", "ceil", "trunc"];

impl Builder<'_, '_> {
    /// The type in which an instruction takes its operands.
    fn operand_type(&self, value: Value) -> Scalar {
        let inst = self.f[value];
        let is_shift = matches!(inst.op, Op::Shl | Op::UShr | Op::SShr);
        let operands = self.f.operands(value).iter().take(if is_shift { 1 } else { 2 });
        let mut own = operands.filter_map(|&it| self.own_type(it));
        match (inst.op.operands().first().map(|&(ty, _)| ty), self.wanted[value.index()]) {
            (Some(Type::F32), _) => Scalar::Float,
            (Some(Type::F64), _) => Scalar::Double,
            (Some(Type::Bool), _) => Scalar::Bool,
            (_, wanted) => {
                let wanted = [Scalar::Int, Scalar::Uint].into_iter().find(|&it| wanted == Wanted::Just(it));
                let usual = if matches!(inst.op, Op::And | Op::Or | Op::Xor) { Scalar::Uint } else { Scalar::Int };
                let own = own.clone().find(|&it| Some(it) == wanted).or(own.find(|it| it.is_integer()));
                sign(inst.op).or(own).or(wanted).unwrap_or(usual)
            }
        }
    }

    pub(super) fn arithmetic(&mut self, value: Value) -> Option<Id> {
        let (inst, scalar) = (self.f[value], self.operand_type(value));
        let Some(form) = form(inst.op) else { return self.irregular(value, inst, scalar) };
        let operands: Ids = inst.args[..inst.op.operands().len()].iter().map(|&it| self.word(it, scalar)).collect();
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        // People write the literal last.
        let swaps = self.g[a].is_literal();
        Some(match form {
            Form::Infix("+") if a == b && scalar.is_integer() => {
                let two = self.g.literal(scalar, 2u32);
                self.g.infix(a, "*", two)
            }
            Form::Infix("+")
                if let (Op::IAdd, Some(bits @ 0xffff_0000..)) = (inst.op, self.f.as_literal(inst.args[1])) =>
            {
                let less = self.g.literal(scalar, bits.wrapping_neg());
                self.g.infix(a, "-", less)
            }
            Form::Infix(operator @ ("+" | "*" | "&" | "|" | "^")) if swaps => self.g.infix(b, operator, a),
            Form::Infix(operator) => self.g.infix(a, operator, b),
            Form::Relation(operator) => self.g.relation(a, operator, b),
            Form::Function(name) => self.g.function(name, &operands),
            Form::Call(name, result) => self.g.call(name, result, &operands, Class::Pure),
            Form::Convert(result) => self.g.convert(a, result),
        })
    }

    fn irregular(&mut self, value: Value, inst: Inst, scalar: Scalar) -> Option<Id> {
        let [a, b, c] = inst.args;
        Some(match inst.op {
            Op::Select | Op::SelectFlag => {
                let scalar = if inst.op == Op::Select { self.choice_type(value, &[b, c]) } else { Scalar::Bool };
                let operands = [self.word(a, Scalar::Bool), self.word(b, scalar), self.word(c, scalar)];
                self.g.componentwise(Kind::Select, scalar, &operands, Class::Pure)
            }
            Op::Extract if self.f[a].op == Op::Vector => {
                let word = *self.f.operands(a).get(inst.imm as usize)?;
                self.word(word, self.choice_type(value, &[word]))
            }
            Op::Extract => self.g.swizzle(self.nodes[a.index()]?, &[inst.imm as u8]),
            Op::ExtractAt => {
                let scalar = self.own_type(a).unwrap_or_else(|| self.choice_type(value, self.f.operands(a)));
                let operands = [self.words(a, scalar), self.integer(b)];
                self.g.add(Kind::Index, scalar, &operands, Class::Pure)
            }
            Op::Argument => self.g.name(format!("a{}", inst.imm), Scalar::Uint),
            Op::Call => {
                let operands: Ids = self.f.operands(value).iter().map(|&it| self.word(it, Scalar::Uint)).collect();
                self.g.call(format!("softFloat{}", inst.imm), Scalar::Uint.times(2), &operands, Class::Pure)
            }
            Op::Double => self.double(a, b),
            Op::Halves => {
                self.g.call("unpackDouble2x32", Scalar::Uint.times(2), &[self.nodes[a.index()]?], Class::Pure)
            }
            Op::PackHalves => {
                let pair = self.words(a, Scalar::Float);
                self.g.call("packHalf2x16", Scalar::Uint, &[pair], Class::Pure)
            }
            Op::FCompare | Op::DCompare => {
                let operands = [a, b].map(|it| self.word(it, scalar));
                self.compare(operands, inst.immediate::<FloatMode>().relations())?
            }
            _ => {
                let first = self.word(a, scalar);
                self.with_first_operand(first, inst, scalar)?
            }
        })
    }

    fn with_first_operand(&mut self, first: Id, inst: Inst, scalar: Scalar) -> Option<Id> {
        Some(match inst.op {
            Op::Negate | Op::FNeg | Op::DNeg => self.g.negate(first),
            Op::Not => self.g.componentwise(Kind::Prefix("~"), scalar, &[first], Class::Pure),
            Op::Shl | Op::UShr | Op::SShr => {
                let distance = self.integer(inst.args[1]);
                self.g.infix(first, if inst.op == Op::Shl { "<<" } else { ">>" }, distance)
            }
            Op::UField | Op::SField | Op::Insert => {
                let (field, bits) = (inst.immediate::<Field>(), inst.args[1].present().map(|it| self.word(it, scalar)));
                let place = [field.low(), field.count()].map(|number| self.g.literal(Scalar::Int, number));
                let name = if bits.is_some() { "bitfieldInsert" } else { "bitfieldExtract" };
                self.g.call(name, scalar, &[first].into_iter().chain(bits).chain(place).collect::<Ids>(), Class::Pure)
            }
            Op::FSaturate => {
                let [least, most] = [0f32, 1.0].map(|bound| self.g.literal(scalar, bound.to_bits()));
                self.g.function("clamp", &[first, least, most])
            }
            Op::FWhole | Op::DWhole => {
                self.g.function(ROUNDINGS[inst.immediate::<FloatMode>().rounding() as usize], &[first])
            }
            Op::FRcp | Op::DRcp => {
                let one =
                    self.g.literal(scalar, if inst.op == Op::FRcp { 1f32.to_bits().into() } else { 1f64.to_bits() });
                self.g.infix(one, "/", first)
            }
            Op::UnpackHalves => self.g.call("unpackHalf2x16", Scalar::Float.times(2), &[first], Class::Pure),
            _ => return None,
        })
    }

    fn double(&mut self, low: Value, high: Value) -> Id {
        if let Some((low, high)) = self.f.as_literal(low).zip(self.f.as_literal(high)) {
            return self.g.literal(Scalar::Double, u64::from(high) << 32 | u64::from(low));
        }
        let halves = [low, high].map(|half| self.word(half, Scalar::Uint));
        let [(first, low_lane), (second, high_lane)] = halves.map(|half| self.g.components(half));
        if first == second && self.g[first].is_call("unpackDouble2x32") && (low_lane[0], high_lane[0]) == (0, 1) {
            return self.g[first].operands[0];
        }
        let pair = self.g.construct(&halves);
        self.g.call("packDouble2x32", Scalar::Double, &[pair], Class::Pure)
    }

    fn compare(&mut self, [a, b]: [Id; 2], relations: u32) -> Option<Id> {
        if relations & FloatMode::UNORDERED != 0 {
            let opposite = self.compare([a, b], relations ^ 15)?;
            return Some(self.g.negate(opposite));
        }
        // By the relations less, equal and greater, from the lowest bit up.
        Some(match *["", "<", "==", "<=", ">", "<>", ">="].get(relations as usize).filter(|it| !it.is_empty())? {
            "<>" => {
                let [is_less, is_greater] = ["<", ">"].map(|operator| self.g.relation(a, operator, b));
                self.g.relation(is_less, "||", is_greater)
            }
            operator => self.g.relation(a, operator, b),
        })
    }
}
