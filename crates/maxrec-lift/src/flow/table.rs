//! The values that the register of an indirect branch may have: those of the definitions that reach it.

use maxrec_interface::{ConstantWord, Context, Error, ErrorKind, Limit};
use maxrec_ir::Work;
use maxrec_isa::modifiers::{ConstantMode, Extended, LogicOp, Size};
use maxrec_isa::schedule::is_scheduling_word;
use maxrec_isa::{Condition, Instruction, Opcode, Reg, Source, decode, ops};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::code::Code;
use super::control::{Action, Control};
use super::graph::Graph;

/// The instructions that one walk may look at, and the writers that it may follow.
const INSTRUCTIONS: u32 = 4096;
const WRITERS: u32 = 48;
/// The instructions that are looked at in one step of work.
const INSTRUCTIONS_IN_A_STEP: usize = 8;
/// The steps of work that a value counts as. It may be a question to the guest, which a record keeps.
const VALUE_STEPS: usize = 2;

type Values = SmallVec<[u32; 64]>;

/// The paths that a walk goes back along.
#[derive(Clone, Copy)]
pub(super) enum Paths<'a> {
    /// Only those that fall through, as the branches are not all known yet.
    Straight,
    /// The edges of a graph, each as its target and its source, in order.
    Graph(&'a Graph, &'a [(usize, usize)]),
}

/// Just before an instruction of a node. Straight code has no nodes.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) node: usize,
    pub(super) address: u32,
}

pub(super) struct Found {
    /// In order. There are none if they are unknown.
    pub(super) values: Values,
    /// The lowest address that was looked at, unless the walk would have gone on along a branch.
    pub(super) straight_from: Option<u32>,
    pub(super) is_doubtful: bool,
}

struct Walk<'a> {
    code: &'a Code,
    cx: &'a Context<'a>,
    paths: Paths<'a>,
    work: Work,
    most_values: usize,
    instructions_left: u32,
    writers_left: u32,
    has_too_many: bool,
    /// The values that all writers have given, or would have.
    values_seen: usize,
    straight_from: Option<u32>,
    is_doubtful: bool,
}

pub(super) fn find_indices(
    code: &Code,
    cx: &Context,
    paths: Paths,
    register: Reg,
    branch: Point,
    work: &mut Work,
) -> Result<Found, Error> {
    let most = cx.limits().jump_table;
    let mut walk = Walk {
        code,
        cx,
        paths,
        work: *work,
        most_values: most as usize,
        instructions_left: INSTRUCTIONS,
        writers_left: WRITERS,
        has_too_many: false,
        values_seen: 0,
        straight_from: Some(branch.address),
        is_doubtful: false,
    };
    let values = walk.register(register, branch);
    let looked_at = (INSTRUCTIONS - walk.instructions_left) as usize;
    let steps = walk.values_seen.saturating_mul(VALUE_STEPS).saturating_add(looked_at / INSTRUCTIONS_IN_A_STEP);
    work.allows(steps, branch.address)?;
    work.spend(steps);
    if values.is_none() && walk.has_too_many {
        return Err(Error::at(branch.address, ErrorKind::Limit(Limit::JumpTable, most)));
    }
    let is_doubtful = walk.is_doubtful || values.is_none();
    Ok(Found { values: values.unwrap_or_default(), straight_from: walk.straight_from, is_doubtful })
}

/// Whether control goes straight on after an instruction, on some path.
fn falls_through(instruction: Instruction) -> bool {
    Control::of(instruction).is_none_or(|control| matches!(control.action, Action::Push(..)) || !control.always_acts())
}

fn writes(instruction: Instruction, register: Reg) -> bool {
    // Every result is named in the same bits.
    ops::Mov::from(instruction).dest() == register && instruction.opcode().has_dest()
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
    fn register(&mut self, register: Reg, before: Point) -> Option<Values> {
        if register.is_zero() {
            return Some(smallvec![0]);
        }
        let (mut values, mut is_any_unknown) = (Values::new(), false);
        let (mut pending, mut visited) = (SmallVec::<[Point; 16]>::from_slice(&[before]), FxHashSet::default());
        'paths: while let Some(Point { node, address: end }) = pending.pop() {
            let start = if let Paths::Graph(graph, _) = self.paths { graph.node(node).code.start } else { 0 };
            for address in (start..end).step_by(8).rev().filter(|&address| !is_scheduling_word(address)) {
                self.instructions_left = self.instructions_left.checked_sub(1)?;
                let reached = self.code.word(address).filter(|_| self.code.is_seen(address)).and_then(decode);
                let Some(instruction) = reached.filter(|&it| falls_through(it)) else {
                    self.straight_from = None;
                    continue 'paths;
                };
                self.straight_from = self.straight_from.min(Some(address));
                if !writes(instruction, register) {
                    self.is_doubtful |= may_also_write(instruction, register);
                    continue;
                }
                self.writers_left = self.writers_left.checked_sub(1)?;
                let result = self.result(instruction, Point { node, address });
                is_any_unknown |= result.is_none();
                values.extend(result.into_iter().flatten());
                self.values_seen = self.values_seen.saturating_add(values.len());
                if instruction.guard() == Condition::ALWAYS {
                    continue 'paths;
                }
            }
            let Paths::Graph(graph, edges) = self.paths else { continue };
            let edges = edges[edges.partition_point(|&(to, _)| to < node)..].iter().take_while(|&&(to, _)| to == node);
            for &(_, node) in edges {
                self.instructions_left = self.instructions_left.checked_sub(1)?;
                pending.extend(visited.insert(node).then(|| Point { node, address: graph.node(node).code.end }));
            }
        }
        values.sort_unstable();
        values.dedup();
        self.within_limit(values.len())?;
        self.is_doubtful |= is_any_unknown && !values.is_empty();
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

    fn source(&mut self, source: Source, at: Point) -> Option<Values> {
        match source {
            Source::Register(register) => self.register(register, at),
            Source::Constant { slot, offset } => {
                Some(smallvec![self.cx.constant(ConstantWord { slot, offset: offset.into() })?])
            }
            Source::Immediate(value) => Some(smallvec![value]),
        }
    }

    fn combined(&mut self, a: Reg, b: Source, at: Point, combine: impl Fn(u32, u32) -> u32) -> Option<Values> {
        let (a, b) = (self.register(a, at)?, self.source(b, at)?);
        self.within_limit(a.len().saturating_mul(b.len()))?;
        Some(a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b))).map(|(a, b)| combine(a, b)).collect())
    }

    fn up_to(&mut self, last: u32) -> Option<Values> {
        self.within_limit((last as usize).saturating_add(1))?;
        Some((0..=last).collect())
    }

    fn result(&mut self, instruction: Instruction, at: Point) -> Option<Values> {
        match instruction.opcode() {
            Opcode::Mov => {
                let op = ops::Mov::from(instruction);
                self.is_doubtful |= op.lanes() != 0xf;
                self.source(op.b(), at)
            }
            Opcode::Sel => {
                let op = ops::Sel::from(instruction);
                Some(self.register(op.a(), at)?.into_iter().chain(self.source(op.b(), at)?).collect())
            }
            Opcode::Iadd => {
                let op = Some(ops::Iadd::from(instruction))
                    .filter(|op| !(op.x() || op.sat() || op.neg_a() || op.neg_b() || op.plus_one()))?;
                self.combined(op.a(), op.b(), at, u32::wrapping_add)
            }
            Opcode::Iscadd => {
                let op =
                    Some(ops::Iscadd::from(instruction)).filter(|op| !(op.neg_a() || op.neg_b() || op.plus_one()))?;
                self.combined(op.a(), op.b(), at, |a, b| (a << op.shift()).wrapping_add(b))
            }
            Opcode::Shl => {
                let op = Some(ops::Shl::from(instruction)).filter(|op| !op.x())?;
                self.combined(op.a(), op.b(), at, if op.wrap() { u32::wrapping_shl } else { u32::unbounded_shl })
            }
            Opcode::Imnmx => {
                let op = ops::Imnmx::from(instruction);
                let is_minimum = op.condition() == Condition::ALWAYS && op.extended() == Extended::None;
                let bound = self.source(op.b(), at).or_else(|| self.register(op.a(), at))?;
                // A signed minimum lets negative numbers through.
                self.is_doubtful |= op.signed();
                self.up_to(bound.into_iter().max().filter(|_| is_minimum)?)
            }
            Opcode::Lop => {
                let op = Some(ops::Lop::from(instruction)).filter(|op| op.op() == LogicOp::And && !op.not_b())?;
                let mask = self.source(op.b(), at)?.into_iter().fold(0, |mask, bits| mask | bits);
                self.within_limit(1 << mask.count_ones().min(31))?;
                Some(std::iter::successors(Some(mask), |bits| Some(bits.checked_sub(1)? & mask)).collect())
            }
            Opcode::Bfe => {
                let op = Some(ops::Bfe::from(instruction)).filter(|op| !op.signed())?;
                let longest = self.source(op.b(), at)?.into_iter().map(|field| field >> 8 & 0xff).max()?;
                self.up_to(!u32::MAX.unbounded_shl(longest))
            }
            Opcode::Ldc => {
                let op = Some(ops::Ldc::from(instruction))
                    .filter(|op| op.size() == Size::B32 && op.mode() == ConstantMode::Offset)?;
                let word = |offset: u32| ConstantWord {
                    slot: op.slot() as u8,
                    offset: offset.wrapping_add(op.displacement()),
                };
                self.register(op.a(), at)?.into_iter().map(|offset| self.cx.constant(word(offset))).collect()
            }
            _ => None,
        }
    }
}
