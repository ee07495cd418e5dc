//! Atomic operations.

use maxrec_isa::modifiers::FloatType::{F16, F32};
use maxrec_isa::modifiers::{AtomicOp, AtomicType, CasOperands, FloatType, Rounding};
use maxrec_isa::{Reg, ops};

use super::access::{global, narrow};
use super::{Address, Memory, Space};
use crate::Doubts;
use crate::arithmetic::extend;
use crate::arithmetic::ieee::{Exact, flush, to_bits};
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;

const NO_SUCH_TYPE: ErrorKind = ErrorKind::Invalid("the atomic operation does not exist for this type");

#[derive(Clone, Copy)]
pub(super) struct Atomic {
    pub(super) op: AtomicOp,
    pub(super) kind: AtomicType,
    pub(super) operands: CasOperands,
    pub(super) dest: Reg,
    pub(super) data: Reg,
}

impl Atomic {
    pub(super) fn bytes(self) -> u32 {
        if matches!(self.kind, AtomicType::U64 | AtomicType::S64 | AtomicType::Sd64) { 8 } else { 4 }
    }

    /// Whether global memory's atomic unit has the operation for the type. If not, it only gives the old value.
    fn exists(self) -> bool {
        use AtomicOp::*;
        match self.kind {
            _ if matches!(self.op, Exchange | Cas | Cast) => true,
            AtomicType::U32 | AtomicType::Sd32 | AtomicType::Sd64 => true,
            AtomicType::S32 | AtomicType::U64 => !matches!(self.op, Inc | Dec),
            AtomicType::S64 => matches!(self.op, Min | Max),
            AtomicType::F32 => matches!(self.op, Add | SafeAdd),
            AtomicType::F16x2 => matches!(self.op, Add | SafeAdd | Min | Max),
        }
    }

    pub(super) fn set_result(self, lane: &mut Lane<'_>, value: u64) {
        if self.bytes() == 8 && self.op != AtomicOp::Cast {
            lane.set_pair(self.dest, value)
        } else {
            lane.set(self.dest, value as u32)
        }
    }

    /// The lane must have read nothing but the address.
    pub(super) fn run(self, memory: &mut Memory<'_>, lane: &mut Lane<'_>, address: Address) -> Step {
        memory.control_doubts |= lane.doubts();
        let address = address.aligned(self.bytes())?;
        let words = 0..self.bytes() / 4;
        let mut old = 0;
        for index in words.clone() {
            old |= u64::from(lane.take(memory.read(address.plus(4 * index), 4)?)) << (32 * index);
        }
        let operand = |index: u8| match self.bytes() {
            8 => lane.get_pair(self.data.plus(2 * index)),
            _ => lane.get(self.data.plus(index)).into(),
        };
        let (new, result) = if matches!(self.op, AtomicOp::Cas | AtomicOp::Cast) {
            lane.doubt_if(self.op == AtomicOp::Cast || self.operands != CasOperands::Packed, Doubts::BY_NAME);
            let (expected, new) = match self.operands {
                CasOperands::Packed | CasOperands::Reserved => (operand(0), operand(1)),
                CasOperands::NewIsZero => (operand(0), 0),
                CasOperands::ExpectedIsZero => (0, operand(0)),
            };
            let matches = old == expected;
            (if matches { new } else { old }, if self.op == AtomicOp::Cast { matches.into() } else { old })
        } else if address.0 != Space::Shared && !self.exists() {
            lane.doubt_if(address.0 != Space::Global || self.op == AtomicOp::SafeAdd, Doubts::BY_NAME);
            (old, old)
        } else {
            (self.apply(lane, old, operand(0))?, old)
        };
        for index in words {
            memory.write(address.plus(4 * index), 4, lane.mark((new >> (32 * index)) as u32))?;
        }
        self.set_result(lane, result);
        Ok(())
    }

    fn apply(self, lane: &Lane<'_>, old: u64, data: u64) -> Step<u64> {
        lane.doubt_if(self.op == AtomicOp::SafeAdd, Doubts::BY_NAME);
        let number = |bits| extend(bits, 8 * self.bytes(), matches!(self.kind, AtomicType::S32 | AtomicType::S64));
        Ok(match (self.kind, self.op) {
            (_, AtomicOp::Exchange) => data,
            (AtomicType::F32, _) => self.on_floats(lane, old, data, F32)?,
            (AtomicType::F16x2, _) => {
                self.on_floats(lane, old >> 16, data >> 16, F16)? << 16 | self.on_floats(lane, old, data, F16)?
            }
            (AtomicType::Sd32 | AtomicType::Sd64, _) | (_, AtomicOp::Cas | AtomicOp::Cast | AtomicOp::Reserved) => {
                return Err(NO_SUCH_TYPE);
            }
            (AtomicType::U64 | AtomicType::S64, AtomicOp::Inc | AtomicOp::Dec) => return Err(NO_SUCH_TYPE),
            (_, AtomicOp::Add | AtomicOp::SafeAdd) => old.wrapping_add(data),
            (_, AtomicOp::Min) => number(old).min(number(data)) as u64,
            (_, AtomicOp::Max) => number(old).max(number(data)) as u64,
            (_, AtomicOp::Inc) if old >= data => 0,
            (_, AtomicOp::Inc) => old + 1,
            (_, AtomicOp::Dec) if old == 0 || old > data => data,
            (_, AtomicOp::Dec) => old - 1,
            (_, AtomicOp::And) => old & data,
            (_, AtomicOp::Or) => old | data,
            (_, AtomicOp::Xor) => old ^ data,
        })
    }

    /// As PTX has it, single precision flushes denormals and half precision keeps them.
    fn on_floats(self, lane: &Lane<'_>, old: u64, data: u64, size: FloatType) -> Step<u64> {
        let [a, b] = [old, data].map(|bits| flush(lane.number(bits, size), size, size == F32));
        let value = match self.op {
            AtomicOp::Add | AtomicOp::SafeAdd => {
                flush(lane.round(Exact::Sum(a, b), size, Rounding::Nearest), size, size == F32)
            }
            AtomicOp::Min | AtomicOp::Max if size == F16 => lane.min_max(a, b, self.op == AtomicOp::Min),
            _ => return Err(NO_SUCH_TYPE),
        };
        lane.doubt_if(value.is_nan(), Doubts::NAN_BITS);
        Ok(to_bits(value, size))
    }
}

pub(crate) fn atom(memory: &mut Memory<'_>, lane: &mut Lane<'_>, op: ops::Atom) -> Step {
    let address = global(lane, op.a(), op.offset(), op.wide());
    Atomic { op: op.op(), kind: op.data_type(), operands: op.cas_operands(), dest: op.dest(), data: op.data() }
        .run(memory, lane, address)
}

pub(crate) fn atoms(memory: &mut Memory<'_>, lane: &mut Lane<'_>, op: ops::Atoms) -> Step {
    let address = narrow(lane, Space::Shared, op.a(), op.offset());
    Atomic { op: op.op(), kind: op.data_type(), operands: op.cas_operands(), dest: op.dest(), data: op.data() }
        .run(memory, lane, address)
}

pub(crate) fn red(memory: &mut Memory<'_>, lane: &mut Lane<'_>, op: ops::Red) -> Step {
    let address = global(lane, op.a(), op.offset(), op.wide());
    Atomic { op: op.op(), kind: op.data_type(), operands: CasOperands::Packed, dest: Reg::ZERO, data: op.data() }
        .run(memory, lane, address)
}
