//! The words of a program, read as far as control reaches, and the places where runs of instructions start and end.

use maxrec_interface::{ConstantWord, Context, Error, ErrorKind, Limit, Part};
use maxrec_ir::Work;
use maxrec_isa::schedule::{instruction_at, next_instruction};
use maxrec_isa::{Header, Instruction, KEY_BITS, Target, decode};

use super::control::{Action, Control};
use super::table::Table;

/// Code is read in pieces of this size, so the guest is never asked for much past a program's end.
const READ_WORDS: usize = 128;

const SEEN: u8 = 1;
/// Control comes here from elsewhere.
const LEADER: u8 = 2;
/// It is a control instruction, or no instruction.
const STOP: u8 = 4;

/// By a word's top bits: whether it is an instruction after which control simply goes on.
static GOES_ON: [bool; 1 << KEY_BITS] = {
    let (mut table, mut key) = ([false; 1 << KEY_BITS], 0);
    while key < table.len() {
        table[key] = matches!(decode((key as u64) << (64 - KEY_BITS)), Some(it) if !Control::is_control(it.opcode()));
        key += 1;
    }
    table
};

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub(crate) part: Part,
    words: Vec<[u8; 8]>,
    /// The guest has no more words.
    is_complete: bool,
    most_words: usize,
    marks: Vec<u8>,
    pending: Vec<u32>,
    /// The places that a branch, a pushed target or a return leads to, in order if there are tables.
    joins: Vec<u32>,
    tables: Vec<Table>,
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
        self.word(address).and_then(decode).ok_or_else(|| self.fault(address, address.into()))
    }

    /// The instructions that a branch or a pushed target leads to.
    pub(crate) fn seen(&self) -> impl Iterator<Item = Instruction> {
        let seen = self.words.iter().zip(&self.marks).filter(|&(_, &mark)| mark != 0);
        seen.filter_map(|(&bytes, _)| decode(u64::from_le_bytes(bytes)))
    }

    /// The error for control that goes from `from` to something that is no instruction.
    #[cold]
    pub(super) fn fault(&self, from: u32, to: i64) -> Error {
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
        self.table(address).is_some_and(|table| {
            let next_join = self.joins.get(self.joins.partition_point(|&join| join <= table.first_writer));
            table.is_doubtful || next_join.is_some_and(|&join| join <= address)
        })
    }

    fn table(&self, address: u32) -> Option<&Table> {
        self.tables.binary_search_by_key(&address, |table| table.address).ok().map(|index| &self.tables[index])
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

    /// Reads on until the word at `index` is there, or cannot be.
    #[cold]
    fn read_through(&mut self, cx: &Context, index: usize) -> bool {
        while self.words.len() <= index && self.words.len() < self.most_words && !self.is_complete {
            let known = self.words.len();
            self.words.resize((known + READ_WORDS).min(self.most_words), [0; 8]);
            let buffer = self.words[known..].as_flattened_mut();
            let read = cx.read_code(self.part, Header::bytes_in(cx.stage()) + 8 * known as u32, buffer);
            self.is_complete = read < buffer.len();
            self.words.truncate(known + read / 8);
        }
        self.marks.resize(self.words.len(), 0);
        index < self.words.len()
    }

    /// Follows every branch and pushed target. Faults are left for the graph, which knows what is really reached.
    pub(crate) fn explore(&mut self, cx: &Context, part: Part, work: &mut Work) -> Result<(), Error> {
        (self.part, self.is_complete, self.most_words) =
            (part, false, cx.limits().code_bytes.min(1 << 31) as usize / 8);
        self.words.clear();
        self.marks.clear();
        self.joins.clear();
        self.tables.clear();
        self.indices.clear();
        self.pending.clear();
        self.pending.push(instruction_at(0));
        while let Some(start) = self.pending.pop() {
            let Some((address, control)) = self.walk(cx, start) else { continue };
            let goes_on = matches!(control.action, Action::Call(_) | Action::Push(..)) || !control.always_acts();
            match control.action {
                _ if control.never_acts() => {}
                Action::Branch(target) | Action::Call(target) | Action::Push(_, target) => {
                    self.follow(cx, self.resolve(cx, &control, target, 0, address));
                    self.joins.extend(matches!(control.action, Action::Call(_)).then(|| next_instruction(address)));
                }
                Action::Indirect(register, target) => {
                    let table = self.find_indices(cx, register, address, work)?;
                    for entry in table.indices.clone() {
                        self.follow(cx, self.resolve(cx, &control, target, self.indices[entry], address));
                    }
                    self.tables.push(table);
                }
                Action::Pop(_) => {}
            }
            self.pending.extend(goes_on.then(|| next_instruction(address)));
        }
        if !self.tables.is_empty() {
            self.tables.sort_unstable_by_key(|table| table.address);
            self.joins.sort_unstable();
        }
        Ok(())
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

    fn follow(&mut self, cx: &Context, target: Result<i64, Error>) {
        let Ok(target) = target else { return };
        if let Ok(index @ 0..) = usize::try_from(target / 8)
            && index + 1 >= self.words.len()
        {
            self.read_through(cx, index + 1);
        }
        if let Some(landing) = self.landing(target) {
            self.pending.push(landing);
            self.joins.push(landing);
        }
    }

    /// Marks a run as seen, and gives the control instruction that ends it if that is new.
    fn walk(&mut self, cx: &Context, start: u32) -> Option<(u32, Control)> {
        let mut index = start as usize / 8;
        let mut new_mark = SEEN | LEADER;
        loop {
            let (Some(&bytes), Some(mark)) = (self.words.get(index), self.marks.get_mut(index)) else {
                self.read_through(cx, index).then_some(())?;
                continue;
            };
            if *mark != 0 {
                *mark |= LEADER;
                return None;
            }
            let instruction = decode(u64::from_le_bytes(bytes));
            if instruction.is_none_or(|instruction| Control::is_control(instruction.opcode())) {
                *mark = new_mark | STOP;
                return Some((8 * index as u32, Control::of(instruction?)?));
            }
            *mark = std::mem::replace(&mut new_mark, SEEN);
            index = if index % 4 == 3 { self.walk_bundles(index / 4 + 1) * 4 + 1 } else { index + 1 };
        }
    }

    /// Marks whole bundles as seen, and gives the first that has a word which is marked or that stops a run.
    #[inline]
    fn walk_bundles(&mut self, first: usize) -> usize {
        let words = self.words.as_chunks::<4>().0.get(first..).unwrap_or_default();
        let marks = self.marks.as_chunks_mut::<4>().0.get_mut(first..).unwrap_or_default();
        let goes_on = |&word| GOES_ON[(u64::from_le_bytes(word) >> (64 - KEY_BITS)) as usize];
        let plain = words
            .iter()
            .zip(marks)
            .take_while(|([_, a, b, c], marks)| **marks == [0; 4] && goes_on(a) && goes_on(b) && goes_on(c));
        plain.fold(first, |bundle, (_, marks)| {
            *marks = [0, SEEN, SEEN, SEEN];
            bundle + 1
        })
    }
}
