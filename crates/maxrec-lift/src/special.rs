//! Special registers.

use maxrec_interface::{Parameter, Stage};
use maxrec_ir::{Build, Builtin, IoSlot, Value};
use maxrec_isa::modifiers::SpecialRegister;
use maxrec_isa::ops;

use crate::header::invocations;
use crate::state::Lift;

/// The lowest bits of x, y and z in `SR_TID`.
const THREAD_ID_PLACES: [u32; 3] = [0, 16, 26];

impl Lift<'_> {
    pub(crate) fn builtin(&mut self, builtin: Builtin, component: u32) -> Value {
        self.input(None, IoSlot::builtin(builtin, component))
    }

    fn special(&mut self, register: SpecialRegister) -> Value {
        use SpecialRegister::*;
        let (stage, launch) = (self.stage(), self.cx.launch());
        let is_tessellation = matches!(stage, Stage::TessControl | Stage::TessEval);
        match register {
            // A patch's lanes are its invocations. Programs subtract the two to find the patch's first vertex.
            LaneId if stage == Stage::TessControl => self.builtin(Builtin::InvocationId, 0),
            LaneId => self.lane(),
            InvocationId if matches!(stage, Stage::TessControl | Stage::Geometry) => {
                self.builtin(Builtin::InvocationId, 0)
            }
            // Byte 0, the primitive's slot, is 0, so a vertex's address is its number.
            InvocationInfo if stage == Stage::Geometry => self.literal(self.cx.input_topology().vertices() << 16),
            InvocationInfo | PrimitiveType if is_tessellation => {
                let vertices = self.builtin(Builtin::PatchVertices, 0);
                self.shl(vertices, if register == InvocationInfo { 16u32 } else { 8 })
            }
            ThreadKill => {
                let is_helper = self.is_helper();
                self.select(is_helper, u32::MAX, 0)
            }
            TidX | TidY | TidZ if stage == Stage::Compute => {
                self.builtin(Builtin::LocalInvocationId, register as u32 - TidX as u32)
            }
            CtaIdX | CtaIdY | CtaIdZ if stage == Stage::Compute => {
                self.builtin(Builtin::WorkgroupId, register as u32 - CtaIdX as u32)
            }
            Tid if stage == Stage::Compute => (0..).zip(THREAD_ID_PLACES).fold(Value::ZERO, |packed, (axis, place)| {
                let id = self.builtin(Builtin::LocalInvocationId, axis);
                let id = self.shl(id, place);
                self.or(packed, id)
            }),
            Ntid if stage == Stage::Compute => self.stand_in(invocations(&launch)),
            SharedSize if stage == Stage::Compute => self.stand_in(launch.shared_bytes),
            LocalLowSize if stage == Stage::Compute => self.stand_in(launch.local_bytes),
            EqMask | LtMask | LeMask | GtMask | GeMask => {
                let lane = self.lane();
                let from_lane = match register {
                    EqMask => 1,
                    LtMask | GeMask => u32::MAX,
                    _ => u32::MAX - 1,
                };
                let mask = self.shl(from_lane, lane);
                if matches!(register, LtMask | LeMask) { self.not(mask) } else { mask }
            }
            OrderingTicket if stage == Stage::Fragment => self.ordering_ticket(),
            YDirection => self.f.load_parameter(self.cx, Parameter::YDirection),
            WScaleFactorXy | WScaleFactorZ => self.stand_in(1f32.to_bits()),
            _ => self.stand_in(0),
        }
    }

    pub(crate) fn special_register(&mut self, op: ops::S2r) {
        let value = self.special(op.register());
        self.set_reg(op.dest(), value);
    }

    pub(crate) fn clock_register(&mut self, op: ops::Cs2r) {
        let value = self.special(op.register());
        self.set_reg(op.dest(), value);
    }

    pub(crate) fn program_counter(&mut self, op: ops::Lepc) {
        self.unconfirmed();
        let address = self.literal(self.code.origin(self.cx).wrapping_add(self.f.address));
        self.set_reg(op.dest(), address);
    }
}
