//! Follows the code by address alone, reading each word once, and marks where runs of instructions start and end.

use std::ops::Range;

use maxrec_interface::{Context, Error, ErrorKind, Limit, Part};
use maxrec_ir::Work;
use maxrec_isa::schedule::{instruction_at, next_instruction};
use maxrec_isa::{Header, KEY_BITS, decode};

use super::code::{Code, LEADER, SEEN, STOP, Table};
use super::control::{Action, Control};
use super::table::{Paths, Point, find_indices};

/// Code is read in pieces of this size, so the guest is never asked for much past a program's end.
const READ_WORDS: usize = 128;

/// By a word's top bits: whether it is an instruction after which control simply goes on.
static GOES_ON: [bool; 1 << KEY_BITS] = {
    let (mut table, mut key) = ([false; 1 << KEY_BITS], 0);
    while key < table.len() {
        table[key] = matches!(decode((key as u64) << (64 - KEY_BITS)), Some(it) if !Control::is_control(it.opcode()));
        key += 1;
    }
    table
};

impl Code {
    /// Follows every branch and pushed target. Errors are left for the graph, which knows what is really reached.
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
        self.explore_pending(cx, work)
    }

    /// Follows the targets of an indirect branch too.
    pub(super) fn follow_table(&mut self, cx: &Context, control: &Control, address: u32, indices: Range<usize>) {
        let Action::Indirect(_, target) = control.action else { return };
        for entry in indices {
            self.follow(cx, self.resolve(cx, control, target, self.indices[entry], address));
        }
    }

    #[inline(always)]
    pub(super) fn explore_pending(&mut self, cx: &Context, work: &mut Work) -> Result<(), Error> {
        while let Some(start) = self.pending.pop() {
            let Some((address, control)) = self.walk(cx, start) else { continue };
            let goes_on = matches!(control.action, Action::Call(_) | Action::Push(..)) || !control.always_acts();
            match control.action {
                _ if control.never_acts() => {}
                Action::Branch(target) | Action::Call(target) | Action::Push(_, target) => {
                    self.follow(cx, self.resolve(cx, &control, target, 0, address));
                    self.joins.extend(matches!(control.action, Action::Call(_)).then(|| next_instruction(address)));
                }
                Action::Indirect(register, _) => {
                    let found = find_indices(self, cx, Paths::Straight, register, Point { node: 0, address }, work)?;
                    let indices = self.add_indices(cx, &found.values, address)?;
                    self.follow_table(cx, &control, address, indices.clone());
                    let table =
                        Table { address, indices, straight_from: found.straight_from, is_doubtful: found.is_doubtful };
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

    pub(super) fn add_indices(&mut self, cx: &Context, values: &[u32], address: u32) -> Result<Range<usize>, Error> {
        let (first, most) = (self.indices.len(), cx.limits().instructions);
        self.indices.extend(values);
        if self.indices.len() > most as usize {
            return Err(Error::at(address, ErrorKind::Limit(Limit::Instructions, most)));
        }
        Ok(first..self.indices.len())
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
