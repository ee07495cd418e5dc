//! Operations that read other lanes: derivatives, ballots and shuffles.

use maxrec_ir::{Op, Value};
use rspirv::spirv::{Capability, Op as Spv, Scope};

use crate::module::Id;
use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    /// Returns whether the operation is one of these.
    #[inline(never)]
    pub(crate) fn across_lanes(&mut self, value: Value) -> bool {
        let inst = &self.f[value];
        let [a, b, _] = inst.args;
        let (ty, id) = match inst.op {
            Op::Ddx => self.derivative(Spv::DPdxFine, a),
            Op::Ddy => self.derivative(Spv::DPdyFine, a),
            Op::HostBallot => {
                let (ty, operands) =
                    (Ty::U32.times(4), [self.m.uint(Scope::Subgroup as u32), self.scalar(a, Ty::BOOL)]);
                (ty, self.m.compute(Spv::GroupNonUniformBallot, ty, operands))
            }
            Op::HostShuffle => self.other_lane(Spv::GroupNonUniformShuffle, a, |this| this.uint(b)),
            Op::QuadBroadcast => self.other_lane(Spv::GroupNonUniformQuadBroadcast, a, |this| this.m.uint(inst.imm)),
            Op::QuadSwap => {
                self.other_lane(Spv::GroupNonUniformQuadSwap, a, |this| this.m.uint(inst.imm.wrapping_sub(1)))
            }
            _ => return false,
        };
        self.define(value, ty, id);
        true
    }

    fn derivative(&mut self, op: Spv, operand: Value) -> (Ty, Id) {
        self.m.need(Capability::DerivativeControl);
        let operand = self.float(operand);
        (Ty::F32, self.m.compute(op, Ty::F32, [operand]))
    }

    fn other_lane(&mut self, op: Spv, operand: Value, lane: impl FnOnce(&mut Self) -> Id) -> (Ty, Id) {
        let (ty, lane) = (self.common_type(&[operand]), lane(self));
        let operands = [self.m.uint(Scope::Subgroup as u32), self.scalar(operand, ty), lane];
        (ty, self.m.compute(op, ty, operands))
    }
}
