//! Expressions, with the brackets that they need and those that spare a reader the table of precedence.

use super::literal::literal;
use super::printer::Printer;
use crate::graph::{Class, Id, Kind, Node};
use crate::ty::Scalar;

/// GLSL's binary operators, from the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/"],
];
const SELECT: usize = 0;
const PREFIX: usize = LEVELS.len() + 1;
const PRIMARY: usize = PREFIX + 1;

fn level(operator: &str) -> usize {
    1 + LEVELS.iter().position(|level| level.contains(&operator)).unwrap_or(0)
}

/// A text, and the level of its outermost operator.
type Written = (String, usize);

fn at_least((text, own): Written, level: usize) -> String {
    if own < level { format!("({text})") } else { text }
}

impl Printer<'_, '_> {
    pub(super) fn expression(&mut self, id: Id) -> String {
        self.operand(id).0
    }

    /// The expression that a variable is given.
    pub(super) fn definition(&mut self, id: Id) -> String {
        self.written(id).0
    }

    /// The opposite of a condition.
    pub(super) fn opposite(&mut self, id: Id) -> String {
        let node = &self.g[id];
        match node.kind {
            _ if self.schedule.is_variable(id) => format!("!{}", self.expression(id)),
            Kind::Prefix("!") => self.expression(node.operands[0]),
            _ if let Some(operator) = self.g.opposite_relation(id) => {
                self.infix(node.operands[0], operator, node.operands[1]).0
            }
            _ => format!("!{}", at_least(self.operand(id), PREFIX)),
        }
    }

    fn operand(&mut self, id: Id) -> Written {
        match self.names.get(&id).filter(|_| self.schedule.is_variable(id)) {
            Some(name) => (name.clone(), PRIMARY),
            None => self.written(id),
        }
    }

    /// The scalar of a vector that has it in each component.
    fn splatted(&self, id: Id) -> Option<Id> {
        let node = &self.g[id];
        (node.kind == Kind::Construct && node.operands.len() == 1 && !self.schedule.is_variable(id))
            .then(|| node.operands[0])
    }

    /// Whether a product is written out, whose sign may then go to its first factor.
    fn is_product(&self, id: Id) -> bool {
        let (whole, lanes) = self.g.components(id);
        self.g[whole].kind == Kind::Infix("*")
            && !self.schedule.is_variable(whole)
            && lanes.into_iter().eq(0..self.g[whole].ty.lanes as u8)
    }

    fn list(&mut self, operands: &[Id]) -> String {
        operands.iter().map(|&operand| self.expression(operand)).collect::<Vec<_>>().join(", ")
    }

    fn written(&mut self, id: Id) -> Written {
        let Node { kind, ty, operands, .. } = &self.g[id];
        let text = match kind {
            Kind::Literal(bits) => {
                let text = literal(ty.scalar, *bits);
                let level = if text.starts_with('-') { PREFIX } else { PRIMARY };
                return (text, level);
            }
            Kind::Infix(operator) => return self.infix(operands[0], operator, operands[1]),
            Kind::Prefix("!")
                if self.g.opposite_relation(operands[0]).is_some() && !self.schedule.is_variable(operands[0]) =>
            {
                return (self.opposite(operands[0]), level("=="));
            }
            Kind::Prefix("-") if self.is_product(operands[0]) => {
                let product = self.expression(operands[0]);
                return (product.strip_prefix('-').map_or(format!("-{product}"), Into::into), level("*"));
            }
            Kind::Prefix(operator) => {
                return (format!("{operator}{}", at_least(self.operand(operands[0]), PRIMARY)), PREFIX);
            }
            Kind::Select => {
                let [condition, a, b] = [0, 1, 2].map(|at| at_least(self.operand(operands[at]), SELECT + 1));
                return (format!("{condition} ? {a} : {b}"), SELECT);
            }
            Kind::Swizzle(_) => return self.swizzle(id),
            Kind::Name(name) => name.to_string(),
            Kind::Construct | Kind::Convert => format!("{ty}({})", self.list(operands)),
            Kind::Bitcast => {
                let name = match (self.g[operands[0]].ty.scalar, ty.scalar) {
                    (Scalar::Float, Scalar::Int) => "floatBitsToInt".into(),
                    (Scalar::Float, _) => "floatBitsToUint".into(),
                    (Scalar::Int, Scalar::Float) => "intBitsToFloat".into(),
                    (_, Scalar::Float) => "uintBitsToFloat".into(),
                    _ => ty.to_string(),
                };
                format!("{name}({})", self.list(operands))
            }
            Kind::Call(name) => self.call(name, operands),
            Kind::Suffix(suffix) => at_least(self.operand(operands[0]), PRIMARY) + suffix,
            Kind::Index => {
                format!("{}[{}]", at_least(self.operand(operands[0]), PRIMARY), self.expression(operands[1]))
            }
            Kind::Phi(_) => self.target(id),
        };
        (text, PRIMARY)
    }

    fn swizzle(&mut self, id: Id) -> Written {
        let (vector, lanes) = self.g.components(id);
        if lanes.iter().copied().eq(0..self.g[vector].ty.lanes as u8) {
            return self.operand(vector);
        }
        let letters: String = lanes.iter().map(|&lane| ['x', 'y', 'z', 'w'][usize::from(lane) % 4]).collect();
        (format!("{}.{letters}", at_least(self.operand(vector), PRIMARY)), PRIMARY)
    }

    fn call(&mut self, name: &str, operands: &[Id]) -> String {
        self.globals.call(name, operands.first().map_or(1, |&first| self.g[first].ty.lanes));
        // These take scalars for their last operands.
        let first_scalar = match name {
            "min" | "max" | "clamp" => 1,
            "mix" => 2,
            _ => operands.len(),
        };
        let (vectors, rest) = operands.split_at(first_scalar);
        let scalars = rest.iter().map(|&it| self.splatted(it)).collect::<Option<Vec<_>>>();
        format!("{name}({})", self.list(&[vectors, scalars.as_deref().unwrap_or(rest)].concat()))
    }

    fn infix(&mut self, a: Id, mut operator: &'static str, b: Id) -> Written {
        let is_shift = matches!(operator, "<<" | ">>");
        let (a, b) = match self.splatted(b) {
            Some(scalar) => (a, scalar),
            None => (self.splatted(a).filter(|_| !is_shift).unwrap_or(a), b),
        };
        let (mut left, mut right, own) = (self.operand(a), self.operand(b), level(operator));
        // A minus sign before a whole term, or before its first factor, may stand for the sum's sign.
        let is_negative = |(text, level): &Written| text.starts_with('-') && *level > own;
        if operator == "+" && is_negative(&left) && !is_negative(&right) {
            (left, right) = (right, left);
        }
        if matches!(operator, "+" | "-") && is_negative(&right) {
            (operator, right.0) = (if operator == "+" { "-" } else { "+" }, right.0[1..].into());
        }
        let is_bitwise = is_shift || matches!(operator, "&" | "|" | "^");
        let least = match operator {
            "||" => level("&&") + 1,
            _ if is_bitwise => PREFIX,
            _ => own + 1,
        };
        let left = if left.1 == own && !is_shift { left.0 } else { at_least(left, least) };
        (format!("{left} {operator} {}", at_least(right, least)), own)
    }

    /// The compound assignment that gives a variable a value, if there is one.
    pub(super) fn update(&mut self, variable: Id, value: Id) -> Option<String> {
        let (value, lanes) = self.g.components(value);
        let (name, node) = (self.expression(variable), &self.g[value]);
        let is_own = |&it: &Id| self.g.components(it) == self.g.components(variable);
        let is_whole = lanes.iter().copied().eq(0..node.ty.lanes as u8)
            && node.class != Class::Cheap
            && !self.schedule.is_variable(value);
        let (Kind::Infix(operator), true) = (&node.kind, is_whole && node.ty.scalar != Scalar::Bool) else {
            return None;
        };
        let other = match node.operands[..] {
            [a, b] if is_own(&a) => b,
            [a, b] if is_own(&b) && matches!(*operator, "+" | "*") => a,
            _ => return None,
        };
        Some(match (*operator, self.expression(self.splatted(other).unwrap_or(other)).as_str()) {
            ("+", "1" | "1u") => format!("{name}++"),
            ("-", "1" | "1u") => format!("{name}--"),
            (operator, other) => format!("{name} {operator}= {other}"),
        })
    }
}
