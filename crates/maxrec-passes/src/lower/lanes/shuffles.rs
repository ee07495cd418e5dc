//! A warp's shuffle, from the host's quad operations, its shuffles or its derivatives.

use maxrec_interface::{Context, Features, Stage};
use maxrec_ir::{Build, Builtin, Field, Inst, Op, ShuffleMode, Value};

use super::subgroup::{builtin, lanes_with, quad_lane, report_narrow, shuffle_source, size_is_sure};
use crate::lower::fallback::Fallback;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::quad::QUAD_CONTROL;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "shuffles",
    matches: Ops::of(&[Op::Shuffle]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(shuffle(rw, l.cx, inst))),
};

/// A word of the quad's other column or row. Floats hold each half of it exactly, and so does their derivative.
fn across_quad(rw: &mut Rewriter, word: Value, own: Value, axis: u32) -> Value {
    let side = rw.and(own, 1u32 << axis);
    let is_first = rw.ieq(side, 0);
    let [low, high] = [0, 16].map(|low| {
        let half = rw.ufield(word, Field::new(low, 16));
        let half = rw.u_to_f(half);
        let step = if axis == 0 { rw.ddx(half) } else { rw.ddy(half) };
        rw.f_to_s(step)
    });
    let high = rw.shl(high, 16);
    let step = rw.iadd(low, high);
    let (next, previous) = (rw.iadd(word, step), rw.isub(word, step));
    rw.select(is_first, next, previous)
}

fn shuffle(rw: &mut Rewriter, cx: &Context, inst: Inst) -> Value {
    let ([value, lane, control], mode) = (inst.args, inst.immediate());
    let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
    let group = if within_quad { 4 } else { cx.options().warp_size };
    // Only quad operations are sure to see helper lanes, and only these stages are sure to have them.
    let stage = rw.f.program.stage;
    let has_quads = matches!(stage, Stage::Fragment | Stage::Compute)
        && lanes_with(&rw.f.program, cx, Features::SUBGROUP_QUAD) >= 4;
    match (mode, rw.f.as_literal(lane).filter(|_| within_quad && has_quads)) {
        (ShuffleMode::Index, Some(lane)) => return rw.quad_broadcast(value, lane % 4),
        (ShuffleMode::Butterfly, Some(mask @ 1..4)) => return rw.quad_swap(value, mask),
        _ => {}
    }
    let lanes = lanes_with(&rw.f.program, cx, Features::SUBGROUP_SHUFFLE);
    let by_derivatives = lanes == 1 && stage == Stage::Fragment;
    if group > if by_derivatives { 4 } else { lanes } {
        report_narrow(rw, cx);
    }
    if lanes == 1 && !by_derivatives {
        return value;
    }
    let (source, _) = shuffle_source(rw, cx, mode, lane, control);
    if by_derivatives {
        let own = quad_lane(rw, cx);
        let beside = across_quad(rw, value, own, 0);
        let (column, own_row) = ([value, beside].map(|word| across_quad(rw, word, own, 1)), [value, beside]);
        let apart = rw.xor(source, own);
        let [in_column, in_row] = [1u32, 2].map(|bit| {
            let differs = rw.and(apart, bit);
            rw.ieq(differs, 0)
        });
        let [near, far] = [own_row, column].map(|[same, other]| rw.select(in_column, same, other));
        return rw.select(in_row, near, far);
    }
    let is_sure = size_is_sure(&rw.f.program);
    if lanes == group && is_sure {
        return rw.host_shuffle(value, source);
    }
    let reach = if is_sure || group <= lanes {
        rw.literal(group.min(lanes) - 1)
    } else {
        let size = builtin(rw, Builtin::SubgroupSize, 0);
        nested!(rw, isub(umin(size, group), 1))
    };
    let own = builtin(rw, Builtin::SubgroupLane, 0);
    let (first_lane, place) = (nested!(rw, and(own, not(reach))), rw.and(source, reach));
    let source = rw.or(first_lane, place);
    rw.host_shuffle(value, source)
}
