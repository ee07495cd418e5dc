//! Barriers of memory and of workgroups.

use maxrec_interface::{ApproximationKind, Stage};
use maxrec_ir::{AtomicOp, Build, Scope, Space, Width};
use maxrec_isa::modifiers::{self, BarrierOp, BarrierReduce, BarrierState};
use maxrec_isa::{Source, ops};

use crate::header::invocations;
use crate::state::{Flag, Lift};

impl Lift<'_> {
    pub(crate) fn memory_barrier(&mut self, op: ops::Membar) {
        self.fence(if op.scope() == modifiers::Scope::Workgroup { Scope::Workgroup } else { Scope::Device });
    }

    pub(crate) fn workgroup_barrier(&mut self, op: ops::Bar) {
        if self.stage() == Stage::TessControl && matches!(op.op(), BarrierOp::Sync | BarrierOp::SyncAll) {
            // Lowering puts a barrier wherever a patch's invocations read each other's outputs.
            return;
        }
        self.expect_stage(Stage::Compute);
        let invocations = invocations(&self.cx.launch());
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
        self.set_cc_flag(Flag::Barrier, verdict);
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
