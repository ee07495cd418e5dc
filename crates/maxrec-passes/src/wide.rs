//! Unsigned integers of one, two or four words, computed with 32-bit operations.

use maxrec_ir::{Build, Value};
use smallvec::{SmallVec, smallvec};

use crate::choice::Words;
use crate::rewrite::Rewriter;

/// The words of an integer, lowest first.
#[derive(Clone, Debug)]
pub(crate) struct Wide(pub(crate) Words);

impl Wide {
    pub(crate) fn bits(&self) -> u32 {
        32 * self.0.len() as u32
    }

    pub(crate) fn resized(mut self, words: usize) -> Self {
        self.0.resize(words, Value::ZERO);
        self
    }

    pub(crate) fn top(&self) -> Value {
        self.0.last().copied().unwrap_or(Value::ZERO)
    }

    pub(crate) fn with_top(mut self, top: Value) -> Self {
        self.0.pop();
        self.0.push(top);
        self
    }

    fn word(&self, index: Option<usize>) -> Value {
        index.and_then(|index| self.0.get(index)).copied().unwrap_or(Value::ZERO)
    }

    fn map(&self, word: impl FnMut(usize) -> Value) -> Self {
        Self((0..self.0.len()).map(word).collect())
    }

    pub(crate) fn select(rw: &mut Rewriter, condition: Value, a: &Self, b: &Self) -> Self {
        a.map(|index| rw.select(condition, a.0[index], b.0[index]))
    }

    pub(crate) fn not(&self, rw: &mut Rewriter) -> Self {
        self.map(|index| rw.not(self.0[index]))
    }

    pub(crate) fn and(&self, rw: &mut Rewriter, other: &Self) -> Self {
        self.map(|index| rw.and(self.0[index], other.0[index]))
    }

    pub(crate) fn is_zero(&self, rw: &mut Rewriter) -> Value {
        let any = self.0.iter().fold(Value::ZERO, |any, &word| rw.or(any, word));
        rw.ieq(any, 0)
    }

    pub(crate) fn is_less(&self, rw: &mut Rewriter, other: &Self) -> Value {
        self.0.iter().zip(&other.0).fold(Value::FALSE, |below, (&a, &b)| {
            let (is_equal, is_less) = (rw.ieq(a, b), rw.ult(a, b));
            if below == Value::FALSE { is_less } else { rw.select_bool(is_equal, below, is_less) }
        })
    }

    /// The sum with `other` and with a bool as 0 or 1, wrapping.
    pub(crate) fn plus(&self, rw: &mut Rewriter, other: &Self, mut carry: Value) -> Self {
        self.map(|index| {
            let (partial, one) = (rw.iadd(self.0[index], other.word(Some(index))), rw.select(carry, 1, 0));
            let sum = rw.iadd(partial, one);
            let (first, second) = (rw.ult(partial, self.0[index]), rw.ult(sum, one));
            carry = rw.logical_or(first, second);
            sum
        })
    }

    /// The difference if `subtracts` holds, else the sum.
    pub(crate) fn plus_or_minus(&self, rw: &mut Rewriter, other: &Self, subtracts: Value) -> Self {
        let mask = rw.select(subtracts, u32::MAX, 0);
        let term = other.map(|index| rw.xor(other.0[index], mask));
        self.plus(rw, &term, subtracts)
    }

    /// The low `words` words of the product.
    pub(crate) fn times(&self, rw: &mut Rewriter, other: &Self, words: usize) -> Self {
        let mut product = Self(smallvec![Value::ZERO; words]);
        for (i, &a) in self.0.iter().enumerate() {
            for (j, &b) in other.0.iter().enumerate() {
                let mut term = smallvec![Value::ZERO; i + j];
                term.extend([rw.imul(a, b), rw.umul_high(a, b)]);
                product = product.plus(rw, &Self(term), Value::FALSE);
            }
        }
        product
    }

    /// The number of zeros above the highest set bit, or all the bits if there is none.
    pub(crate) fn leading_zeros(&self, rw: &mut Rewriter) -> Value {
        let mut count = Value::NONE;
        for (place, &word) in (0..).step_by(32).zip(&self.0) {
            let (highest, is_zero) = (rw.find_msb(word), rw.ieq(word, 0));
            let own = rw.isub(self.bits() - 1 - place, highest);
            count = if place == 0 { own } else { rw.select(is_zero, count, own) };
        }
        count
    }

    /// Each step of whole words, with whether `amount` includes it.
    fn word_steps(&self, rw: &mut Rewriter, amount: Value) -> SmallVec<[(usize, Value); 4]> {
        let steps = [1, 2].into_iter().filter(|&step| step < self.0.len());
        let mut includes = |step: usize| {
            let bit = rw.and(amount, 32 * step as u32);
            rw.ine(bit, 0)
        };
        steps.map(|step| (step, includes(step))).collect()
    }

    /// Shifts left by `amount` modulo the width.
    pub(crate) fn shifted_left(&self, rw: &mut Rewriter, amount: Value) -> Self {
        let mut moved = self.clone();
        for (step, moves) in self.word_steps(rw, amount) {
            moved = moved.map(|index| rw.select(moves, moved.word(index.checked_sub(step)), moved.0[index]));
        }
        let bits = rw.and(amount, 31);
        let rest = rw.xor(bits, 31);
        moved.map(|index| {
            let (own, halved) = (rw.shl(moved.0[index], bits), rw.ushr(moved.word(index.checked_sub(1)), 1));
            let from_below = rw.ushr(halved, rest);
            rw.or(own, from_below)
        })
    }

    /// Shifts right by less than the width. Also gives a word that is not 0 if a set bit was lost.
    pub(crate) fn shifted_right(&self, rw: &mut Rewriter, amount: Value) -> (Self, Value) {
        let (mut moved, mut lost) = (self.clone(), Value::ZERO);
        for (step, moves) in self.word_steps(rw, amount) {
            let dropped = moved.0[..step].iter().fold(lost, |lost, &word| rw.or(lost, word));
            lost = rw.select(moves, dropped, lost);
            moved = moved.map(|index| rw.select(moves, moved.word(Some(index + step)), moved.0[index]));
        }
        let bits = rw.and(amount, 31);
        let rest = rw.xor(bits, 31);
        let spill = |rw: &mut Rewriter, index: usize| {
            let doubled = rw.shl(moved.word(Some(index)), 1);
            rw.shl(doubled, rest)
        };
        let shifted = moved.map(|index| {
            let (own, from_above) = (rw.ushr(moved.0[index], bits), spill(rw, index + 1));
            rw.or(own, from_above)
        });
        let dropped = spill(rw, 0);
        (shifted, rw.or(lost, dropped))
    }

    /// Shifts right by any amount, and sets the lowest bit if a set bit was lost.
    pub(crate) fn shifted_right_sticky(&self, rw: &mut Rewriter, amount: Value) -> Self {
        let amount = rw.umin(amount, self.bits() - 1);
        let (mut shifted, lost) = self.shifted_right(rw, amount);
        let sticky = rw.umin(lost, 1);
        shifted.0[0] = rw.or(shifted.0[0], sticky);
        shifted
    }
}
