//! The values that the register of an indirect branch may have, from a walk back over the instructions that make it.
//!
//! The walk goes by address, as branches are not all known yet. If it turns out to have passed a place that one leads
//! to, it may have missed a value. That is reported, and such a value takes the last target.

use std::ops::Range;

use maxrec_interface::{ConstantWord, Context, Error, ErrorKind, Limit};
use maxrec_ir::Work;
use maxrec_isa::modifiers::{ConstantMode, Extended, LogicOp, Size};
use maxrec_isa::schedule::is_scheduling_word;
use maxrec_isa::{Condition, Instruction, Opcode, Reg, Source, decode, ops};
use smallvec::{SmallVec, smallvec};

use super::code::Code;
use super::control::Control;

/// The instructions that one walk may look at, and the writers that it may follow.
const INSTRUCTIONS: u32 = 512;
const WRITERS: u32 = 24;
/// The instructions that are looked at in one step of work.
const INSTRUCTIONS_IN_A_STEP: usize = 8;
/// The steps of work that a value counts as. It may be a question to the guest, which a record keeps.
const VALUE_STEPS: usize = 2;

type Values = SmallVec<[u32; 64]>;

/// What is known of an indirect branch.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) address: u32,
    /// Its part of [`Code::indices`]: the values that its register may have.
    pub(super) indices: Range<usize>,
    /// The address of the first instruction that they depend on.
    pub(super) first_writer: u32,
    /// Even if control goes straight from there, the register may have other values.
    pub(super) is_doubtful: bool,
}

struct Walk<'a> {
    code: &'a Code,
    cx: &'a Context<'a>,
    work: Work,
    most_values: usize,
    instructions_left: u32,
    writers_left: u32,
    has_too_many: bool,
    /// The values that all writers have given, or would have.
    values_seen: usize,
    first_writer: u32,
    is_doubtful: bool,
}

impl Code {
    /// Adds the values to `indices`. It adds none if they are unknown.
    pub(super) fn find_indices(
        &mut self,
        cx: &Context,
        register: Reg,
        address: u32,
        work: &mut Work,
    ) -> Result<Table, Error> {
        let limits = cx.limits();
        let most_values = limits.jump_table as usize;
        let mut walk = Walk {
            code: self,
            cx,
            work: *work,
            most_values,
            instructions_left: INSTRUCTIONS,
            writers_left: WRITERS,
            has_too_many: false,
            values_seen: 0,
            first_writer: address,
            is_doubtful: false,
        };
        let found = walk.register(register, address);
        let looked_at = (INSTRUCTIONS - walk.instructions_left) as usize;
        let steps = walk.values_seen.saturating_mul(VALUE_STEPS).saturating_add(looked_at / INSTRUCTIONS_IN_A_STEP);
        work.allows(steps, address)?;
        work.spend(steps);
        let Walk { first_writer, is_doubtful, has_too_many, .. } = walk;
        let first = self.indices.len();
        match found {
            None if has_too_many => {
                return Err(Error::at(address, ErrorKind::Limit(Limit::JumpTable, limits.jump_table)));
            }
            values => self.indices.extend(values.into_iter().flatten()),
        }
        if self.indices.len() > limits.instructions as usize {
            return Err(Error::at(address, ErrorKind::Limit(Limit::Instructions, limits.instructions)));
        }
        Ok(Table { address, indices: first..self.indices.len(), first_writer, is_doubtful })
    }
}

fn writes(instruction: Instruction, register: Reg) -> bool {
    use Opcode::*;
    let opcode = instruction.opcode();
    let has_no_result = matches!(opcode, Fsetp | Dsetp | Hsetp2 | Isetp | Vsetp | Psetp | Csetp | R2p | Kil | Nop)
        || matches!(opcode, Stg | St | Stl | Sts | Red | Ast | Sust | Sured | Membar | Bar | Depbar)
        || Control::is_control(opcode);
    // Every result is named in the same bits.
    !has_no_result && ops::Mov::from(instruction).dest() == register
}

/// Whether a register may be a further part of an instruction's result.
fn may_also_write(instruction: Instruction, register: Reg) -> bool {
    use Opcode::*;
    let is_among = |first: Reg, count: u8| !first.is_zero() && register.0.wrapping_sub(first.0) < count;
    let dest = ops::Mov::from(instruction).dest();
    match instruction.opcode() {
        Ldc => ops::Ldc::from(instruction).size() == Size::B64 && is_among(dest, 2),
        Ld | Ldg | Ldl | Lds | Ald | Tex | Tld | Tld4 | Txd | Tmml | Txq | Suld => is_among(dest, 4),
        Texs | Tlds | Tld4s => is_among(dest, 2) || is_among(ops::Texs::from(instruction).dest2(), 2),
        Dadd | Dmul | Dfma | Dmnmx | F2f | F2i | I2f | Atom | Atoms | Suatom => {
            dest.0.is_multiple_of(2) && is_among(dest, 2)
        }
        _ => false,
    }
}

impl Walk<'_> {
    fn register(&mut self, register: Reg, before: u32) -> Option<Values> {
        if register.is_zero() {
            return Some(smallvec![0]);
        }
        let mut values = Values::new();
        for address in (0..before).step_by(8).rev().filter(|&address| !is_scheduling_word(address)) {
            self.instructions_left = self.instructions_left.checked_sub(1)?;
            let instruction = decode(self.code.word(address)?)?;
            if writes(instruction, register) {
                self.writers_left = self.writers_left.checked_sub(1)?;
                values.extend(self.result(instruction, address)?);
                self.values_seen = self.values_seen.saturating_add(values.len());
                self.first_writer = self.first_writer.min(address);
                if instruction.guard() == Condition::ALWAYS {
                    break;
                }
            } else {
                self.is_doubtful |= may_also_write(instruction, register);
            }
        }
        values.sort_unstable();
        values.dedup();
        self.within_limit(values.len())?;
        (!values.is_empty()).then_some(values)
    }

    /// Whether so many values may be listed. Those that the work does not allow are counted without being made.
    fn within_limit(&mut self, count: usize) -> Option<()> {
        if count > self.most_values {
            self.has_too_many = true;
            return None;
        }
        if self.work.allows(count.saturating_mul(VALUE_STEPS), 0).is_err() {
            self.values_seen = self.values_seen.saturating_add(count);
            return None;
        }
        Some(())
    }

    fn source(&mut self, source: Source, address: u32) -> Option<Values> {
        match source {
            Source::Register(register) => self.register(register, address),
            Source::Constant { slot, offset } => {
                Some(smallvec![self.cx.constant(ConstantWord { slot, offset: offset.into() })?])
            }
            Source::Immediate(value) => Some(smallvec![value]),
        }
    }

    fn combined(&mut self, a: Reg, b: Source, address: u32, combine: impl Fn(u32, u32) -> u32) -> Option<Values> {
        let (a, b) = (self.register(a, address)?, self.source(b, address)?);
        self.within_limit(a.len().saturating_mul(b.len()))?;
        Some(a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b))).map(|(a, b)| combine(a, b)).collect())
    }

    fn up_to(&mut self, last: u32) -> Option<Values> {
        self.within_limit((last as usize).saturating_add(1))?;
        Some((0..=last).collect())
    }

    fn result(&mut self, instruction: Instruction, address: u32) -> Option<Values> {
        match instruction.opcode() {
            Opcode::Mov => {
                let op = ops::Mov::from(instruction);
                self.is_doubtful |= op.lanes() != 0xf;
                self.source(op.b(), address)
            }
            Opcode::Sel => {
                let op = ops::Sel::from(instruction);
                Some(self.register(op.a(), address)?.into_iter().chain(self.source(op.b(), address)?).collect())
            }
            Opcode::Iadd => {
                let op = Some(ops::Iadd::from(instruction))
                    .filter(|op| !(op.x() || op.sat() || op.neg_a() || op.neg_b() || op.plus_one()))?;
                self.combined(op.a(), op.b(), address, u32::wrapping_add)
            }
            Opcode::Iscadd => {
                let op =
                    Some(ops::Iscadd::from(instruction)).filter(|op| !(op.neg_a() || op.neg_b() || op.plus_one()))?;
                self.combined(op.a(), op.b(), address, |a, b| (a << op.shift()).wrapping_add(b))
            }
            Opcode::Shl => {
                let op = Some(ops::Shl::from(instruction)).filter(|op| !op.x())?;
                self.combined(op.a(), op.b(), address, if op.wrap() { u32::wrapping_shl } else { u32::unbounded_shl })
            }
            Opcode::Imnmx => {
                let op = ops::Imnmx::from(instruction);
                let is_minimum = op.condition() == Condition::ALWAYS && op.extended() == Extended::None;
                let bound = self.source(op.b(), address).or_else(|| self.register(op.a(), address))?;
                // A signed minimum lets negative numbers through.
                self.is_doubtful |= op.signed();
                self.up_to(bound.into_iter().max().filter(|_| is_minimum)?)
            }
            Opcode::Lop => {
                let op = Some(ops::Lop::from(instruction)).filter(|op| op.op() == LogicOp::And && !op.not_b())?;
                let mask = self.source(op.b(), address)?.into_iter().fold(0, |mask, bits| mask | bits);
                self.within_limit(1 << mask.count_ones().min(31))?;
                Some(std::iter::successors(Some(mask), |bits| Some(bits.checked_sub(1)? & mask)).collect())
            }
            Opcode::Bfe => {
                let op = Some(ops::Bfe::from(instruction)).filter(|op| !op.signed())?;
                let longest = self.source(op.b(), address)?.into_iter().map(|field| field >> 8 & 0xff).max()?;
                self.up_to(!u32::MAX.unbounded_shl(longest))
            }
            Opcode::Ldc => {
                let op = Some(ops::Ldc::from(instruction))
                    .filter(|op| op.size() == Size::B32 && op.mode() == ConstantMode::Offset)?;
                let word = |offset: u32| ConstantWord {
                    slot: op.slot() as u8,
                    offset: offset.wrapping_add_signed(op.offset()),
                };
                self.register(op.a(), address)?.into_iter().map(|offset| self.cx.constant(word(offset))).collect()
            }
            _ => None,
        }
    }
}
