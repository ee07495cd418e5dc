//! What the methods of [`Build`] take as an operand.

use crate::{Build, Operand, Value};

impl Operand for Value {
    #[inline(always)]
    fn value(self, _: &mut (impl Build + ?Sized)) -> Value {
        self
    }
}

impl Operand for Option<Value> {
    #[inline(always)]
    fn value(self, _: &mut (impl Build + ?Sized)) -> Value {
        self.unwrap_or(Value::NONE)
    }
}

impl Operand for u32 {
    #[inline(always)]
    fn value(self, builder: &mut (impl Build + ?Sized)) -> Value {
        if self == 0 { Value::ZERO } else { builder.literal(self) }
    }
}

impl Operand for f32 {
    #[inline(always)]
    fn value(self, builder: &mut (impl Build + ?Sized)) -> Value {
        self.to_bits().value(builder)
    }
}

impl Operand for bool {
    #[inline(always)]
    fn value(self, _: &mut (impl Build + ?Sized)) -> Value {
        Value::from_bool(self)
    }
}
