//! One section of a module, as it grows.

use rspirv::spirv::Op;

/// The most words of one instruction.
pub(crate) const LONGEST_INSTRUCTION: usize = 0xffff;
/// The words that a section has to spare once it has grown.
const SPARE_WORDS: usize = 1024;

/// It keeps its own length, because `Vec`'s ways of appending a few words are not reliably inlined.
#[derive(Debug, Default)]
pub(crate) struct Section {
    storage: Vec<u32>,
    length: usize,
    pub(crate) is_overlong: bool,
}

#[inline(always)]
pub(crate) const fn first_word(op: Op, operands: usize) -> u32 {
    (operands as u32 + 1) << 16 | op as u32
}

impl Section {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u32] {
        &self.storage[..self.length]
    }

    #[inline]
    pub(crate) fn set(&mut self, position: usize, word: u32) {
        self.storage[position] = word;
    }

    /// Adds words, for the caller to fill.
    #[inline(always)]
    fn add(&mut self, count: usize) -> &mut [u32] {
        // Through `u32`, the compiler sees that the sum cannot overflow.
        let start = self.length as u32 as usize;
        let end = start + count;
        self.length = end;
        if end <= self.storage.len() { &mut self.storage[start..end] } else { &mut self.grown(start)[..count] }
    }

    #[cold]
    #[inline(never)]
    fn grown(&mut self, start: usize) -> &mut [u32] {
        self.storage.resize(self.length + SPARE_WORDS, 0);
        &mut self.storage[start..]
    }

    #[inline(always)]
    pub(crate) fn push<const M: usize, const N: usize>(&mut self, first: [u32; M], second: [u32; N]) {
        let (front, back) = self.add(M + N).split_at_mut(M);
        front.copy_from_slice(&first);
        back.copy_from_slice(&second);
    }

    /// Adds the first words of an array. Copying a fixed length and cutting it is cheaper than copying a varying one.
    #[inline(always)]
    pub(crate) fn push_first<const N: usize>(&mut self, words: [u32; N], count: usize) {
        self.push(words, []);
        self.length -= N - count;
    }

    #[inline]
    pub(crate) fn extend(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.push([word], []));
    }

    #[inline(always)]
    pub(crate) fn op<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        self.push([first_word(op, N)], operands);
    }

    /// Starts an instruction whose other operands are pushed, and which [`close`](Self::close) ends.
    #[inline]
    pub(crate) fn open<const N: usize>(&mut self, op: Op, operands: [u32; N]) -> usize {
        let start = self.length;
        self.op(op, operands);
        start
    }

    #[inline]
    pub(crate) fn close(&mut self, start: usize) {
        let length = self.length - start;
        self.is_overlong |= length > LONGEST_INSTRUCTION;
        self.storage[start] = self.storage[start] & 0xffff | (length as u32) << 16;
    }

    #[inline]
    pub(crate) fn list<const N: usize>(&mut self, op: Op, operands: [u32; N], more: &[u32]) {
        self.is_overlong |= N + more.len() >= LONGEST_INSTRUCTION;
        self.push([first_word(op, (N + more.len()) % LONGEST_INSTRUCTION)], operands);
        self.extend(more);
    }

    pub(crate) fn string(&mut self, text: &str) {
        let (whole, rest) = text.as_bytes().as_chunks();
        self.add(whole.len()).iter_mut().zip(whole).for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes));
        self.push([rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))], []);
    }

    pub(crate) fn clear(&mut self) {
        (self.length, self.is_overlong) = (0, false);
    }
}
