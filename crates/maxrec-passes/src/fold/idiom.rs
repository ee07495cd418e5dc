//! Sequences that compilers write for one operation which Maxwell lacks.

use maxrec_interface::Stage;
use maxrec_ir::{
    Build, Builtin, FloatMode, Immediate, Inst, IoSlot, Op, Rounding, ShuffleMode, Traits, Value, XmadMode,
};

use crate::Folding;
use crate::lower::{QUAD_CONTROL, expand_xmad};
use crate::rewrite::Rewriter;

/// FSWZADD's operations that subtract the left pixel from the right one, and the upper from the lower.
const ALONG_X: u32 = 0x99;
const ALONG_Y: u32 = 0xa5;
/// How many instructions back a derivative's shuffle is looked for.
const SHUFFLE_REACH: usize = 256;

impl Rewriter<'_> {
    /// Turns the last XMAD of a 32-bit multiply-add into that.
    #[inline(never)]
    pub(super) fn simplify_xmad(&mut self, inst: Inst) -> Option<Value> {
        let [a, b, c] = inst.args;
        if self.f[a].op == Op::Literal && self.f[b].op == Op::Literal {
            return Some(expand_xmad(self, inst));
        }
        let (mode, high_product) = (inst.immediate::<XmadMode>(), XmadMode::HIGH_A | XmadMode::SHIFT);
        if self.folding != Folding::All || !mode.contains(high_product) {
            return None;
        }
        let operands_of = |value: Value, mode: XmadMode| {
            let maker = &self.f[value];
            (maker.op == Op::Xmad && maker.imm == mode.encode()).then_some(maker.args)
        };
        let [low_a, low_b, addend] = operands_of(c, XmadMode::empty())?;
        let is_whole_product = if mode == high_product {
            low_b == b && self.possible_bits(b) <= 0xffff
        } else {
            mode == high_product | XmadMode::HIGH_B | XmadMode::ADD_B
                && operands_of(b, XmadMode::HIGH_B | XmadMode::MERGE)? == [a, low_b, Value::ZERO]
        };
        if !is_whole_product || low_a != a {
            return None;
        }
        let product = self.imul(a, low_b);
        Some(if addend == Value::ZERO { product } else { self.iadd(product, addend) })
    }

    /// Maxwell interpolates `value / w`, which the lifter gets from the host's value. Programs multiply by `w` again.
    #[inline(never)]
    pub(super) fn cancel_perspective(&mut self, inst: Inst) -> Option<Value> {
        let [a, b, addend] = inst.args;
        let (scaled, reciprocal) = if self.f[b].op == Op::FRcp { (self.f[a], b) } else { (self.f[b], a) };
        if scaled.op != Op::FMul || !matches!(self.f[scaled.args[0]].op, Op::Input | Op::Interpolate) {
            return None;
        }
        let (factor, divisor) = (self.f[scaled.args[1]], self.f[self.f[reciprocal].args[0]]);
        let is_w = factor.op == Op::ShiftedW
            || factor.op == Op::Input && factor.immediate::<IoSlot>() == IoSlot::builtin(Builtin::FragCoord, 3);
        if !is_w || (factor.op, factor.args, factor.imm) != (divisor.op, divisor.args, divisor.imm) {
            return None;
        }
        Some(addend.present().map_or(scaled.args[0], |addend| self.fadd(scaled.args[0], addend, inst.immediate())))
    }

    /// Turns the difference to the neighbour in the quad into a derivative.
    pub(super) fn derivative(&mut self, inst: Inst) -> Option<Value> {
        let [neighbour, own, _] = inst.args;
        let shuffle = self.f[neighbour];
        let [source, lane, control] = shuffle.args;
        let swaps = shuffle.op == Op::Shuffle && shuffle.immediate::<ShuffleMode>() == ShuffleMode::Butterfly;
        if !swaps
            || source != own
            || self.f.as_literal(control)? != QUAD_CONTROL
            || self.f.program.stage != Stage::Fragment
            || !self.is_in_this_block(neighbour)
        {
            return None;
        }
        let rounds_to_nearest = inst.immediate::<FloatMode>().rounding() == Rounding::Nearest;
        match (self.f.as_literal(lane)?, inst.imm >> 8) {
            (1, ALONG_X) if rounds_to_nearest => Some(self.ddx(own)),
            (2, ALONG_Y) if rounds_to_nearest => Some(self.ddy(own)),
            _ => None,
        }
    }

    /// A derivative needs the neighbour to be active where it stands, and past a branch the neighbour may not be.
    fn is_in_this_block(&self, shuffle: Value) -> bool {
        let earlier = self.f.body().iter().rev().take(SHUFFLE_REACH);
        earlier.take_while(|&&value| !self.f[value].traits.contains(Traits::FLOW)).any(|&value| value == shuffle)
    }
}
