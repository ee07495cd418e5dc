//! What a short look at its definitions tells of a float: the range that it lies in, and whether it may be a NaN.

use maxrec_ir::{Builtin, Function, IoSlot, Location, Op, Value, upper_bound};

const DEPTH: u32 = 4;
/// Far more pixels than a target has across.
const MOST_PIXELS: f32 = (1 << 24) as f32;
/// Widens each computed bound, which covers a driver that rounds otherwise, does not fuse, or flushes.
const SLACK: f32 = 1.0 / 1024.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatRange {
    pub(crate) least: f32,
    pub(crate) most: f32,
    pub(crate) may_be_nan: bool,
}

impl FloatRange {
    const ANY: Self = Self { least: f32::NEG_INFINITY, most: f32::INFINITY, may_be_nan: true };

    pub(crate) fn of(f: &Function, value: Value) -> Self {
        within(f, value, DEPTH)
    }

    const fn between(least: f32, most: f32) -> Self {
        Self { least, most, may_be_nan: false }
    }

    pub(crate) fn is_finite(self) -> bool {
        !self.may_be_nan && self.least.is_finite() && self.most.is_finite()
    }

    fn negated(self) -> Self {
        Self { least: -self.most, most: -self.least, ..self }
    }

    fn join(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            may_be_nan: self.may_be_nan || other.may_be_nan,
        }
    }

    /// A NaN loses to a number.
    fn minimum(self, other: Self) -> Self {
        let alone = |it: Self, rival: Self| if rival.may_be_nan { it.most } else { f32::NEG_INFINITY };
        let most = self.most.min(other.most).max(alone(self, other)).max(alone(other, self));
        Self { least: self.least.min(other.least), most, may_be_nan: self.may_be_nan && other.may_be_nan }
    }

    /// The range of an operation whose extremes lie at the corners. The second operand is looked at only if it matters.
    fn combined(self, other: impl FnOnce() -> Self, operation: fn(f32, f32) -> f32) -> Self {
        let Some(other) = self.is_finite().then(other).filter(|other| other.is_finite()) else { return Self::ANY };
        let corners = [self.least, self.most].map(|a| [other.least, other.most].map(|b| operation(a, b)));
        let extreme = |pick: fn(f32, f32) -> f32| corners.into_iter().flatten().fold(corners[0][0], pick);
        let (least, most) = (extreme(f32::min), extreme(f32::max));
        let margin = |bound: f32| if bound.is_finite() { bound.abs() * SLACK } else { 0.0 };
        let near_zero =
            |bound: f32, pick: fn(f32, f32) -> f32| if bound.abs() < SLACK { pick(bound, 0.0) } else { bound };
        Self::between(near_zero(least - margin(least), f32::min), near_zero(most + margin(most), f32::max))
    }
}

fn within(f: &Function, value: Value, depth: u32) -> FloatRange {
    let inst = &f[value];
    let of = |operand: usize| match depth.checked_sub(u32::from(f[inst.args[operand]].op != Op::Literal)) {
        Some(depth) => within(f, inst.args[operand], depth),
        None => FloatRange::ANY,
    };
    match inst.op {
        Op::Literal => match f32::from_bits(inst.imm) {
            number if number.is_normal() || number == 0.0 => FloatRange::between(number, number),
            _ => FloatRange::ANY,
        },
        Op::UToF | Op::SToF => match upper_bound(f, inst.args[0]) {
            most if inst.op == Op::UToF || most.cast_signed() >= 0 => FloatRange::between(0.0, (most as f32).next_up()),
            _ => FloatRange::between(i32::MIN as f32, i32::MAX as f32),
        },
        Op::FSaturate => FloatRange::between(0.0, 1.0),
        Op::FNeg => of(0).negated(),
        Op::FAbs => {
            let a = of(0);
            FloatRange { least: 0.0, most: a.most.max(-a.least), ..a }
        }
        Op::FWhole => {
            let a = of(0);
            FloatRange { least: a.least.floor(), most: a.most.ceil(), ..a }
        }
        Op::FMin => of(0).minimum(of(1)),
        Op::FMax => of(0).negated().minimum(of(1).negated()).negated(),
        Op::Select => of(1).join(of(2)),
        Op::FAdd => of(0).combined(|| of(1), |a, b| a + b),
        Op::FSub => of(0).combined(|| of(1), |a, b| a - b),
        Op::FMul => of(0).combined(|| of(1), |a, b| a * b),
        Op::FFma => of(0).combined(|| of(1), |a, b| a * b).combined(|| of(2), |a, b| a + b),
        Op::Input => match inst.immediate::<IoSlot>() {
            slot if slot.location() == Location::Builtin(Builtin::FragCoord) && slot.component() < 2 => {
                FloatRange::between(0.0, MOST_PIXELS)
            }
            _ => FloatRange::ANY,
        },
        _ => FloatRange::ANY,
    }
}
