//! Gives the hardware's bits where the host's float controls do not promise its denormals or its fusing.

use maxrec_interface::Features;
use maxrec_ir::{Build, FloatMode, Function, Immediate, Inst, Op, Rounding, Traits, Value};

use super::denormal_mode::host_mode;
use super::soft_float::{Format, SINGLE};
use super::software::{ONE, to_half};
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "exact_floats",
    matches: Ops::with_traits(Traits::FLOAT),
    applies: |_, cx| cx.options().exact,
    lower: |l, rw, _, inst| Ok(l.exact_float(rw, inst).into()),
};

/// Whether both operands of a minimum or a maximum may be zeros, whose order no float control settles.
pub(crate) fn may_order_zeros(f: &Function, inst: &Inst) -> bool {
    !inst.args[..2].iter().any(|&operand| f.as_literal(operand).is_some_and(|bits| f32::from_bits(bits).is_normal()))
}

impl Lowering<'_> {
    /// Makes a float operation on behalf of another lowering, as exact as the program's own.
    pub(crate) fn float_op(&mut self, rw: &mut Rewriter, op: Op, args: [Value; 3], mode: FloatMode) -> Value {
        let inst = Inst::new(op, args, mode.encode(), rw.f.address);
        self.exact_float(rw, inst).unwrap_or_else(|| rw.build(op, args, inst.imm))
    }

    /// Whether the host's own operation is sure to give the hardware's bits.
    fn host_is_exact(&self, f: &Function, inst: Inst) -> bool {
        let is_double = inst.op.features().contains(Features::FLOAT64);
        let is_extreme = matches!(inst.op, Op::FMin | Op::FMax | Op::DMin | Op::DMax);

        let has_denormals = match inst.immediate::<FloatMode>().denormals() {
            _ if matches!(inst.op, Op::PackHalves | Op::FToD | Op::DToF) => false,
            // No float control covers `NClamp`.
            _ if inst.op == Op::FSaturate => false,
            FloatMode::LOOSE => true,
            _ if is_extreme && may_order_zeros(f, &inst) => false,
            _ if is_double => self.has(Features::FLOAT64_DENORMALS),
            mode => host_mode(&f.program, self.cx) == Some(mode),
        };
        let needed = match inst.op {
            Op::FFma | Op::DFma => Features::FUSED_MULTIPLY_ADD,
            _ if !is_extreme && !matches!(inst.op, Op::FCompare | Op::DCompare) => Features::empty(),
            _ if is_double => Features::FLOAT64_SPECIALS,
            _ => Features::FLOAT32_SPECIALS,
        };
        has_denormals && self.has(needed)
    }

    /// What replaces a float operation that the host may compute otherwise than the hardware.
    pub(crate) fn exact_float(&mut self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        if !self.is_exact() || self.host_is_exact(rw.f, inst) {
            return None;
        }
        let (a, mode) = (inst.args[0], inst.immediate::<FloatMode>());
        Some(match inst.op {
            Op::FAdd | Op::FSub | Op::FMul | Op::FFma if mode.denormals() == FloatMode::FLUSH => {
                self.flushing(rw, inst)
            }
            Op::PackHalves => {
                let [low, high] = [0, 1].map(|half| {
                    let value = rw.extract(a, half);
                    to_half(rw, value, Rounding::Nearest)
                });
                let high = rw.shl(high, 16);
                rw.or(low, high)
            }
            Op::FSaturate => {
                let a = self.flushed(rw, a, mode);
                // Negative numbers and NaNs are the bit patterns above infinity.
                let (is_positive, capped) = (rw.ule(a, SINGLE.exponent().mask()), rw.umin(a, ONE));
                rw.select(is_positive, capped, 0)
            }
            Op::FWhole | Op::DWhole => self.round_to_integral(rw, inst),
            Op::FMin | Op::FMax | Op::FCompare | Op::DMin | Op::DMax | Op::DCompare => self.ordered(rw, inst),
            _ => self.in_software(rw, inst),
        })
    }

    /// A denormal rounds to the same whole number as the smallest normal number of its sign.
    fn round_to_integral(&mut self, rw: &mut Rewriter, inst: Inst) -> Value {
        let mode: FloatMode = inst.immediate();
        let bits = self.bits_of(rw, inst.args[0], mode);
        let format = Format::of(&bits);
        let exponent = rw.and(bits.top(), format.exponent().mask());
        let (is_tiny, is_zero) = (rw.ieq(exponent, 0), format.magnitude(rw, &bits).is_zero(rw));
        let is_denormal = rw.logical_xor(is_tiny, is_zero);
        let lowest_exponent = rw.select(is_denormal, 1u32 << format.exponent().low(), 0);
        let top = rw.or(bits.top(), lowest_exponent);
        let normal = self.value_of(rw, &bits.with_top(top), FloatMode::LOOSE);
        rw.build(inst.op, [normal, Value::NONE, Value::NONE], mode.with_denormals(FloatMode::LOOSE).encode())
    }
}
