//! Warps on the host's subgroups. A wider subgroup holds several warps. With a narrower one, or none, a
//! compute program still sees whole warps. Other stages keep exact quads, and report what else a program could tell.

use maxrec_interface::{ApproximationKind, Error, Features, Stage};
use maxrec_ir::{Build, Builtin, FloatMode, Function, Immediate, Inst, Op, Port, Rounding, ShuffleMode, Value};

use super::exchange::Exchange;
use super::{Lowering, lockstep};
use crate::rewrite::Rewriter;

pub(super) const WARP: u32 = 32;
/// The control operand that keeps a shuffle within its quad.
pub(crate) const QUAD_CONTROL: u32 = 0x1c03;

fn builtin(rw: &mut Rewriter, builtin: Builtin, component: u32) -> Value {
    rw.input(None, Port::builtin(builtin, component))
}

impl Lowering<'_> {
    /// The lanes over which the host has an operation in this stage.
    fn lanes_with(&self, f: &Function, feature: Features) -> u32 {
        let has_subgroups = self.profile.subgroup_stages.contains(f.program.stage.into());
        if has_subgroups && self.profile.features.contains(feature) { self.profile.subgroup_size.max(1) } else { 1 }
    }

    /// Whether an instruction reads lanes that the host's own operations may not reach.
    fn reaches_past_subgroup(&self, f: &Function, inst: &Inst) -> bool {
        match inst.op {
            Op::Shuffle if f.as_literal(inst.args[2]) == Some(QUAD_CONTROL) => {
                self.lanes_with(f, Features::SUBGROUP_SHUFFLE) < 4
            }
            op => matches!(op, Op::Ballot | Op::Shuffle),
        }
    }

    /// Prepares a compute program whose warps are wider than the host's subgroups.
    pub(super) fn span_subgroups(&mut self, f: &mut Function) -> Result<(), Error> {
        let is_narrow = f.program.stage == Stage::Compute && self.lanes_with(f, Features::empty()) < WARP;
        if is_narrow && f.body().iter().any(|&value| self.reaches_past_subgroup(f, &f[value])) {
            let exchange = Exchange::allocate(&mut f.program.execution);
            lockstep::run(f, exchange, |f, inst| self.reaches_past_subgroup(f, inst))?;
            self.exchange = Some(exchange);
        }
        Ok(())
    }

    fn unreported_lane(&self, rw: &mut Rewriter) -> Value {
        let lanes = self.lanes_with(rw.f, Features::empty());
        let number = match rw.f.program.stage {
            Stage::Compute if lanes < WARP => builtin(rw, Builtin::LocalInvocationIndex, 0),
            _ if lanes == 1 => return Value::ZERO,
            _ if lanes <= WARP => return builtin(rw, Builtin::SubgroupLane, 0),
            _ => builtin(rw, Builtin::SubgroupLane, 0),
        };
        rw.and(number, WARP - 1)
    }

    pub(super) fn lane(&self, rw: &mut Rewriter) -> Value {
        if rw.f.program.stage != Stage::Compute && self.lanes_with(rw.f, Features::empty()) < WARP {
            rw.f.approximate(ApproximationKind::NarrowWarp);
        }
        self.unreported_lane(rw)
    }

    pub(super) fn quad_lane(&self, rw: &mut Rewriter) -> Value {
        let has_quads = self.lanes_with(rw.f, Features::empty()) >= 4;
        if !has_quads && rw.f.program.stage == Stage::Fragment {
            let [x, y] = [0, 1].map(|axis| {
                let coordinate = builtin(rw, Builtin::FragCoord, axis);
                let pixel = rw.f_to_u(coordinate);
                let parity = rw.and(pixel, 1);
                rw.shl(parity, axis)
            });
            return rw.or(x, y);
        }
        let lane = if has_quads { self.unreported_lane(rw) } else { self.lane(rw) };
        rw.and(lane, 3)
    }

    pub(super) fn ballot(&self, rw: &mut Rewriter, condition: Value) -> Value {
        if let Some(exchange) = self.exchange {
            return exchange.ballot(rw, condition);
        }
        let lanes = self.lanes_with(rw.f, Features::SUBGROUP_BALLOT);
        if lanes > WARP {
            let (words, lane) = (rw.host_ballot(condition), builtin(rw, Builtin::SubgroupLane, 0));
            let warp = rw.ushr(lane, WARP.ilog2());
            return rw.extract_at(words, warp);
        }
        let bits = if lanes == 1 {
            rw.select(condition, 1, 0)
        } else {
            let words = rw.host_ballot(condition);
            rw.extract(words, 0)
        };
        if lanes == WARP {
            return bits;
        }
        rw.f.approximate(ApproximationKind::NarrowWarp);
        let lane = self.unreported_lane(rw);
        let first_lane = rw.and(lane, !(lanes - 1));
        rw.shl(bits, first_lane)
    }

    /// The lane that a shuffle reads, and whether that is the one asked for and not, for lack of it, the own.
    pub(super) fn shuffle_source(
        &self,
        rw: &mut Rewriter,
        mode: ShuffleMode,
        lane: Value,
        control: Value,
    ) -> (Value, Value) {
        let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
        let own = if within_quad { self.unreported_lane(rw) } else { self.lane(rw) };
        let (operand, clamp, segment_mask) = (rw.and(lane, WARP - 1), rw.and(control, WARP - 1), rw.ushr(control, 8));
        let segment_mask = rw.and(segment_mask, WARP - 1);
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
        if let Some(exchange) = self.exchange.filter(|_| self.reaches_past_subgroup(rw.f, &inst)) {
            let (source, _) = self.shuffle_source(rw, mode, lane, control);
            return exchange.shuffle(rw, value, source);
        }
        let within_quad = rw.f.as_literal(control) == Some(QUAD_CONTROL);
        // Only quad operations are sure to see helper lanes, and only these stages are sure to have them.
        let has_quads = matches!(rw.f.program.stage, Stage::Fragment | Stage::Compute)
            && self.lanes_with(rw.f, Features::SUBGROUP_QUAD) >= 4;
        match (mode, rw.f.as_literal(lane).filter(|_| within_quad && has_quads)) {
            (ShuffleMode::Index, Some(lane)) => return rw.quad_broadcast(value, lane % 4),
            (ShuffleMode::Butterfly, Some(mask @ 1..4)) => return rw.quad_swap(value, mask),
            _ => {}
        }
        let lanes = self.lanes_with(rw.f, Features::SUBGROUP_SHUFFLE);
        if lanes < if within_quad { 4 } else { WARP } {
            rw.f.approximate(ApproximationKind::NarrowWarp);
        }
        if lanes == 1 {
            return value;
        }
        let (mut source, _) = self.shuffle_source(rw, mode, lane, control);
        if lanes < WARP {
            source = rw.and(source, lanes - 1);
        } else if lanes > WARP {
            let own = builtin(rw, Builtin::SubgroupLane, 0);
            let first_lane = rw.and(own, !(WARP - 1));
            source = rw.or(source, first_lane);
        }
        rw.host_shuffle(value, source)
    }

    /// The top two bits of the mask are the upper-left lane's: 0 is `a + b`, 1 `b - a`, 2 `a - b` and 3 `b`.
    pub(super) fn swizzle_add(&self, rw: &mut Rewriter, inst: Inst) -> Value {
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
        super::exact::in_software(rw, Inst::new(Op::FFmaRounded, args, mode.encode(), inst.address))
    }
}
