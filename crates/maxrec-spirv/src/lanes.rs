//! Operations that read other lanes: derivatives, ballots and shuffles.

use maxrec_ir::{Op, Value};
use rspirv::spirv::{Capability, Op as Spv, Scope};

use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    #[inline(never)]
    pub(crate) fn across_lanes(&mut self, value: Value) {
        let inst = &self.f[value];
        let [a, b, _] = inst.args;
        let (ty, id) = match inst.op {
            Op::Ddx | Op::Ddy => {
                self.m.need(Capability::DerivativeControl);
                let (op, operand) = (if inst.op == Op::Ddx { Spv::DPdxFine } else { Spv::DPdyFine }, self.float(a));
                (Ty::F32, self.m.compute(op, Ty::F32, [operand]))
            }
            Op::HostBallot => {
                let (ty, operands) =
                    (Ty::U32.times(4), [self.m.uint(Scope::Subgroup as u32), self.scalar(a, Ty::BOOL)]);
                (ty, self.m.compute(Spv::GroupNonUniformBallot, ty, operands))
            }
            _ => {
                let ty = self.common_type(&[a]);
                let (op, lane) = match inst.op {
                    Op::HostShuffle => (Spv::GroupNonUniformShuffle, self.uint(b)),
                    Op::QuadBroadcast => (Spv::GroupNonUniformQuadBroadcast, self.m.uint(inst.imm)),
                    _ => (Spv::GroupNonUniformQuadSwap, self.m.uint(inst.imm.wrapping_sub(1))),
                };
                let operands = [self.m.uint(Scope::Subgroup as u32), self.scalar(a, ty), lane];
                (ty, self.m.compute(op, ty, operands))
            }
        };
        self.define(value, ty, id);
    }
}
