//! Operations that read other lanes.

use maxrec_ir::{Op, Value};

use super::builder::Builder;
use crate::Target;
use crate::graph::{Class, Id, Ids, Kind};
use crate::ty::Scalar;

impl Builder<'_, '_> {
    pub(super) fn across_lanes(&mut self, value: Value) -> Id {
        let (inst, is_vulkan) = (self.f[value], self.globals.target() == Target::Vulkan);
        let [a, b, _] = inst.args;
        let (name, extension, lane) = match inst.op {
            Op::Ddx | Op::Ddy => {
                let (name, operand) =
                    (if inst.op == Op::Ddx { "dFdxFine" } else { "dFdyFine" }, self.word(a, Scalar::Float));
                return self.g.componentwise(Kind::Call(name.into()), Scalar::Float, &[operand], Class::Pinned);
            }
            Op::IsDemoted if is_vulkan => {
                self.globals.require("GL_EXT_demote_to_helper_invocation");
                return self.g.call("helperInvocationEXT", Scalar::Bool, &[], Class::Pinned);
            }
            Op::IsDemoted => {
                return self.g.add(Kind::Name("gl_HelperInvocation".into()), Scalar::Bool, &[], Class::Pinned);
            }
            Op::HostBallot => return self.ballot(a),
            Op::QuadBroadcast => {
                ("subgroupQuadBroadcast", "GL_KHR_shader_subgroup_quad", Some(self.g.literal(Scalar::Uint, inst.imm)))
            }
            Op::QuadSwap => {
                let names = ["subgroupQuadSwapHorizontal", "subgroupQuadSwapVertical", "subgroupQuadSwapDiagonal"];
                (names[(inst.imm as usize + 2) % 3], "GL_KHR_shader_subgroup_quad", None)
            }
            _ if is_vulkan => ("subgroupShuffle", "GL_KHR_shader_subgroup_shuffle", Some(self.word(b, Scalar::Uint))),
            _ => ("readInvocationARB", "GL_ARB_shader_ballot", Some(self.word(b, Scalar::Uint))),
        };
        self.globals.require(extension);
        let scalar = self.choice_type(value, &[a]);
        let operands: Ids = [self.word(a, scalar)].into_iter().chain(lane).collect();
        self.g.call(name, scalar, &operands, Class::Pinned)
    }

    fn ballot(&mut self, condition: Value) -> Id {
        let (name, extensions): (_, &[_]) = match self.globals.target() {
            Target::Vulkan => ("subgroupBallot", &["GL_KHR_shader_subgroup_ballot"]),
            _ => ("ballot", &["GL_ARB_shader_ballot", "GL_ARB_gpu_shader_int64"]),
        };
        extensions.iter().for_each(|extension| self.globals.require(extension));
        let condition = self.word(condition, Scalar::Bool);
        self.g.call(name, Scalar::Uint.times(4), &[condition], Class::Pinned)
    }
}
