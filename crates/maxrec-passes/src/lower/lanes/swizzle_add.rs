//! An FSWZADD that is no part of a derivative.

use maxrec_ir::{Build, FloatMode, Immediate, Inst, Op, Rounding, Value};

use super::subgroup::quad_lane;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "swizzle_add",
    matches: Ops::of(&[Op::SwizzleAdd]),
    applies: |_, _| true,
    lower: |l, rw, _, inst| Ok(Outcome::Replace(swizzle_add(l, rw, inst))),
};

/// The top two bits of the mask are the upper-left lane's: 0 is `a + b`, 1 `b - a`, 2 `a - b` and 3 `b`.
fn swizzle_add(l: &mut Lowering, rw: &mut Rewriter, inst: Inst) -> Value {
    let ([a, b, _], mode) = (inst.args, FloatMode::decode(inst.imm & 0xff));
    let lane = quad_lane(rw, l.cx);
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
        return l.float_op(rw, Op::FAdd, [a, b, Value::NONE], mode);
    }
    let args = [a, rw.literal(1f32.to_bits()), b];
    l.in_software(rw, Inst::new(Op::FFmaRounded, args, mode.encode(), inst.address))
}
