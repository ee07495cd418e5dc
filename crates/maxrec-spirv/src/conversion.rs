//! Words seen as other types: narrow and wide integers, doubles and pairs of halves.

use maxrec_ir::{Field, HalfOp, Op, Value};
use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op as Spv};

use crate::module::Id;
use crate::ty::Ty;
use crate::writer::Writer;

const PAIR: Ty = Ty::U32.times(2);
const HALVES: Ty = Ty::F16.times(2);

impl Writer<'_> {
    /// Gives `None` for what is no conversion that it knows.
    pub(crate) fn conversion(&mut self, value: Value) -> Option<()> {
        let inst = &self.f[value];
        let ([a, b, _], result) = (inst.args, Ty::of(inst.op.result()));
        let (ty, id) = match inst.op {
            Op::Double => {
                let halves = [self.uint(a), self.uint(b)];
                let halves = self.m.compute(Spv::CompositeConstruct, PAIR, halves);
                (result, self.m.compute(Spv::Bitcast, result, [halves]))
            }
            Op::Halves => (PAIR, self.m.compute(Spv::Bitcast, PAIR, [self.slot(a).id])),
            Op::LongToF | Op::LongToD => {
                let words = self.words(a, Ty::U32);
                let integer = self.m.compute(Spv::Bitcast, Ty::U64, [words]);
                (result, self.m.compute(Spv::ConvertUToF, result, [integer]))
            }
            Op::FToLong | Op::DToLong => {
                let real = self.scalar(a, if inst.op == Op::FToLong { Ty::F32 } else { Ty::F64 });
                let integer = self.m.compute(Spv::ConvertFToU, Ty::U64, [real]);
                (PAIR, self.m.compute(Spv::Bitcast, PAIR, [integer]))
            }
            Op::UnpackHalves => {
                let pair = self.uint(a);
                (Ty::F32.times(2), self.extended(Glsl::UnpackHalf2x16, Ty::F32.times(2), pair))
            }
            Op::PackHalves => {
                let pair = self.words(a, Ty::F32);
                (result, self.extended(Glsl::PackHalf2x16, result, pair))
            }
            Op::HalfPairs => (result, self.half_pairs(value)?),
            op @ (Op::UByte | Op::SByte | Op::UShort | Op::SShort) => {
                let (field, mut word) = (inst.immediate::<Field>(), self.uint(a));
                if field.low() > 0 {
                    let low = self.m.uint(field.low());
                    word = self.m.compute(Spv::ShiftRightLogical, result, [word, low]);
                }
                let narrow = if matches!(op, Op::UByte | Op::SByte) { Ty::U8 } else { Ty::U16 };
                let extend = if matches!(op, Op::UByte | Op::UShort) { Spv::UConvert } else { Spv::SConvert };
                let cut = self.m.compute(Spv::UConvert, narrow, [word]);
                (result, self.m.compute(extend, result, [cut]))
            }
            _ => return None,
        };
        self.define(value, ty, id);
        Some(())
    }

    pub(crate) fn as_halves(&mut self, word: Value) -> Id {
        let word = self.uint(word);
        self.m.compute(Spv::Bitcast, HALVES, [word])
    }

    fn half_pairs(&mut self, value: Value) -> Option<Id> {
        let ([a, b, c], op) = (self.f[value].args, self.f[value].immediate());
        let (a, b) = (self.as_halves(a), self.as_halves(b));
        let result = match op {
            HalfOp::Add => self.m.compute(Spv::FAdd, HALVES, [a, b]),
            HalfOp::Sub => self.m.compute(Spv::FSub, HALVES, [a, b]),
            HalfOp::Mul => self.m.compute(Spv::FMul, HALVES, [a, b]),
            HalfOp::Fma => {
                let operands =
                    [self.m.glsl(), Glsl::Fma as u32, a, b, self.as_halves(c.present().unwrap_or(Value::ZERO))];
                self.m.compute(Spv::ExtInst, HALVES, operands)
            }
            HalfOp::Min | HalfOp::Max => {
                let (set, op) = (self.m.glsl(), if op == HalfOp::Min { Glsl::NMin } else { Glsl::NMax });
                self.m.compute(Spv::ExtInst, HALVES, [set, op as u32, a, b])
            }
            _ => return None,
        };
        if self.is_precise(value) {
            self.m.decorate(result, Decoration::NoContraction);
        }
        Some(self.m.compute(Spv::Bitcast, Ty::U32, [result]))
    }
}
