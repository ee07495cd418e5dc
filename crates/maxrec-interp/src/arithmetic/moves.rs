//! Moves between registers, predicates and condition codes.

use maxrec_isa::{Pred, ops};

use crate::lane::{Flag, Lane, combine};

pub(crate) fn mov(lane: &mut Lane<'_>, op: ops::Mov) {
    if op.lanes() >> (lane.number % 4) & 1 != 0 {
        lane.put(op.dest(), lane.peek(op.b()));
    }
}

pub(crate) fn sel(lane: &mut Lane<'_>, op: ops::Sel) {
    lane.put(op.dest(), if lane.holds(op.condition()) { lane.peek(op.a()) } else { lane.peek(op.b()) });
}

fn marked_bits(mask: u32) -> impl Iterator<Item = u8> {
    (0..8).filter(move |bit| mask >> bit & 1 != 0)
}

/// A bit that stands for no predicate or flag reads as zero.
pub(crate) fn p2r(lane: &mut Lane<'_>, op: ops::P2r) {
    let mut value = lane.get(op.a());
    for bit in marked_bits(lane.get(op.b())) {
        let result = match (op.flags(), Flag::ALL.get(usize::from(bit))) {
            (true, flag) => flag.is_some_and(|&flag| lane.flag(flag)),
            (false, _) => !Pred(bit).is_true() && lane.pred(Pred(bit)),
        };
        let place = 8 * op.byte() + u32::from(bit);
        value = value & !(1 << place) | u32::from(result) << place;
    }
    lane.set(op.dest(), value);
}

pub(crate) fn r2p(lane: &mut Lane<'_>, op: ops::R2p) {
    let byte = lane.get(op.a()) >> (8 * op.byte());
    for bit in marked_bits(lane.get(op.b())) {
        match (op.flags(), Flag::ALL.get(usize::from(bit))) {
            (true, Some(&flag)) => lane.set_flag(flag, byte >> bit & 1 != 0),
            (true, None) => {}
            (false, _) => lane.set_pred(Pred(bit), byte >> bit & 1 != 0),
        }
    }
}

pub(crate) fn pset(lane: &mut Lane<'_>, op: ops::Pset) {
    let result = combine(op.op(), lane.holds(op.a()), lane.holds(op.b()));
    lane.set_bool(op.dest(), combine(op.combine(), result, lane.holds(op.condition())), op.bool_float(), op.cc());
}

pub(crate) fn psetp(lane: &mut Lane<'_>, op: ops::Psetp) {
    let (a, b) = (lane.holds(op.a()), lane.holds(op.b()));
    let results = [a, !a].map(|a| combine(op.op(), a, b));
    lane.set_combined([op.dest_pred(), op.dest_pred2()], results, op.combine(), op.condition());
}

pub(crate) fn cset(lane: &mut Lane<'_>, op: ops::Cset) {
    let result = combine(op.combine(), lane.passes(op.test()), lane.holds(op.condition()));
    lane.set_bool(op.dest(), result, op.bool_float(), op.cc());
}

pub(crate) fn csetp(lane: &mut Lane<'_>, op: ops::Csetp) {
    let result = lane.passes(op.test());
    lane.set_combined([op.dest_pred(), op.dest_pred2()], [result, !result], op.combine(), op.condition());
}
