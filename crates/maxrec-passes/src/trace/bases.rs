//! Finds the pointers in constant memory that a global address is an offset from.
//!
//! The address's two words are followed back together, through sums and through choices, until they are the two words of
//! one pointer. Conditions are used only if the search has found no single base without them, so most results hold
//! anywhere and are kept.

use indexmap::{IndexMap, IndexSet};
use maxrec_interface::{ConstantWord, Context};
use maxrec_ir::{Function, Inst, Op, Value, possible_bits};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::buffer::MOST_BASES;
use super::index::Index;
use super::origins::{Alternative, Origins, is_choice};
use super::resources::{DRIVER_SLOT, array_length};
use crate::conditions::{Path, are_equal};
use crate::rewrite::Rewriter;

const DRIVER_BUFFERS: u32 = 16;
const DRIVER_TABLE_BYTES: u32 = 16 * DRIVER_BUFFERS;
/// How deep a search recurses, and the steps of one that uses conditions and so repeats itself.
const MOST_DEPTH: usize = 96;
const MOST_CONDITIONAL_STEPS: u32 = 512;
/// The searches that may wait for a deeper one.
const MOST_WAITING: usize = 64;
/// The most that the carries of one sum come to.
const CARRIES: u32 = 3;

bitflags::bitflags! {
    /// What is seen of the offset from a base.
    #[derive(Clone, Copy, Debug, Default)]
    struct Offset: u8 {
        /// Something is subtracted, or the high word gets more than carries.
        const MAY_BE_NEGATIVE = 1 << 0;
        /// The low word gets a term of 32 bits, which is positive only if it carries into the high word.
        const IS_LARGE = 1 << 1;
        const CARRIES = 1 << 2;
    }
}

impl Offset {
    fn is_forward(self) -> bool {
        !self.contains(Self::MAY_BE_NEGATIVE) && (!self.contains(Self::IS_LARGE) || self.contains(Self::CARRIES))
    }

    /// What a sum adds to one of its operands.
    fn beside(f: &Function, sum: Value, operand: usize, is_high: bool) -> Self {
        let Inst { op, args, .. } = f[sum];
        match (op, is_high) {
            (Op::IAdd | Op::Or, true) if possible_bits(f, args[1 - operand]) <= CARRIES => Self::CARRIES,
            (Op::IAdd | Op::Or, false) if possible_bits(f, args[1 - operand]) >> 31 == 0 => Self::empty(),
            (Op::IAdd | Op::Or | Op::Xmad, false) => Self::IS_LARGE,
            _ => Self::MAY_BE_NEGATIVE,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Found {
    /// A bit for each of `Memory::bases`.
    bases: u128,
    offset: Offset,
    /// The least depth of an unfinished step that it has come back to, round a loop.
    cycle: usize,
}

impl Found {
    const NOTHING: Self = Self { bases: 0, offset: Offset::empty(), cycle: usize::MAX };

    fn or(self, other: Self) -> Self {
        Self { bases: self.bases | other.bases, offset: self.offset | other.offset, cycle: self.cycle.min(other.cycle) }
    }

    fn plus(self, offset: Offset) -> Self {
        Self { offset: self.offset | offset, ..self }
    }
}

/// The low word and the high one, which is absent in an address of 32 bits.
type Words = (Value, Value);

#[derive(Debug, Default)]
pub(super) struct Memory {
    bases: IndexSet<ConstantWord, FxBuildHasher>,
    /// The results that hold under any conditions.
    known: FxHashMap<Words, Option<Found>>,
    /// The steps that are unfinished, or that wait for one which is.
    open: IndexMap<Words, Found, FxBuildHasher>,
    /// What a high word is without its carries.
    uncarried: FxHashMap<Value, Value>,
}

impl Memory {
    pub(super) fn reset(&mut self) {
        self.bases.clear();
        self.known.clear();
        self.uncarried.clear();
    }
}

/// The operands through which a base may pass to a sum.
fn terms(inst: &Inst) -> std::ops::Range<usize> {
    match inst.op {
        Op::IAdd | Op::Or | Op::And => 0..2,
        Op::ISub => 0..1,
        Op::Xmad => 2..3,
        _ => 0..0,
    }
}

/// The other term, if a value is a sum with carries.
#[inline]
fn without_carry(f: &Function, value: Value) -> Option<Value> {
    let [a, b, _] = (f[value].op == Op::IAdd).then_some(f[value].args)?;
    let is_carry = |term: Value| f[term].op == Op::Select && possible_bits(f, term) <= CARRIES;
    if is_carry(b) { Some(a) } else { is_carry(a).then_some(b) }
}

fn base_of(f: &Function, (low, high): Words) -> Option<ConstantWord> {
    let word = |value: Value| (f[value].op == Op::Constant).then(|| f[value].immediate::<ConstantWord>());
    word(low).filter(|low| high == Value::NONE || word(high) == Some(ConstantWord { offset: low.offset + 4, ..*low }))
}

/// Nearly every address is a driver's pointer plus one term, which needs no search.
#[inline]
pub(super) fn plain_base(f: &Function, low: Value, high: Value) -> Option<ConstantWord> {
    let high = match f[high] {
        Inst { op: Op::IAdd, args: [constant, carry, _], .. } if f[carry].op == Op::Select => {
            f[carry].args[1..].iter().all(|&arm| f[arm].op == Op::Literal).then_some(constant)?
        }
        _ => high.present()?,
    };
    let [a, b, _] = if f[low].op == Op::IAdd { f[low].args } else { [low; 3] };
    base_of(f, (b, high)).or_else(|| base_of(f, (a, high))).filter(|base| base.slot == DRIVER_SLOT)
}

pub(super) struct Search<'a, 'f, 'o> {
    rw: &'a mut Rewriter<'f>,
    cx: &'a Context<'a>,
    origins: &'a mut Origins<'o>,
    memory: &'a mut Memory,
    depth: usize,
    steps_left: u32,
    /// Where the search has had to give up for its depth.
    too_deep: Option<Words>,
}

impl<'a, 'f, 'o> Search<'a, 'f, 'o> {
    pub(super) fn new(
        rw: &'a mut Rewriter<'f>,
        cx: &'a Context<'a>,
        origins: &'a mut Origins<'o>,
        memory: &'a mut Memory,
    ) -> Self {
        Self { rw, cx, origins, memory, depth: 0, steps_left: u32::MAX, too_deep: None }
    }

    /// Lists the bases of an access. Returns whether it is sure not to lie before its base. A driver's pointer is the
    /// start of a buffer, but any other may point into the middle of one.
    pub(super) fn run(mut self, access: Value, bases: &mut Vec<ConstantWord>) -> Option<bool> {
        let [low, high, displacement] = self.rw.f[self.rw.f[access].args[0]].args;
        let words = (low, if self.rw.f[high].op == Op::Literal { Value::NONE } else { high });
        let mut found = self.anywhere(words);
        // It is empty again, and emptying it takes as long as the largest search did.
        self.memory.open.shrink_to(2 * MOST_DEPTH);
        if found.is_none_or(|found| found.bases.count_ones() != 1) {
            let path = self.origins.path_to(self.rw.f, access);
            self.steps_left = MOST_CONDITIONAL_STEPS;
            found = self.step(words, Some(path)).filter(|found| found.bases != 0).or(found);
        }
        let found = found.filter(|found| (1..=MOST_BASES).contains(&(found.bases.count_ones() as usize)))?;
        bases.clear();
        bases.extend(self.listed(found));
        bases.sort_unstable();
        let is_forward = found.offset.is_forward() && self.rw.f[displacement].imm >> 31 == 0;
        Some(is_forward || self.is_of_driver(found))
    }

    /// What holds under any conditions. A search that gets too deep waits for one from there, whose result is kept.
    fn anywhere(&mut self, root: Words) -> Option<Found> {
        let mut waiting = SmallVec::<[Words; MOST_WAITING]>::from_slice(&[root]);
        loop {
            let found = self.step(*waiting.last()?, None);
            match self.too_deep.take() {
                Some(deeper) if waiting.len() < MOST_WAITING && !waiting.contains(&deeper) => waiting.push(deeper),
                Some(deeper) => _ = self.memory.known.insert(deeper, None),
                None if waiting.len() == 1 => return found,
                None => _ = waiting.pop(),
            }
        }
    }

    fn listed(&self, found: Found) -> impl Iterator<Item = ConstantWord> {
        let lowest = |bits: u128| (bits != 0).then_some(bits);
        let rest = std::iter::successors(lowest(found.bases), move |bits| lowest(bits & (bits - 1)));
        rest.map(|bits| self.memory.bases[bits.trailing_zeros() as usize])
    }

    fn is_of_driver(&self, found: Found) -> bool {
        found.bases != 0 && self.listed(found).all(|base| base.slot == DRIVER_SLOT)
    }

    fn base(&mut self, base: ConstantWord) -> Option<Found> {
        let (number, _) = self.memory.bases.insert_full(base);
        Some(Found { bases: 1u128.checked_shl(number as u32)?, ..Found::NOTHING })
    }

    fn step(&mut self, (low, high): Words, path: Option<Path>) -> Option<Found> {
        let bare = self.uncarried(high)?;
        let carries = if bare == high { Offset::empty() } else { Offset::CARRIES };
        let words = (low, bare);
        if let Some(base) = base_of(self.rw.f, words) {
            return Some(self.base(base)?.plus(carries));
        }
        let is_final = |found: &Option<Found>| path.is_none() || found.is_some_and(|it| it.bases.count_ones() == 1);
        let known = self.memory.known.get(&words).copied().filter(is_final);
        if let Some(found) = known.or_else(|| self.memory.open.get(&words).copied().map(Some)) {
            return Some(found?.plus(carries));
        }
        self.too_deep = self.too_deep.or((self.depth == MOST_DEPTH).then_some(words));
        self.steps_left = self.steps_left.checked_sub(1).filter(|_| self.too_deep.is_none())?;
        self.origins.visit(1)?;

        let (depth, earlier) = (self.depth, self.memory.open.len());
        self.memory.open.insert(words, Found { cycle: depth, ..Found::NOTHING });
        self.depth += 1;
        let mut found = self.expand(words, path);
        self.depth = depth;
        match found.as_mut() {
            Some(found) if found.cycle < depth && path.is_none() => self.memory.open[earlier] = *found,
            finished => {
                finished.into_iter().filter(|found| found.cycle >= depth).for_each(|found| found.cycle = usize::MAX);
                self.memory.open.truncate(earlier);
                self.memory.known.extend((path.is_none() && self.too_deep.is_none()).then_some((words, found)));
            }
        }
        Some(found?.plus(carries))
    }

    fn uncarried(&mut self, high: Value) -> Option<Value> {
        let mut bare = high;
        while let Some(term) = without_carry(self.rw.f, bare) {
            self.origins.visit(1)?;
            bare = self.memory.uncarried.get(&term).copied().unwrap_or(term);
        }
        self.memory.uncarried.extend((bare != high).then_some((high, bare)));
        Some(bare)
    }

    fn expand(&mut self, (low, high): Words, path: Option<Path>) -> Option<Found> {
        if let Some(found) = self.further_on(low, high) {
            return Some(found);
        }
        let f = &*self.rw.f;
        let (low_op, high_op) = (f[low].op, f[high].op);
        if !terms(&f[high]).is_empty() {
            return self.sum(high, true, |term| (low, term), path);
        }
        if !terms(&f[low]).is_empty() {
            return self.sum(low, false, |term| (term, high), path);
        }
        if (low_op, high_op) == (Op::ConstantAt, Op::ConstantAt) {
            return self.array(low, high);
        }
        let is_high_first = is_choice(high_op);
        let alternatives = self.origins.alternatives(f, if is_high_first { high } else { low }, path)?;
        let lows = (is_high_first && self.origins.choose_alike(f, low, high))
            .then(|| self.origins.alternatives(f, low, path))
            .flatten()
            .filter(|lows| lows.iter().map(|it| it.way).eq(alternatives.iter().map(|it| it.way)));
        // The conditions of one word's alternative would be misread for the other word, unless they only add to its own.
        let keeps_path =
            lows.is_some() || high == Value::NONE || f[if is_high_first { low } else { high }].op == Op::Constant;
        let adds_to_path = matches!(if is_high_first { high_op } else { low_op }, Op::Select | Op::Assume);
        let mut all = Found::NOTHING;
        for (index, Alternative { value, path: own, .. }) in alternatives.into_iter().enumerate() {
            let words = match &lows {
                Some(lows) => (lows[index].value, value),
                None if is_high_first => (low, value),
                None => (value, high),
            };
            // A null pointer is never used, and nor is a register that was never set.
            if words.0 != Value::ZERO || !matches!(words.1, Value::ZERO | Value::NONE) {
                let path = path.map(|_| if keeps_path || adds_to_path { own } else { Path::default() });
                all = all.or(self.step(words, path)?);
            }
        }
        Some(all)
    }

    /// What is known of an earlier address, if both words are sums with its own. A pointer that moves on is that.
    fn further_on(&mut self, low: Value, high: Value) -> Option<Found> {
        let (lows, highs) = (self.rw.f[low], self.rw.f[high]);
        terms(&lows).flat_map(|first| terms(&highs).map(move |second| (first, second))).find_map(|(first, second)| {
            let earlier = (lows.args[first], self.uncarried(highs.args[second])?);
            let found = self.memory.known.get(&earlier).copied()?.filter(|&found| self.is_of_driver(found))?;
            let f = &*self.rw.f;
            (found.bases.count_ones() == 1)
                .then(|| found.plus(Offset::beside(f, low, first, false) | Offset::beside(f, high, second, true)))
        })
    }

    /// One term of a sum holds the base. A driver's pointer is surely that, beside another constant.
    fn sum(&mut self, sum: Value, is_high: bool, words: impl Fn(Value) -> Words, path: Option<Path>) -> Option<Found> {
        let (inst, mut best) = (self.rw.f[sum], None::<Found>);
        for operand in terms(&inst) {
            // A term with no base of its own is an offset, unless it leads back to an address that has one.
            let is_address = |found: &Found| found.bases != 0 || found.cycle != usize::MAX;
            let Some(found) = self.step(words(inst.args[operand]), path).filter(is_address) else { continue };
            let found = found.plus(Offset::beside(self.rw.f, sum, operand, is_high));
            if self.is_of_driver(found) || found.bases == 0 {
                return Some(found);
            }
            best = Some(best.map_or(found, |best| best.or(found)));
        }
        best
    }

    /// The pointers that two `constant_at` may read.
    fn array(&mut self, low: Value, high: Value) -> Option<Found> {
        let (f, too_many) = (&*self.rw.f, MOST_BASES as u32 + 1);
        let (Index { stride, is_pair, .. }, offset) = Index::of(self.rw, f[low].args)?;
        let [(low_base, low_displacement), (high_base, high_displacement)] = [low, high].map(|read| {
            let [base, displacement, _] = f[read].args;
            let addend = (f[base].op == Op::IAdd).then(|| f.as_literal(f[base].args[1])).flatten();
            addend.map_or((base, f[displacement].imm), |it| (f[base].args[0], f[displacement].imm.wrapping_add(it)))
        });
        let is_next = f[low].imm == f[high].imm && low_displacement.wrapping_add(4) == high_displacement;
        (is_next && are_equal(f, low_base, high_base)).then_some(())?;
        let first = ConstantWord { slot: f[low].imm as u8, offset: offset & !3 };
        // Past the end of the table of buffers, a driver's constants hold other things.
        let table = (first.slot == DRIVER_SLOT).then(|| (DRIVER_TABLE_BYTES / stride).clamp(DRIVER_BUFFERS, too_many));
        let count =
            if is_pair { 2 } else { array_length(self.rw, self.cx, first, stride, table.unwrap_or(DRIVER_BUFFERS)) };
        (0..count.min(table.unwrap_or(too_many))).try_fold(Found::NOTHING, |all, index| {
            Some(all.or(self.base(ConstantWord { offset: first.offset + index * stride, ..first })?))
        })
    }
}
