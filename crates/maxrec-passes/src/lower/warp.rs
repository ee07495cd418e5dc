//! Warps on the host's subgroups. A wider subgroup holds several warps. With a narrower one, or none, a
//! compute program still sees whole warps. A fragment program keeps exact quads, and all else is reported.

use maxrec_interface::{ApproximationKind, Features, Stage};
use maxrec_ir::{
    Build, Builtin, Field, FloatMode, Function, Immediate, Inst, IoSlot, Op, Rounding, ShuffleMode, Value,
};

use super::Lowering;
use crate::rewrite::Rewriter;

/// The control operand that keeps a shuffle within its quad.
pub(crate) const QUAD_CONTROL: u32 = 0x1c03;
const WHOLE_WARPS: Features = Features::SUBGROUP_BALLOT.union(Features::SUBGROUP_SHUFFLE);

fn builtin(rw: &mut Rewriter, builtin: Builtin, component: u32) -> Value {
    rw.input(None, IoSlot::builtin(builtin, component))
}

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

impl Lowering<'_> {
    pub(super) fn warp_size(&self) -> u32 {
        self.request.options.warp_size
    }

    /// The lanes over which the host has some operations in this stage.
    fn lanes_with(&self, f: &Function, features: Features) -> u32 {
        let has_subgroups = self.profile.subgroup_stages.contains(f.program.stage.into()) && !self.profile.portable;
        if has_subgroups && self.has(features) { self.profile.subgroup_size } else { 1 }
    }

    /// Whether the host's operations do not span a warp.
    pub(super) fn is_narrow(&self, f: &Function) -> bool {
        self.lanes_with(f, WHOLE_WARPS) < self.warp_size()
    }

    fn report_narrow(&self, rw: &mut Rewriter) {
        rw.f.approximate_without(WHOLE_WARPS - self.features, ApproximationKind::NarrowWarp);
    }

    /// Whether an instruction reads lanes that the host's own operations may not reach.
    pub(super) fn reaches_past_subgroup(&self, f: &Function, inst: &Inst) -> bool {
        match inst.op {
            Op::Shuffle if f.as_literal(inst.args[2]) == Some(QUAD_CONTROL) => {
                self.lanes_with(f, Features::SUBGROUP_SHUFFLE) < 4
            }
            op => matches!(op, Op::Ballot | Op::Shuffle),
        }
    }

    fn unreported_lane(&self, rw: &mut Rewriter) -> Value {
        let lanes = self.lanes_with(rw.f, Features::empty());
        let number = match rw.f.program.stage {
            Stage::Compute if self.is_narrow(rw.f) => builtin(rw, Builtin::LocalInvocationIndex, 0),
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
            _ if lanes == self.warp_size() => return builtin(rw, Builtin::SubgroupLane, 0),
            _ => builtin(rw, Builtin::SubgroupLane, 0),
        };
        rw.and(number, self.warp_size() - 1)
    }

    pub(super) fn lane(&self, rw: &mut Rewriter) -> Value {
        if rw.f.program.stage != Stage::Compute && self.lanes_with(rw.f, Features::empty()) < self.warp_size() {
            self.report_narrow(rw);
        }
        self.unreported_lane(rw)
    }

    pub(super) fn quad_lane(&self, rw: &mut Rewriter) -> Value {
        let has_quads = rw.f.program.stage == Stage::Fragment || self.lanes_with(rw.f, Features::empty()) >= 4;
        let lane = if has_quads { self.unreported_lane(rw) } else { self.lane(rw) };
        rw.and(lane, 3)
    }

    pub(super) fn ballot(&self, rw: &mut Rewriter, condition: Value) -> Value {
        if let Some(exchange) = self.exchange {
            return exchange.ballot(rw, condition);
        }
        let (lanes, warp) = (self.lanes_with(rw.f, Features::SUBGROUP_BALLOT), self.warp_size());
        if lanes < warp {
            self.report_narrow(rw);
        }
        if lanes == 1 {
            let (bit, lane) = (rw.select(condition, 1, 0), self.unreported_lane(rw));
            return rw.shl(bit, lane);
        }
        let words = rw.host_ballot(condition);
        if lanes <= warp {
            return rw.extract(words, 0);
        }
        let lane = builtin(rw, Builtin::SubgroupLane, 0);
        let (word, first_lane) = (rw.ushr(lane, 5), rw.and(lane, 32 - warp));
        let word = rw.extract_at(words, word);
        let bits = rw.ushr(word, first_lane);
        rw.and(bits, u32::MAX >> (32 - warp))
    }

    /// The lane that a shuffle reads, and whether that is the one asked for and not, for lack of it, the own.
    pub(super) fn shuffle_source(
        &self,
        rw: &mut Rewriter,
        mode: ShuffleMode,
        lane: Value,
        control: Value,
    ) -> (Value, Value) {
        let last = self.warp_size() - 1;
        let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
        let own = if within_quad { self.quad_lane(rw) } else { self.lane(rw) };
        let (operand, clamp, segment_mask) = (rw.and(lane, last), rw.and(control, last), rw.ushr(control, 8));
        let segment_mask = rw.and(segment_mask, last);
        let (first, within) = (rw.and(own, segment_mask), rw.not(segment_mask));
        let clamp = rw.and(clamp, within);
        let bound = rw.or(first, clamp);
        let source = match mode {
            ShuffleMode::Up => rw.isub(own, operand),
            ShuffleMode::Down => rw.iadd(own, operand),
            ShuffleMode::Butterfly => rw.xor(own, operand),
            _ => {
                let place = rw.and(operand, within);
                rw.or(first, place)
            }
        };
        let in_range = if mode == ShuffleMode::Up { rw.sle(bound, source) } else { rw.sle(source, bound) };
        (rw.select(in_range, source, own), in_range)
    }

    pub(super) fn shuffle(&self, rw: &mut Rewriter, inst: Inst) -> Value {
        let ([value, lane, control], mode) = (inst.args, inst.immediate());
        let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
        let group = if within_quad { 4 } else { self.warp_size() };
        if let Some(exchange) = self.exchange.filter(|_| self.reaches_past_subgroup(rw.f, &inst)) {
            let (source, _) = self.shuffle_source(rw, mode, lane, control);
            return exchange.shuffle(rw, value, source, group);
        }
        // Only quad operations are sure to see helper lanes, and only these stages are sure to have them.
        let stage = rw.f.program.stage;
        let has_quads =
            matches!(stage, Stage::Fragment | Stage::Compute) && self.lanes_with(rw.f, Features::SUBGROUP_QUAD) >= 4;
        match (mode, rw.f.as_literal(lane).filter(|_| within_quad && has_quads)) {
            (ShuffleMode::Index, Some(lane)) => return rw.quad_broadcast(value, lane % 4),
            (ShuffleMode::Butterfly, Some(mask @ 1..4)) => return rw.quad_swap(value, mask),
            _ => {}
        }
        let lanes = self.lanes_with(rw.f, Features::SUBGROUP_SHUFFLE);
        let by_derivatives = lanes == 1 && stage == Stage::Fragment;
        if group > if by_derivatives { 4 } else { lanes } {
            self.report_narrow(rw);
        }
        if lanes == 1 && !by_derivatives {
            return value;
        }
        let (source, _) = self.shuffle_source(rw, mode, lane, control);
        if by_derivatives {
            let own = self.quad_lane(rw);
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
        if lanes == group {
            return rw.host_shuffle(value, source);
        }
        let (own, reach) = (builtin(rw, Builtin::SubgroupLane, 0), group.min(lanes) - 1);
        let (first_lane, place) = (rw.and(own, !reach), rw.and(source, reach));
        let source = rw.or(first_lane, place);
        rw.host_shuffle(value, source)
    }

    /// The top two bits of the mask are the upper-left lane's: 0 is `a + b`, 1 `b - a`, 2 `a - b` and 3 `b`.
    pub(super) fn swizzle_add(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let ([a, b, _], mode) = (inst.args, FloatMode::decode(inst.imm & 0xff));
        let lane = self.quad_lane(rw);
        let mut lanes_with = |operation: u32| {
            let lanes = (0..4).filter(|lane| inst.imm >> (14 - 2 * lane) & 3 == operation);
            match lanes.fold(0u32, |set, lane| set | 1 << lane) {
                0 => Value::FALSE,
                set => {
                    let shifted = rw.ushr(set, lane);
                    let bit = rw.and(shifted, 1);
                    rw.ine(bit, 0)
                }
            }
        };
        let [negates_a, negates_b, drops_a] = [1, 2, 3].map(&mut lanes_with);
        let (minus_a, minus_b) = (rw.fneg(a), rw.fneg(b));
        let (a, b) = (rw.select(negates_a, minus_a, a), rw.select(negates_b, minus_b, b));
        let a = rw.select(drops_a, 0, a);
        if mode.rounding() == Rounding::Nearest {
            return self.float_op(rw, Op::FAdd, [a, b, Value::NONE], mode);
        }
        let args = [a, rw.literal(1f32.to_bits()), b];
        self.in_software(rw, Inst::new(Op::FFmaRounded, args, mode.encode(), inst.address))
    }
}
