//! Indices, which Maxwell computes as byte addresses.

use maxrec_ir::{Op, Value};

use super::builder::Builder;
use crate::Target;
use crate::graph::{Class, Id, Kind};
use crate::ty::Scalar;

/// The sums and shifts that are looked through.
const DEPTH: u32 = 5;

impl Builder<'_, '_> {
    /// Unless the text is precise, it is without the scale to bytes and back, which only an address that wraps could tell.
    pub(super) fn index(&mut self, value: Value) -> Id {
        if let Some(literal) = self.f.as_literal(value) {
            // A compiler refuses a negative one.
            return self.g.literal(Scalar::Int, literal.min(u32::MAX >> 4));
        }
        let depth = if self.globals.is_precise() { 0 } else { DEPTH };
        let index = self.divided(value, 1, depth).unwrap_or_else(|| self.integer(value));
        if !self.g.is_constant(index) {
            return index;
        }
        // It also refuses any expression that it can see to be out of range, but does not look into a variable.
        let variable = self.g.add(Kind::Convert, Scalar::Int, &[index], Class::Pinned);
        self.evaluate(variable)
    }

    /// An index into local or shared memory. Maxwell guards those itself, so its text needs no clamp.
    pub(super) fn own_index(&mut self, value: Value, last: u32) -> Id {
        let clamp = self.operands_of(value, Op::UMin).filter(|it| self.f.as_literal(it[1]) == Some(last));
        self.index(clamp.filter(|_| self.globals.target() == Target::Uam).map_or(value, |it| it[0]))
    }

    /// A value over a power of two that is seen to divide it.
    fn divided(&mut self, value: Value, divisor: u32, depth: u32) -> Option<Id> {
        let ([a, b, _], op, depth) = (self.f[value].args, self.f[value].op, depth.checked_sub(1));
        let literal = self.f.operands(value).get(1).and_then(|&operand| self.f.as_literal(operand));
        let power = literal.and_then(|shift| 1u32.checked_shl(shift));
        let found = depth.and_then(|depth| match op {
            Op::SShr | Op::UShr => self.divided(a, divisor.checked_mul(power?)?, depth),
            Op::Shl | Op::IMul => {
                let factor = if op == Op::Shl { power } else { literal }.filter(|it| it.is_multiple_of(divisor))?;
                let index = self.divided(a, 1, depth)?;
                Some(self.with_literal(index, "*", factor / divisor))
            }
            Op::IAdd if let Some(term) = literal => {
                let index = self.divided(a, divisor, depth).filter(|_| term.is_multiple_of(divisor))?;
                let term = term.cast_signed() >> divisor.ilog2();
                Some(self.with_literal(index, if term < 0 { "-" } else { "+" }, term.unsigned_abs()))
            }
            Op::IAdd if divisor > 1 => {
                let (a, b) = (self.divided(a, divisor, depth)?, self.divided(b, divisor, depth)?);
                let b = self.g.bitcast(b, self.g[a].ty.scalar);
                Some(self.g.infix(a, "+", b))
            }
            _ => None,
        });
        found.or_else(|| (divisor == 1).then(|| self.integer(value)))
    }

    fn with_literal(&mut self, index: Id, operator: &'static str, number: u32) -> Id {
        if number == u32::from(operator == "*") {
            return index;
        }
        let number = self.g.literal(self.g[index].ty.scalar, number);
        self.g.infix(index, operator, number)
    }
}
