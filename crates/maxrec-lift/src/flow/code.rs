//! The words of a program, read as far as control reaches, and the addresses where runs of instructions start and end.

use std::ops::Range;

use maxrec_interface::{ConstantWord, Context, Error, ErrorKind, Limit, Part};
use maxrec_isa::modifiers::FlowTest;
use maxrec_isa::schedule::{instruction_at, is_scheduling_word};
use maxrec_isa::{Condition, Header, Instruction, Opcode, Target, decode, ops};

use super::control::Control;

pub(super) const SEEN: u8 = 1;
/// Control comes here from elsewhere.
pub(super) const LEADER: u8 = 2;
/// It is a control instruction, or an unknown one.
pub(super) const STOP: u8 = 4;

/// What is known of an indirect branch.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) address: u32,
    /// Its part of [`Code::indices`]: the values that its register may have.
    pub(super) indices: Range<usize>,
    /// The start of the straight code that gives those values, if they were found in such code alone.
    pub(super) straight_from: Option<u32>,
    /// The register may have other values, on the paths that were followed.
    pub(super) is_doubtful: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub(crate) part: Part,
    pub(super) words: Vec<[u8; 8]>,
    /// The guest has no more words.
    pub(super) is_complete: bool,
    pub(super) most_words: usize,
    pub(super) marks: Vec<u8>,
    pub(super) pending: Vec<u32>,
    /// The addresses that a branch, a pushed target or a return leads to, in order if there are tables.
    pub(super) joins: Vec<u32>,
    pub(super) tables: Vec<Table>,
    pub(super) indices: Vec<u32>,
}

impl Code {
    /// The address of the first word in the guest's code region.
    pub(crate) fn origin(&self, cx: &Context) -> u32 {
        cx.address(self.part).wrapping_add(Header::bytes_in(cx.stage()))
    }

    #[inline(always)]
    pub(crate) fn word(&self, address: u32) -> Option<u64> {
        self.words.get(address as usize / 8).map(|&bytes| u64::from_le_bytes(bytes))
    }

    pub(super) fn is_seen(&self, address: u32) -> bool {
        self.marks.get(address as usize / 8).is_some_and(|&mark| mark != 0)
    }

    pub(crate) fn words_before(&self, end: u32) -> &[[u8; 8]] {
        self.words.get(..end as usize / 8).unwrap_or(&self.words)
    }

    /// The bytes up to the end of the last word that was looked at.
    pub(crate) fn explored_bytes(&self) -> u32 {
        self.marks.iter().rposition(|&mark| mark != 0).map_or(0, |last| 8 * (last as u32 + 1))
    }

    /// The instruction at an address that control reaches.
    #[inline(always)]
    pub(crate) fn instruction(&self, address: u32) -> Result<Instruction, Error> {
        self.word(address).and_then(decode).ok_or_else(|| self.bad_target(address, address.into()))
    }

    /// Whether a run is the program's last, and ends with a KIL that has no condition. Ryujinx stores nothing after one.
    #[inline]
    pub(super) fn ends_with_kill(&self, run: Range<u32>) -> bool {
        let is_kill = |it: Instruction| {
            it.opcode() == Opcode::Kil && it.guard() == Condition::ALWAYS && ops::Kil::from(it).test() == FlowTest::True
        };
        let mut addresses = run.clone().step_by(8).rev().filter(|&address| !is_scheduling_word(address));
        self.is_complete
            && self.word(instruction_at(run.end)).is_none()
            && addresses.next().and_then(|last| decode(self.word(last)?)).is_some_and(is_kill)
    }

    /// The error for control that goes from `from` to an unknown instruction, or out of the program.
    #[cold]
    pub(super) fn bad_target(&self, from: u32, to: i64) -> Error {
        match u32::try_from(to).ok().filter(|to| to.is_multiple_of(8)).map(|to| (to, self.word(to))) {
            Some((to, Some(word))) => Error::at(to, ErrorKind::UnknownWord(word)),
            Some((_, None)) if !self.is_complete => {
                Error::at(from, ErrorKind::Limit(Limit::CodeBytes, 8 * self.most_words as u32))
            }
            _ => Error::at(from, ErrorKind::LeavesProgram(to)),
        }
    }

    /// The address of the instruction that a target names, if the program has a word there.
    pub(super) fn landing(&self, target: i64) -> Option<u32> {
        let address =
            instruction_at(u32::try_from(target).ok().filter(|&at| at.is_multiple_of(8) && at < u32::MAX - 8)?);
        self.word(address).map(|_| address)
    }

    /// The values that the register of the indirect branch at an address may have: none if they are unknown.
    pub(super) fn indices_at(&self, address: u32) -> &[u32] {
        self.table(address).map_or(&[], |table| &self.indices[table.indices.clone()])
    }

    /// Whether the register of the indirect branch at an address may have other values than those.
    pub(crate) fn may_miss_indices(&self, address: u32) -> bool {
        self.table(address).is_some_and(|table| table.is_doubtful)
    }

    /// Whether control may come to an indirect branch by a path that the search of straight code has not seen.
    pub(super) fn has_other_paths(&self, table: &Table) -> bool {
        table.straight_from.is_none_or(|start| {
            self.joins.get(self.joins.partition_point(|&join| join <= start)).is_some_and(|&join| join <= table.address)
        })
    }

    pub(super) fn table_index(&self, address: u32) -> Option<usize> {
        self.tables.binary_search_by_key(&address, |table| table.address).ok()
    }

    fn table(&self, address: u32) -> Option<&Table> {
        self.table_index(address).map(|index| &self.tables[index])
    }

    /// Where the run from `start` ends, and whether at an instruction that stops it and not at another's start.
    pub(super) fn end_of_run(&self, start: u32) -> (u32, bool) {
        let marks = self.marks.get(start as usize / 8..).unwrap_or_default();
        if marks.first().is_some_and(|mark| mark & STOP != 0) {
            return (start, true);
        }
        let ends_run = u64::from_ne_bytes([LEADER | STOP; 8]);
        let groups = marks.get(1..).unwrap_or_default().as_chunks().0.iter();
        let plain = 1 + 8 * groups.take_while(|&&group| u64::from_ne_bytes(group) & ends_run == 0).count();
        let length = marks
            .iter()
            .skip(plain)
            .position(|mark| mark & (LEADER | STOP) != 0)
            .map_or(marks.len(), |before| plain + before);
        (start + 8 * length as u32, marks.get(length).is_some_and(|mark| mark & LEADER == 0))
    }

    /// Where a control instruction's target leads when a register adds `index` to it, in bytes from the first word.
    pub(super) fn resolve(
        &self,
        cx: &Context,
        control: &Control,
        target: Target,
        index: u32,
        address: u32,
    ) -> Result<i64, Error> {
        let amount = match target {
            Target::Relative(offset) => offset.cast_unsigned().wrapping_add(index),
            Target::Absolute(target) => target.wrapping_add(index),
            Target::Constant { slot, offset } => {
                let word = cx.constant(ConstantWord { slot, offset: u32::from(offset).wrapping_add(index) });
                word.ok_or_else(|| {
                    control.unsupported(address, "its target is a constant that the guest does not know")
                })?
            }
        };
        Ok(if control.is_absolute() {
            i64::from(amount) - i64::from(self.origin(cx))
        } else {
            i64::from(address) + 8 + i64::from(amount.cast_signed())
        })
    }
}
