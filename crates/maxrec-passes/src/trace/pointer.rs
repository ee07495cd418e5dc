//! Finds the pointers in constant memory that a global address is an offset from.
//!
//! The high word of an address is the base's high word plus carries, so following it through sums, selects and phis
//! finds the bases without meeting the offset's terms.

use std::ops::Range;

use maxrec_interface::{ConstantWord, Context, Error};
use maxrec_ir::{Function, Inst, Op, Value};

use super::buffer::{Bases, MOST_BASES, in_one_of, pointer_into};
use super::index::Index;
use super::resources::{DRIVER_SLOT, array_length};
use super::spill::Spills;
use super::untraced::access_untraced;
use crate::rewrite::{Outcome, Rewriter};

const DRIVER_BUFFERS: u32 = 16;
const DRIVER_TABLE_BYTES: u32 = 16 * DRIVER_BUFFERS;
/// What flows into one word of an address.
#[derive(Clone, Debug, Default)]
struct Sources {
    /// Its words of constant memory, in `Pointers::words`.
    words: Range<usize>,
    /// Or another whose origin is unknown.
    has_loaded_word: bool,
    has_choice: bool,
}

#[derive(Debug, Default)]
pub(super) struct Pointers {
    /// For each value: the last search that visited it, and the search that started from it, both counted from 1.
    marks: Vec<(u32, u32)>,
    results: Vec<Sources>,
    words: Vec<ConstantWord>,
    pending: Vec<Value>,
    bases: Vec<ConstantWord>,
    /// Some pointer could not be traced.
    pub(super) has_failed: bool,
}

fn is_carry(f: &Function, value: Value) -> bool {
    f[value].op == Op::Select && f[value].args[1..].iter().all(|&arm| f[arm].op == Op::Literal)
}

/// The operands through which a base may pass to a value.
fn terms(f: &Function, value: Value) -> &[Value] {
    let Inst { op, args, .. } = &f[value];
    match op {
        Op::IAdd | Op::Or => &args[..2],
        Op::ISub => &args[..1],
        Op::And if f[args[1]].op == Op::Literal => &args[..1],
        Op::Xmad => &args[2..],
        _ => &[],
    }
}

/// Whether an arm of a choice is computed in a way that the search does not follow, and so hides its base.
fn hides_base(f: &Function, arm: Value) -> bool {
    fn has_no_base(f: &Function, value: Value, depth: u32) -> bool {
        let terms = terms(f, value);
        match f[value].op {
            _ if !terms.is_empty() => depth > 0 && terms.iter().all(|&term| has_no_base(f, term, depth - 1)),
            Op::Select => is_carry(f, value),
            Op::Constant | Op::ConstantAt | Op::Phi | Op::Load | Op::Extract => false,
            _ => true,
        }
    }
    f[arm].op != Op::Literal && !is_carry(f, arm) && has_no_base(f, arm, 3)
}

/// Nearly every high word is a constant plus at most a carry, which needs no search.
#[inline]
fn plain_base(f: &Function, high: Value) -> Option<ConstantWord> {
    let constant = match f[high] {
        Inst { op: Op::IAdd, args: [constant, carry, _], .. } if is_carry(f, carry) => f[constant],
        other => other,
    };
    let word: ConstantWord = (constant.op == Op::Constant).then(|| constant.immediate())?;
    Some(ConstantWord { offset: word.offset.checked_sub(4)?, ..word })
}

impl Pointers {
    pub(super) fn reset(&mut self) {
        self.has_failed = false;
        self.marks.clear();
        self.results.clear();
        self.words.clear();
    }

    /// Adds the words that a `constant_at` may read.
    fn add_array(&mut self, rw: &mut Rewriter, cx: &Context, read: Value) -> Option<()> {
        let (Index { stride, is_pair, .. }, offset) = Index::of(rw, rw.f[read].args)?;
        let (first, too_many) =
            (ConstantWord { slot: rw.f[read].imm as u8, offset: offset & !3 }, MOST_BASES as u32 + 1);
        // Past the end of the table of buffers, a driver's constants hold other things.
        let table = (first.slot == DRIVER_SLOT).then(|| (DRIVER_TABLE_BYTES / stride).clamp(DRIVER_BUFFERS, too_many));
        let count = if is_pair { 2 } else { array_length(rw, cx, first, stride, table.unwrap_or(DRIVER_BUFFERS)) };
        let elements = 0..count.min(table.unwrap_or(too_many));
        self.words.extend(elements.map(|index| ConstantWord { offset: first.offset + index * stride, ..first }));
        Some(())
    }

    fn sources(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        spills: &mut Spills,
        root: Value,
        follows_arrays: bool,
    ) -> Option<Sources> {
        self.marks.resize(rw.f.value_count(), (0, 0));
        let search = self.results.len() as u32 + 1;
        if let Some(known) = self.marks[root.index()].1.checked_sub(1) {
            return Some(self.results[known as usize].clone());
        }
        spills.visit(1)?;
        let first_word = self.words.len();
        let mut found = Sources::default();
        self.pending.clear();
        self.pending.push(root);
        while let Some(value) = self.pending.pop() {
            let (visited_by, started) = &mut self.marks[value.index()];
            if std::mem::replace(visited_by, search) == search {
                continue;
            }
            spills.visit(1)?;
            if let Some(known) = started.checked_sub(1).map(|known| &self.results[known as usize]) {
                spills.visit(known.words.len())?;
                self.words.extend_from_within(known.words.clone());
                found.has_loaded_word |= known.has_loaded_word;
                found.has_choice |= known.has_choice;
                continue;
            }
            let (op, first_arm) = (rw.f[value].op, self.pending.len());
            match op {
                Op::Constant => self.words.push(rw.f[value].immediate()),
                Op::ConstantAt if follows_arrays && self.add_array(rw, cx, value).is_some() => found.has_choice = true,
                Op::Select if is_carry(rw.f, value) => {}
                Op::Select | Op::Phi => {
                    found.has_choice = true;
                    self.pending.extend(&rw.f.operands(value)[usize::from(op == Op::Select)..]);
                }
                Op::Load | Op::Extract if follows_arrays && spills.follow(rw, value, &mut self.pending).is_some() => {
                    found.has_choice = true
                }
                Op::Load
                | Op::Atomic
                | Op::ConstantAt
                | Op::Input
                | Op::Interpolate
                | Op::Recall
                | Op::Extract
                | Op::Shuffle => found.has_loaded_word = true,
                _ => {}
            }
            found.has_loaded_word |= self.pending[first_arm..].iter().any(|&arm| hides_base(rw.f, arm));
            self.pending.extend(terms(rw.f, value));
        }
        self.bases.clear();
        self.bases.extend(self.words.drain(first_word..));
        self.bases.sort_unstable();
        self.bases.dedup();
        self.words.extend(&self.bases);
        found.words = first_word..self.words.len();
        self.results.push(found.clone());
        self.marks[root.index()].1 = search;
        Some(found)
    }

    /// Fills `bases` with the pointers that an address may be an offset from.
    fn find_bases(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        spills: &mut Spills,
        low: Value,
        high: Value,
    ) -> Option<()> {
        if let Some(base) = plain_base(rw.f, high) {
            self.bases.clear();
            self.bases.push(base);
            return Some(());
        }
        let is_narrow = matches!(rw.f[high].op, Op::None | Op::Literal);
        let sources = self.sources(rw, cx, spills, if is_narrow { low } else { high }, !is_narrow);
        let sources = sources.filter(|sources| sources.words.len() <= MOST_BASES)?;
        let below = if is_narrow { 0 } else { 4 };
        let pointer = |word: &ConstantWord| Some(ConstantWord { offset: word.offset.checked_sub(below)?, ..*word });
        self.bases.clear();
        self.bases.extend(self.words[sources.words].iter().filter_map(pointer));
        // Without a choice there is one base, and the other words are offsets.
        let has_driver_base = self.bases.iter().any(|base| base.slot == DRIVER_SLOT);
        if !sources.has_choice && has_driver_base {
            self.bases.retain(|base| base.slot == DRIVER_SLOT);
        }
        // A loaded word is surely an offset only if it is added to a driver's pointer.
        let may_be_loaded = !is_narrow && sources.has_loaded_word && (sources.has_choice || !has_driver_base);
        (!self.bases.is_empty() && !may_be_loaded).then_some(())
    }

    pub(super) fn access(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        spills: &mut Spills,
        access: Value,
    ) -> Result<Outcome, Error> {
        let (address, traces) = (rw.f[rw.f[access].args[0]].args, cx.options().tracing);
        if !traces || self.find_bases(rw, cx, spills, address[0], address[1]).is_none() {
            self.has_failed = true;
            return Ok(access_untraced(rw, cx, access));
        }
        if let [base] = self.bases[..] {
            rw.f.operands_mut(access)[0] = pointer_into(rw, cx, base, address)?;
            return Ok(Outcome::Keep);
        }
        let bases: Bases = self.bases.iter().copied().map(Some).collect();
        in_one_of(rw, cx, access, &bases)
    }
}
