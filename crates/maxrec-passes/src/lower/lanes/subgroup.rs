//! Warps on the host's subgroups. A wider subgroup holds several warps. With a narrower one, or none, a
//! compute program still sees whole warps. A fragment program keeps exact quads, and all else is reported.

use maxrec_interface::{ApproximationKind, Context, Dialect, Features, Stage};
use maxrec_ir::{Build, Builtin, Function, Inst, IoSlot, Op, Program, ShuffleMode, Value};

use crate::quad::QUAD_CONTROL;
use crate::rewrite::Rewriter;

const WHOLE_WARPS: Features = Features::SUBGROUP_BALLOT.union(Features::SUBGROUP_SHUFFLE);

pub(super) fn builtin(rw: &mut Rewriter, builtin: Builtin, component: u32) -> Value {
    rw.input(None, IoSlot::builtin(builtin, component))
}

/// The lanes over which the host has some operations in this stage.
pub(super) fn lanes_with(program: &Program, cx: &Context, features: Features) -> u32 {
    let has_subgroups =
        cx.host().subgroup_stages().contains(program.stage.into()) && !cx.keeps_to(Dialect::NO_SUBGROUPS);
    if has_subgroups && cx.has(features) { cx.host().subgroup_size() } else { 1 }
}

/// Only a compute pipeline can require its subgroup size on all drivers. Other stages must work with any.
pub(super) fn size_is_sure(program: &Program) -> bool {
    program.stage == Stage::Compute
}

/// Whether the host's operations do not span a warp.
pub(super) fn is_narrow(program: &Program, cx: &Context) -> bool {
    lanes_with(program, cx, WHOLE_WARPS) < cx.options().warp_size
}

pub(super) fn report_narrow(rw: &mut Rewriter, cx: &Context) {
    rw.f.approximate_without(cx.lacking(WHOLE_WARPS), ApproximationKind::NarrowWarp);
}

/// Whether an instruction reads lanes that the host's own operations may not reach.
pub(super) fn reaches_past_subgroup(f: &Function, cx: &Context, inst: &Inst) -> bool {
    match inst.op {
        Op::Shuffle if f.as_literal(inst.args[2]) == Some(QUAD_CONTROL) => {
            lanes_with(&f.program, cx, Features::SUBGROUP_SHUFFLE) < 4
        }
        op => matches!(op, Op::Ballot | Op::Shuffle),
    }
}

pub(super) fn unreported_lane(rw: &mut Rewriter, cx: &Context) -> Value {
    let lanes = lanes_with(&rw.f.program, cx, Features::empty());
    let number = match rw.f.program.stage {
        Stage::Compute if is_narrow(&rw.f.program, cx) => builtin(rw, Builtin::LocalInvocationIndex, 0),
        Stage::Fragment if lanes == 1 => {
            let [x, y] = [0, 1].map(|axis| {
                let coordinate = builtin(rw, Builtin::FragCoord, axis);
                let pixel = rw.f_to_u(coordinate);
                let parity = rw.and(pixel, 1);
                rw.shl(parity, axis)
            });
            return rw.or(x, y);
        }
        _ if lanes == 1 => return Value::ZERO,
        _ if lanes == cx.options().warp_size && size_is_sure(&rw.f.program) => {
            return builtin(rw, Builtin::SubgroupLane, 0);
        }
        _ => builtin(rw, Builtin::SubgroupLane, 0),
    };
    rw.and(number, cx.options().warp_size - 1)
}

pub(super) fn lane(rw: &mut Rewriter, cx: &Context) -> Value {
    if rw.f.program.stage != Stage::Compute && lanes_with(&rw.f.program, cx, Features::empty()) < cx.options().warp_size
    {
        report_narrow(rw, cx);
    }
    unreported_lane(rw, cx)
}

pub(super) fn quad_lane(rw: &mut Rewriter, cx: &Context) -> Value {
    let has_quads = rw.f.program.stage == Stage::Fragment || lanes_with(&rw.f.program, cx, Features::empty()) >= 4;
    let lane = if has_quads { unreported_lane(rw, cx) } else { lane(rw, cx) };
    rw.and(lane, 3)
}

/// The lane that a shuffle reads, and whether that is the one asked for and not, for lack of it, the own.
pub(super) fn shuffle_source(
    rw: &mut Rewriter,
    cx: &Context,
    mode: ShuffleMode,
    lane: Value,
    control: Value,
) -> (Value, Value) {
    let last = cx.options().warp_size - 1;
    let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
    let own = if within_quad { quad_lane(rw, cx) } else { self::lane(rw, cx) };
    let (operand, clamp, segment_mask) = (rw.and(lane, last), rw.and(control, last), rw.ushr(control, 8));
    let segment_mask = rw.and(segment_mask, last);
    let (first, within) = (rw.and(own, segment_mask), rw.not(segment_mask));
    let clamp = rw.and(clamp, within);
    let bound = rw.or(first, clamp);
    let source = match mode {
        ShuffleMode::Up => rw.isub(own, operand),
        ShuffleMode::Down => rw.iadd(own, operand),
        ShuffleMode::Butterfly => rw.xor(own, operand),
        ShuffleMode::Index => {
            let position = rw.and(operand, within);
            rw.or(first, position)
        }
        _ => return (own, Value::FALSE),
    };
    let in_range = if mode == ShuffleMode::Up { rw.sle(bound, source) } else { rw.sle(source, bound) };
    (rw.select(in_range, source, own), in_range)
}
