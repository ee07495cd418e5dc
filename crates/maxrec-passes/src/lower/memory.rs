//! Byte addresses become indices of words, and narrow accesses and Maxwell's own atomics are built from word accesses.

use maxrec_interface::{Error, ErrorKind, Features};
use maxrec_ir::{AtomicOp, Build, Field, FloatMode, Inst, Op, Space, Value, Width};

use super::Lowering;
use crate::rewrite::{Outcome, Rewriter};

/// `(base + displacement) >> shift`. The base is shifted alone where it can be, so that neighbouring accesses share
/// that. It may be negative while the sum is not, so the shift keeps its sign.
fn scaled(rw: &mut Rewriter, base: Value, displacement: u32, shift: u32) -> Value {
    let below = (1 << shift) - 1;
    if displacement & below == 0 || rw.possible_bits(base) & below == 0 {
        let index = rw.sshr(base, shift);
        rw.iadd(index, (displacement.cast_signed() >> shift).cast_unsigned())
    } else {
        let sum = rw.iadd(base, displacement);
        rw.sshr(sum, shift)
    }
}

pub(super) fn constant(rw: &mut Rewriter, inst: Inst) -> Value {
    let (base, displacement) = (inst.args[0], rw.f[inst.args[1]].imm);
    let (row, column) = if rw.possible_bits(base) & 15 == 0 {
        (scaled(rw, base, displacement, 4), rw.literal(displacement / 4 % 4))
    } else {
        let word = scaled(rw, base, displacement, 2);
        (rw.ushr(word, 2), rw.and(word, 3))
    };
    rw.constant_row(row, column, inst.imm)
}

/// The pointer to the unit of `1 << shift` bytes at an address. Hosts do not guard local and shared memory, so an
/// index there is kept in range.
fn pointer(rw: &mut Rewriter, address: Inst, shift: u32) -> Value {
    let space = address.immediate();
    let mut index = scaled(rw, address.args[0], rw.f[address.args[1]].imm, shift);
    let execution = &rw.f.program.execution;
    if let Space::Local | Space::Shared = space {
        let bytes = if space == Space::Local { execution.local_bytes } else { execution.shared_bytes };
        index = rw.umin(index, bytes.saturating_sub(1) >> shift);
    }
    if shift == 2 { rw.word_pointer(index, space) } else { rw.long_pointer(index, space) }
}

impl Lowering<'_> {
    pub(super) fn access(&mut self, rw: &mut Rewriter, access: Value, inst: Inst) -> Result<Outcome, Error> {
        let [mut target, value, _] = inst.args;
        let address = rw.f[target];
        if address.op == Op::Address {
            target = pointer(rw, address, if inst.op == Op::LongAtomic { 3 } else { 2 });
            rw.f.operands_mut(access)[0] = target;
        }
        let is_local = address.op != Op::TexelPointer && address.immediate::<Space>() == Space::Local;
        let width: Width = inst.immediate();
        Ok(match inst.op {
            Op::Atomic | Op::LongAtomic if is_local => {
                let reason = "local memory has no atomics";
                return Err(Error::at(inst.address, ErrorKind::Unsupported { instruction: "atomic", reason }));
            }
            Op::Atomic if !inst.immediate::<AtomicOp>().is_native() => {
                Outcome::Replace(self.atomic_loop(rw, target, value, inst.immediate()))
            }
            Op::Load | Op::Store if width.bytes() < 4 && address.op == Op::Address => {
                let byte = rw.iadd(address.args[0], address.args[1]);
                let byte = rw.and(byte, 4 - width.bytes());
                let shift = rw.shl(byte, 3);
                Outcome::Replace(narrow_access(rw, target, value.present(), shift, width, is_local))
            }
            _ => Outcome::Keep,
        })
    }

    /// Computes the new contents from a guess at the old, and swaps them in until the guess was right.
    fn atomic_loop(&self, rw: &mut Rewriter, target: Value, value: Value, op: AtomicOp) -> Value {
        // A helper's atomics do nothing and yield anything, so it must not wait for one to succeed.
        let is_helper = self.is_helper(rw);
        rw.repeat();
        let old = rw.phi(&[]);
        let new = self.new_contents(rw, old, value, op);
        let seen = rw.atomic(target, new, old, AtomicOp::CompareSwap);
        let swapped = rw.ieq(seen, old);
        let done = rw.either(swapped, is_helper);
        rw.leave_if(done);
        rw.end();
        rw.f.set_list(old, &[Value::ZERO, seen]);
        seen
    }

    fn new_contents(&self, rw: &mut Rewriter, old: Value, value: Value, op: AtomicOp) -> Value {
        match op {
            AtomicOp::Increment => {
                let (is_below, next) = (rw.ult(old, value), rw.iadd(old, 1));
                rw.select(is_below, next, 0)
            }
            // 0 wraps to the largest number, so one comparison covers it too.
            AtomicOp::Decrement => {
                let previous = rw.isub(old, 1);
                rw.umin(previous, value)
            }
            AtomicOp::FloatAdd => self.float_op(rw, Op::FAdd, [old, value, Value::NONE], FloatMode::FLUSH),
            _ if !self.exact && self.profile.features.contains(Features::FLOAT16) => rw.half_pairs(old, value, op),
            _ => {
                let op = match op {
                    AtomicOp::HalfAdd => Op::FAdd,
                    AtomicOp::HalfMin => Op::FMin,
                    _ => Op::FMax,
                };
                let (old, value) = (rw.unpack_halves(old), rw.unpack_halves(value));
                let halves = [0, 1].map(|half| {
                    let operands = [rw.extract(old, half), rw.extract(value, half), Value::NONE];
                    let orders_zeros = self.exact && op != Op::FAdd;
                    self.float_op(rw, op, operands, if orders_zeros { FloatMode::KEEP } else { FloatMode::LOOSE })
                });
                let halves = rw.vector(&halves);
                self.float_op(rw, Op::PackHalves, [halves, Value::NONE, Value::NONE], FloatMode::KEEP)
            }
        }
    }
}

/// Loads or stores the bits from `shift` up of a word.
fn narrow_access(
    rw: &mut Rewriter,
    word: Value,
    stored: Option<Value>,
    shift: Value,
    width: Width,
    is_own: bool,
) -> Value {
    let (whole, mask) = (Width::WORD.coherent_if(width.is_coherent()), Field::new(0, 8 * width.bytes()).mask());
    let Some(stored) = stored else {
        let contents = rw.load(word, whole);
        let shifted = rw.ushr(contents, shift);
        return rw.and(shifted, mask);
    };
    let (bits, hole) = (rw.and(stored, mask), rw.shl(mask, shift));
    let (bits, others) = (rw.shl(bits, shift), rw.not(hole));
    if is_own {
        let contents = rw.load(word, whole);
        let kept = rw.and(contents, others);
        let joined = rw.or(kept, bits);
        rw.store(word, joined, whole)
    } else {
        // Other invocations may be writing the word's other bytes.
        rw.atomic(word, others, None, AtomicOp::And);
        rw.atomic(word, bits, None, AtomicOp::Or)
    }
}
