//! How the lanes of a warp that spans several subgroups see each other: through words added to shared memory.
//!
//! Every invocation of the workgroup must take part in each exchange, which running in lockstep ensures.

use maxrec_interface::Context;
use maxrec_ir::{Array, AtomicOp, Build, Builtin, IoSlot, Program, Space, Value, View, Width};

/// A word of votes for each warp, then a word for each invocation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exchange {
    first_word: u32,
    invocations: u32,
    lanes: u32,
}

/// The largest workgroup that Maxwell has.
const MOST_INVOCATIONS: u32 = 1024;

pub(crate) fn invocations(program: &Program) -> u32 {
    program.execution.workgroup_size.into_iter().fold(1, u32::saturating_mul).clamp(1, MOST_INVOCATIONS)
}

fn invocation(b: &mut impl Build) -> Value {
    b.input(None, IoSlot::builtin(Builtin::LocalInvocationIndex, 0))
}

impl Exchange {
    /// Its words follow the guest's shared memory.
    pub(crate) fn new(program: &Program, cx: &Context) -> Self {
        let first_word = program.guest_shared_bytes.unwrap_or_default().next_multiple_of(16) / 4;
        Self { first_word, invocations: invocations(program), lanes: cx.options().warp_size }
    }

    pub(crate) fn bytes(self) -> u32 {
        (4 * self.warps() * (1 + self.lanes)).next_multiple_of(16)
    }

    /// The bytes of shared memory up to its end.
    pub(crate) fn end(self) -> u32 {
        4 * self.first_word + self.bytes()
    }

    fn warps(self) -> u32 {
        self.invocations.div_ceil(self.lanes)
    }

    fn word(self, b: &mut impl Build, index: Value) -> Value {
        let index = b.iadd(index, self.first_word);
        b.element(index, None, Array(Space::Shared, View::U32))
    }

    /// Sets this lane's bit of its warp's word, waits for the others, and returns the warp's number.
    fn vote(self, b: &mut impl Build, holds: Value) -> Value {
        let own = invocation(b);
        let (warp, lane) = (b.ushr(own, self.lanes.ilog2()), b.and(own, self.lanes - 1));
        let (word, bit) = (self.word(b, warp), b.shl(1, lane));
        let (others, vote) = (b.not(bit), b.select(holds, bit, 0));
        b.atomic(word, others, None, AtomicOp::And);
        b.atomic(word, vote, None, AtomicOp::Or);
        b.barrier();
        warp
    }

    /// A warp's votes. In the last warp, the bits of lanes that do not exist were never written.
    fn votes(self, b: &mut impl Build, warp: Value) -> Value {
        let word = self.word(b, warp);
        let (votes, is_last) = (b.load(word, Width::WORD), b.ieq(warp, self.warps() - 1));
        let all = u32::MAX >> (32 - self.lanes);
        let lanes = b.select(is_last, all >> (self.warps() * self.lanes - self.invocations), all);
        b.and(votes, lanes)
    }

    pub(crate) fn ballot(self, b: &mut impl Build, holds: Value) -> Value {
        let warp = self.vote(b, holds);
        let votes = self.votes(b, warp);
        b.barrier();
        votes
    }

    /// Whether a condition fails in all invocations of the workgroup.
    pub(crate) fn none(self, b: &mut impl Build, holds: Value) -> Value {
        self.vote(b, holds);
        let all_votes = (0..self.warps()).fold(Value::ZERO, |all_votes, warp| {
            let warp = b.literal(warp);
            let votes = self.votes(b, warp);
            b.or(all_votes, votes)
        });
        b.barrier();
        b.ieq(all_votes, 0)
    }

    /// `value` from a lane of this warp or quad, which has `group` lanes.
    pub(crate) fn shuffle(self, b: &mut impl Build, value: Value, lane: Value, group: u32) -> Value {
        let own = invocation(b);
        let first_lane = b.and(own, !(group - 1));
        let [own, source] = [own, b.or(first_lane, lane)].map(|invocation| {
            let index = b.iadd(invocation, self.warps());
            self.word(b, index)
        });
        b.store(own, value, Width::WORD);
        b.barrier();
        let result = b.load(source, Width::WORD);
        b.barrier();
        result
    }
}
