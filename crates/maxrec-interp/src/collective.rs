//! Instructions in which lanes see each other.

use maxrec_isa::modifiers::{Shuffle, VoteMode};
use maxrec_isa::{Condition, ops};

use crate::Doubts;
use crate::doubts::Marked;
use crate::warp::{LANES, Warp, lanes};

pub(crate) fn shfl(warp: &mut Warp<'_>, mask: u32, op: ops::Shfl) {
    let values: Vec<_> = warp.threads.iter().map(|thread| thread.register(op.a())).collect();
    for index in lanes(mask) {
        let mut lane = warp.lane(index);
        let (b, c) = (lane.get(op.b()) % LANES, lane.get(op.c()));
        let segment = (c >> 8) % LANES;
        let bound = index & segment | (c % LANES) & !segment;
        let source = match op.mode() {
            Shuffle::Index => Some(index & segment | b & !segment).filter(|&source| source <= bound),
            Shuffle::Up => index.checked_sub(b).filter(|&source| source >= bound),
            Shuffle::Down => Some(index + b).filter(|&source| source <= bound),
            Shuffle::Butterfly => Some(index ^ b).filter(|&source| source <= bound),
        };
        lane.set_pred(op.dest_pred(), source.is_some());
        let source = source.unwrap_or(index);
        lane.doubt_if(mask >> source & 1 == 0, Doubts::INACTIVE_LANE);
        lane.put(op.dest(), values[source as usize]);
    }
}

/// Whether a mask has some lanes of a quad and not all, which is where SAM would turn any on.
pub(crate) fn splits_a_quad(mask: u32) -> bool {
    (0..LANES).step_by(4).any(|first| !matches!(mask >> first & 15, 0 | 15))
}

/// The lanes of `mask` in which a condition holds.
pub(crate) fn ballot(warp: &mut Warp<'_>, mask: u32, condition: Condition) -> Marked<u32> {
    lanes(mask).fold(Marked::sure(0), |ballot, index| {
        let lane = warp.lane(index);
        Marked {
            value: ballot.value | u32::from(lane.holds(condition)) << index,
            doubts: ballot.doubts | lane.doubts(),
        }
    })
}

pub(crate) fn vote(warp: &mut Warp<'_>, mask: u32, op: ops::Vote) {
    let ballot = ballot(warp, mask, op.condition());
    let verdict = match op.mode() {
        VoteMode::All => ballot.value == mask,
        VoteMode::Any => ballot.value != 0,
        VoteMode::Equal | VoteMode::Reserved => ballot.value == mask || ballot.value == 0,
    };
    for index in lanes(mask) {
        let mut lane = warp.lane(index);
        lane.set(op.dest(), lane.take(ballot));
        lane.set_pred(op.dest_pred(), verdict);
    }
}
