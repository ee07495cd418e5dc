//! Scalar idioms: the guards for Maxwell's edge cases, and what a GLSL compiler makes of built-in functions.

use maxrec_ir::{Builtin, FloatMode, IoSlot, Op, Value};

use super::builder::Builder;
use crate::Target;
use crate::graph::{Class, Id, Kind, Node};
use crate::ty::Scalar;

impl Builder<'_, '_> {
    pub(super) fn idiom(&mut self, value: Value) -> Option<Id> {
        let ([a, b, _], op) = (self.f[value].args, self.f[value].op);
        let reads = |value: Value, builtin| {
            self.f[value].op == Op::Input && self.f[value].immediate::<IoSlot>() == IoSlot::builtin(builtin, 0)
        };
        match op {
            Op::Select | Op::FToS | Op::FToU if let Some((float, scalar)) = self.saturated(value) => {
                let (name, float) = (if scalar == Scalar::Int { "toInt" } else { "toUint" }, self.float(float));
                Some(self.g.componentwise(Kind::Call(name.into()), scalar, &[float], Class::Pure))
            }
            Op::Select => self.legacy_product(value).map(|factors| self.function("mulZero", &factors)),
            Op::FMin => self.operands_of(a, Op::FMax).and_then(|[x, least, _]| {
                let [least_bound, most_bound] = [least, b].map(|bound| self.f.as_literal(bound).map(f32::from_bits));
                (least_bound? <= most_bound?).then(|| self.function("clamp", &[x, least, b]))
            }),
            Op::ISub if reads(a, Builtin::InstanceIndex) && reads(b, Builtin::BaseInstance) => {
                (self.globals.target() != Target::Vulkan).then(|| self.g.name("gl_InstanceID", Scalar::Int))
            }
            Op::ISub if a == Value::ZERO => {
                let operand = self.word(b, Scalar::Int);
                Some(self.g.componentwise(Kind::Prefix("-"), Scalar::Int, &[operand], Class::Pure))
            }
            _ if self.globals.is_precise() => None,
            _ => self.loose_idiom(value),
        }
    }

    fn float(&mut self, value: Value) -> Id {
        self.word(value, Scalar::Float)
    }

    fn function(&mut self, name: &'static str, operands: &[Value]) -> Id {
        let operands: Vec<_> = operands.iter().map(|&it| self.float(it)).collect();
        self.g.function(name, &operands)
    }

    pub(super) fn operands_of(&self, value: Value, op: Op) -> Option<[Value; 3]> {
        (self.f[value].op == op).then_some(self.f[value].args)
    }

    /// The float and the sign of a conversion that has the guards of `saturating_conversions`.
    fn saturated(&self, mut value: Value) -> Option<(Value, Scalar)> {
        let (f, mut tested) = (self.f, Vec::new());
        let mut strip = |test: Op| {
            let [condition, replacement, rest] = self.operands_of(value, Op::Select)?;
            let ([float, bound, _], replacement) = (self.operands_of(condition, test)?, f.as_literal(replacement)?);
            tested.push(float);
            value = rest;
            Some((replacement, f.as_literal(bound), f[condition].immediate::<FloatMode>().relations()))
        };
        let (nan, above) = (strip(Op::FIsNan), strip(Op::FCompare));
        let (scalar, lowest, highest) = match f[value].op {
            Op::FToS => (Scalar::Int, i32::MIN as f32, u32::MAX >> 1),
            Op::FToU => (Scalar::Uint, 0.0, u32::MAX),
            _ => return None,
        };
        let bound = (highest as f32).next_down().to_bits();
        let unclamped = |value: Value, op: Op, limit: u32| {
            let [inner, own, _] = self.operands_of(value, op)?;
            (f.as_literal(own) == Some(limit) && f[value].immediate::<FloatMode>() == FloatMode::LOOSE).then_some(inner)
        };
        let mut float = f[value].args[0];
        if let Some(above) = above {
            float =
                unclamped(float, Op::FMin, bound).filter(|_| above == (highest, Some(bound), FloatMode::GREATER))?;
        }
        let raised = unclamped(float, Op::FMax, lowest.to_bits());
        let (float, is_guarded) = (raised.unwrap_or(float), raised.is_some() || !tested.is_empty());
        (is_guarded && nan.is_none_or(|nan| nan.0 == 0) && tested.iter().all(|&it| it == float))
            .then_some((float, scalar))
    }

    /// The factors of a product that is zero if either of them is.
    fn legacy_product(&self, value: Value) -> Option<[Value; 2]> {
        let [has_zero, zero, product] = self.operands_of(value, Op::Select)?;
        let ([least, other, _], [a, b, _]) =
            (self.operands_of(has_zero, Op::FCompare)?, self.operands_of(product, Op::FMul)?);
        let size = |value: Value| {
            self.operands_of(value, Op::FAbs).or(self.operands_of(value, Op::FNeg)).map_or(value, |it| it[0])
        };
        let tests_both = match self.operands_of(least, Op::FMin) {
            Some([x, y, _]) => {
                [x, y].iter().all(|&it| self.f[it].op == Op::FAbs) && [x, y].map(size) == [a, b].map(size)
            }
            None => least == a && self.f.as_literal(b).is_some_and(|bits| f32::from_bits(bits).is_normal()),
        };
        let is_equality = self.f[has_zero].immediate::<FloatMode>().relations() == FloatMode::EQUAL;
        (tests_both && is_equality && [zero, other] == [Value::ZERO; 2]).then_some([a, b])
    }

    /// What holds only if the compiler may contract, and may lose the sign of a zero.
    fn loose_idiom(&mut self, value: Value) -> Option<Id> {
        let [a, b, c] = self.f[value].args;
        let is_zero = |value: Value| self.f.as_literal(value).is_some_and(|bits| bits << 1 == 0);
        let either_way = [(a, b), (b, a)];
        match self.f[value].op {
            Op::FAdd if a == b => {
                let (term, two) = (self.float(a), self.g.literal(Scalar::Float, 2f32.to_bits()));
                Some(self.g.infix(term, "*", two))
            }
            Op::FAdd => either_way.into_iter().find(|it| is_zero(it.1)).map(|(term, _)| self.float(term)),
            Op::FSub if self.operands_of(b, Op::FWhole).is_some_and(|it| it[0] == a) => {
                let rounding = self.f[b].immediate::<FloatMode>().rounding();
                (rounding == maxrec_ir::Rounding::Down).then(|| self.function("fract", &[a]))
            }
            Op::FMul if let Some(place) = self.smoothed(value) => {
                let [start, end] = [0f32, 1.0].map(|edge| self.g.literal(Scalar::Float, edge.to_bits()));
                let place = self.float(place);
                Some(self.g.function("smoothstep", &[start, end, place]))
            }
            Op::FMul => Some(self.product(a, b)),
            Op::FFma if is_zero(c) => Some(self.product(a, b)),
            Op::FFma => Some(self.multiply_add([a, b, c])),
            Op::FExp2 => {
                let exponent = self.float(a);
                let Node { kind, operands, .. } = self.g[exponent].clone();
                let [x, y] = operands[..].try_into().ok()?;
                let (log, power) = [(x, y), (y, x)].into_iter().find(|&(log, _)| self.g[log].is_call("log2"))?;
                let is_plain =
                    kind == Kind::Infix("*") || self.g[exponent].is_call("mulZero") && self.g[power].is_literal();
                is_plain.then(|| self.g.function("pow", &[self.g[log].operands[0], power]))
            }
            _ => None,
        }
    }

    fn product(&mut self, a: Value, b: Value) -> Id {
        let divided = [(a, b), (b, a)].into_iter().find_map(|(x, y)| Some((x, self.operands_of(y, Op::FRcp)?[0])));
        let ((a, b), operator) = match divided {
            Some(operands) => (operands, "/"),
            None => (if self.f.as_literal(a).is_some() { (b, a) } else { (a, b) }, "*"),
        };
        let [a, b] = [a, b].map(|operand| self.float(operand));
        self.g.infix(a, operator, b)
    }

    fn multiply_add(&mut self, [a, b, c]: [Value; 3]) -> Id {
        let towards = |(difference, share)| {
            self.operands_of(difference, Op::FSub).filter(|it| it[1] == c).map(|[end, ..]| [c, end, share])
        };
        if let Some(operands) = [(a, b), (b, a)].into_iter().find_map(towards) {
            return self.function("mix", &operands);
        }
        let (a, b) = if self.f.as_literal(a).is_some() { (b, a) } else { (a, b) };
        let [a, b, addend] = [a, b, c].map(|operand| self.float(operand));
        // A product that another use shares could not be fused again.
        let product = self.g.push(Node {
            is_componentwise: true,
            ..self.g.node(Kind::Infix("*"), Scalar::Float, &[a, b], Class::Pure)
        });
        match self.g[addend].kind {
            Kind::Infix("+" | "-" | "*") => self.g.infix(addend, "+", product),
            _ => self.g.infix(product, "+", addend),
        }
    }

    /// The `x` of `t * (t * (3 - (t + t)))`, where `t` is `x` saturated.
    fn smoothed(&self, value: Value) -> Option<Value> {
        let [t, inner, _] = self.f[value].args;
        let [_, rest, _] = self.operands_of(inner, Op::FMul).filter(|it| it[0] == t)?;
        let [three, twice, _] = self.operands_of(rest, Op::FSub)?;
        let is_it =
            self.f.as_literal(three) == Some(3f32.to_bits()) && self.operands_of(twice, Op::FAdd)?[..2] == [t; 2];
        self.operands_of(t, Op::FSaturate).filter(|_| is_it).map(|it| it[0])
    }
}
