//! A workgroup's barriers, which count whole warps.

use maxrec_isa::modifiers::{BarrierOp, BarrierReduce, BarrierState};
use maxrec_isa::ops;

use crate::Doubts;
use crate::collective::ballot;
use crate::doubts::Marked;
use crate::error::{ErrorKind, Step};
use crate::warp::{LANES, Warp, lanes};

const BARRIERS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Barrier {
    arrived: u32,
    /// The warps awaited, or zero for all that have not ended.
    expected: u32,
    reduce: Option<BarrierReduce>,
    /// The threads that voted for and against.
    votes: [u32; 2],
    doubts: Doubts,
}

#[derive(Default)]
pub(crate) struct Barriers([Barrier; BARRIERS]);

impl Barriers {
    /// Gives the doubts on the whole run.
    pub(crate) fn arrive(&mut self, warp: &mut Warp<'_>, mask: u32, op: ops::Bar) -> Doubts {
        let Some(first) = lanes(mask).next() else { return Doubts::empty() };
        let has_diverged = mask != warp.live();
        let lane = warp.lane(first);
        let (index, threads) = (lane.get(op.a()) as usize % BARRIERS, lane.get(op.b()) & 0xfff);
        let doubts = lane.doubts() | Doubts::BARRIER.when(has_diverged);

        let barrier = &mut self.0[index];
        barrier.arrived += 1;
        barrier.expected = if op.op() == BarrierOp::SyncAll { 0 } else { threads.div_ceil(LANES) };
        if op.op() == BarrierOp::Scan {
            warp.reduction = Marked { value: (barrier.votes[0], barrier.votes[0] != 0), doubts: Doubts::BARRIER };
        }
        if matches!(op.op(), BarrierOp::Reduce | BarrierOp::Scan) {
            let ballot = ballot(warp, mask, op.condition());
            barrier.votes[0] += ballot.value.count_ones();
            barrier.votes[1] += (mask & !ballot.value).count_ones();
            barrier.doubts |= ballot.doubts;
            barrier.reduce = (op.op() == BarrierOp::Reduce).then_some(op.reduce());
        }
        warp.waiting = (op.op() != BarrierOp::Arrive).then_some(index);
        doubts
    }

    /// Lets the warps of each complete barrier go on.
    pub(crate) fn release(&mut self, warps: &mut [Warp<'_>]) {
        let live = warps.iter().filter(|warp| !warp.has_ended()).count() as u32;
        for (index, barrier) in self.0.iter_mut().enumerate() {
            if barrier.arrived < if barrier.expected == 0 { live } else { barrier.expected } {
                continue;
            }
            let Barrier { reduce, votes: [yes, no], doubts, .. } = std::mem::take(barrier);
            let result = reduce.map(|reduce| match reduce {
                BarrierReduce::Count | BarrierReduce::Reserved => (yes, yes != 0),
                BarrierReduce::And => (if no == 0 { u32::MAX } else { 0 }, no == 0),
                BarrierReduce::Or => (if yes != 0 { u32::MAX } else { 0 }, yes != 0),
            });
            for warp in warps.iter_mut().filter(|warp| warp.waiting == Some(index)) {
                warp.waiting = None;
                warp.reduction =
                    result.map_or(warp.reduction, |value| Marked { value, doubts: doubts | Doubts::BARRIER });
            }
        }
    }
}

pub(crate) fn b2r(warp: &mut Warp<'_>, mask: u32, op: ops::B2r) -> Step {
    let reduction = warp.reduction;
    for index in lanes(mask) {
        if op.state() != BarrierState::Result {
            return Err(ErrorKind::Unsupported);
        }
        let mut lane = warp.lane(index);
        let (count, verdict) = lane.take(reduction);
        lane.set(op.dest(), count);
        lane.set_pred(op.dest_pred(), verdict);
    }
    Ok(())
}
