//! Special registers, warp operations, barriers and discarding.

use maxrec_interface::{ApproximationKind, Parameter, Stage};
use maxrec_ir::{AtomicOp, Build, Builtin, Port, Scope, ShuffleMode, Space, Value, Width};
use maxrec_isa::modifiers::{self, BarrierOp, BarrierReduce, BarrierState, SpecialRegister, VoteMode};
use maxrec_isa::{Condition, Source, ops};

use crate::state::{Flag, Lift};

impl Lift<'_> {
    pub(crate) fn builtin(&mut self, builtin: Builtin, component: u32) -> Value {
        self.input(None, Port::builtin(builtin, component))
    }

    /// A value that the host does not expose.
    pub(crate) fn fixed_value(&mut self, bits: u32) -> Value {
        self.f.approximate(ApproximationKind::FixedValue);
        self.literal(bits)
    }

    fn special(&mut self, register: SpecialRegister) -> Value {
        use SpecialRegister::*;
        let (stage, launch) = (self.stage(), self.request.launch);
        let is_tessellation = matches!(stage, Stage::TessControl | Stage::TessEval);
        match register {
            // A patch's lanes are its invocations. Programs subtract the two to find the patch's first vertex.
            LaneId if stage == Stage::TessControl => self.builtin(Builtin::InvocationId, 0),
            LaneId => self.lane(),
            InvocationId if matches!(stage, Stage::TessControl | Stage::Geometry) => {
                self.builtin(Builtin::InvocationId, 0)
            }
            // Byte 0, the primitive's slot, is 0, so a vertex's address is its number.
            InvocationInfo if stage == Stage::Geometry => {
                self.literal(self.request.state.input_topology.vertices() << 16)
            }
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
            Tid if stage == Stage::Compute => (0..).zip([0u32, 16, 26]).fold(Value::ZERO, |packed, (axis, place)| {
                let id = self.builtin(Builtin::LocalInvocationId, axis);
                let id = self.shl(id, place);
                self.or(packed, id)
            }),
            Ntid if stage == Stage::Compute => self.fixed_value(launch.workgroup_size.into_iter().product()),
            SharedSize if stage == Stage::Compute => self.fixed_value(launch.shared_bytes),
            LocalLowSize if stage == Stage::Compute => self.fixed_value(launch.local_bytes),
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
            YDirection => self.f.supplied(&self.request.parameters, Parameter::YDirection),
            WScaleFactorXy | WScaleFactorZ => self.fixed_value(1f32.to_bits()),
            _ => self.fixed_value(0),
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
        self.f.program.reads.address = true;
        let address = self.literal(self.code.origin().wrapping_add(self.f.address));
        self.set_reg(op.dest(), address);
    }

    pub(crate) fn warp_shuffle(&mut self, op: ops::Shfl) {
        let (value, lane, control) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let mode = match op.mode() {
            modifiers::Shuffle::Index => ShuffleMode::Index,
            modifiers::Shuffle::Up => ShuffleMode::Up,
            modifiers::Shuffle::Down => ShuffleMode::Down,
            modifiers::Shuffle::Butterfly => ShuffleMode::Butterfly,
        };
        let result = self.shuffle(value, lane, control, mode);
        self.set_reg(op.dest(), result);
        if !op.dest_pred().is_true() {
            let in_range = self.shuffle_in_range(lane, control, mode);
            self.set_pred(op.dest_pred(), in_range);
        }
    }

    pub(crate) fn warp_vote(&mut self, op: ops::Vote) {
        let holds = self.condition(op.condition());
        let fails = self.negate(holds);
        let (ayes, noes) = (self.ballot(holds), self.ballot(fails));
        let verdict = match op.mode() {
            VoteMode::All => self.ieq(noes, 0),
            VoteMode::Any => self.ine(ayes, 0),
            VoteMode::Equal => {
                let fewer = self.umin(ayes, noes);
                self.ieq(fewer, 0)
            }
            VoteMode::Reserved => self.reserved(),
        };
        self.set_reg(op.dest(), ayes);
        self.set_pred(op.dest_pred(), verdict);
    }

    /// The host runs a quad's helper lanes wherever control has not parted within it, and nowhere else.
    pub(crate) fn all_quad_lanes(&mut self, _: ops::Sam) {
        self.f.approximate(ApproximationKind::QuadLanes);
    }

    pub(crate) fn kill_fragment(&mut self, op: ops::Kil) {
        self.expect_stage(Stage::Fragment);
        if !self.header.is_some_and(|header| header.kills()) {
            return;
        }
        match self.holds(Condition::ALWAYS, op.test()) {
            Value::TRUE => self.discard(),
            condition => {
                self.if_then(condition);
                self.discard();
                self.end()
            }
        };
    }

    pub(crate) fn memory_barrier(&mut self, op: ops::Membar) {
        self.fence(if op.scope() == modifiers::Scope::Workgroup { Scope::Workgroup } else { Scope::Device });
    }

    pub(crate) fn workgroup_barrier(&mut self, op: ops::Bar) {
        if self.stage() == Stage::TessControl && matches!(op.op(), BarrierOp::Sync | BarrierOp::SyncAll) {
            // Lowering puts a barrier wherever a patch's invocations read each other's outputs.
            return;
        }
        self.expect_stage(Stage::Compute);
        let invocations = self.request.launch.workgroup_size.into_iter().fold(1, u32::wrapping_mul);
        let threads = match op.b() {
            Source::Immediate(threads) => Some(threads),
            Source::Register(reg) if reg.is_zero() => Some(0),
            _ => None,
        };
        if op.op() == BarrierOp::Arrive || !threads.is_some_and(|threads| threads == 0 || threads >= invocations) {
            self.f.approximate(ApproximationKind::Barrier);
        }
        match op.op() {
            // Waiting as well is the nearest that the host has to arriving.
            BarrierOp::Sync | BarrierOp::SyncAll | BarrierOp::Arrive => _ = self.barrier(),
            BarrierOp::Reduce | BarrierOp::Scan => self.reducing_barrier(op, invocations),
            BarrierOp::Reserved => _ = self.reserved(),
        }
    }

    /// Counts the invocations in which a condition holds, in a word added to shared memory.
    fn reducing_barrier(&mut self, op: ops::Bar, invocations: u32) {
        self.unconfirmed();
        let shared_bytes = &mut self.f.program.execution.shared_bytes;
        let offset = *self.barrier_word.get_or_insert_with(|| {
            *shared_bytes = shared_bytes.next_multiple_of(4) + 4;
            *shared_bytes - 4
        });
        let holds = self.condition(op.condition());
        let (word, vote) = (self.address(0, offset, None, Space::Shared), self.select(holds, 1, 0));
        self.atomic(word, 0, None, AtomicOp::Exchange);
        self.barrier();
        let earlier = self.atomic(word, vote, None, AtomicOp::Add);
        self.barrier();
        let total = self.load(word, Width::WORD);
        self.barrier();
        let verdict = if op.reduce() == BarrierReduce::And { self.ieq(total, invocations) } else { self.ine(total, 0) };
        let count = match op.reduce() {
            _ if op.op() == BarrierOp::Scan => earlier,
            BarrierReduce::Count => total,
            BarrierReduce::And | BarrierReduce::Or => self.select(verdict, u32::MAX, 0),
            BarrierReduce::Reserved => self.reserved(),
        };
        self.set_barrier_count(count);
        self.set_code(Flag::Barrier, verdict);
    }

    pub(crate) fn barrier_result(&mut self, op: ops::B2r) {
        if op.state() != BarrierState::Result {
            return self.unsupported("only system code saves a barrier's state, and no public source says how");
        }
        self.unconfirmed();
        let (count, verdict) = (self.barrier_count(), self.flag(Flag::Barrier));
        self.set_reg(op.dest(), count);
        self.set_pred(op.dest_pred(), verdict);
    }
}
