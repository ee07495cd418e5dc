//! Runs one of several forms of an instruction, and merges what they yield.

use maxrec_interface::Error;
use maxrec_ir::{Build, Inst, Op, Traits, Type, Value, Width};
use smallvec::{SmallVec, smallvec};

use crate::rewrite::{Outcome, Rewriter};

/// The components of a vector, or the words of a wide integer.
pub(crate) type Words = SmallVec<[Value; 8]>;
/// The operands of a switch or of its phis. Only the choice among more than about 50 arms needs the heap.
type Operands = SmallVec<[Value; 256]>;

/// The words that an instruction which uses a resource yields.
pub(crate) fn word_count(inst: &Inst) -> u32 {
    match (inst.op, inst.op.result()) {
        (Op::LoadWords, _) => inst.immediate::<Width>().bytes() / 4,
        (Op::LongAtomic | Op::QueryLevel, _) => 2,
        (_, Type::Vector) => 4,
        (_, Type::Void) => 0,
        _ => 1,
    }
}

impl Rewriter<'_> {
    /// The words of what such an instruction yields.
    pub(crate) fn yielded(&mut self, result: Value) -> Words {
        match word_count(&self.f[result]) {
            1 => smallvec![result],
            count => (0..count).map(|component| self.extract(result, component)).collect(),
        }
    }

    /// What becomes of an instruction that a result stands for which nothing else knows of yet. If that was the last to
    /// be made, it takes the instruction's place, so that no user needs to be redirected.
    pub(crate) fn in_place_of(&mut self, value: Value, result: Value) -> Outcome {
        let Inst { op, args, imm, traits, .. } = self.f[result];
        if self.f.body().last() != Some(&result)
            || traits.intersects(Traits::CSE | Traits::LIST)
            || args != self.f[value].args
        {
            return Outcome::Replace(result);
        }
        self.f.body_mut().pop();
        self.f.replace(value, op, args, imm);
        Outcome::Keep
    }

    /// What becomes of an instruction that some words stand for.
    pub(crate) fn replaced_by(&mut self, words: &[Value]) -> Outcome {
        if words.is_empty() { Outcome::Drop } else { Outcome::Replace(self.words(words)) }
    }

    /// Runs the arm that `selector` numbers, or arm 0 if there is no such one, and gives its words.
    pub(crate) fn choose(
        &mut self,
        selector: Value,
        arms: u32,
        mut arm: impl FnMut(&mut Self, u32) -> Result<Words, Error>,
    ) -> Result<Words, Error> {
        if arms == 1 {
            return arm(self, 0);
        }
        let cases = (1..arms).flat_map(|number| [self.literal(number); 2]);
        let operands: Operands = [selector].into_iter().chain(cases).collect();
        self.switch(&operands, arms - 1);
        // Arm after arm.
        let (mut results, mut count) = (Operands::new(), 0);
        for number in 0..arms {
            if number > 0 {
                self.case();
            }
            let words = arm(self, number)?;
            count = words.len();
            results.extend(words);
        }
        self.end();
        Ok((0..count)
            .map(|word| self.phi(&results.iter().skip(word).step_by(count).copied().collect::<Operands>()))
            .collect())
    }

    /// Runs an instruction only if a condition holds, and gives its words or else zeros.
    pub(crate) fn only_if(&mut self, condition: Value, instruction: impl FnOnce(&mut Self) -> Value) -> Words {
        self.if_(condition);
        let result = instruction(self);
        let words = self.yielded(result);
        self.end();
        words.into_iter().map(|word| self.phi(&[word, Value::ZERO])).collect()
    }

    /// The words of a vector that was gathered from them, or the one word given.
    pub(crate) fn components(&self, words: Value) -> Words {
        if self.f[words].op == Op::Vector { self.f.operands(words).into() } else { smallvec![words] }
    }

    /// A copy of an instruction with another first operand.
    pub(crate) fn with_first_operand(&mut self, value: Value, first: Value) -> Value {
        let Inst { op, args: [_, b, c], imm, traits, .. } = self.f[value];
        if !traits.contains(Traits::LIST) {
            return self.build(op, [first, b, c], imm);
        }
        let operands: Words = [first].iter().chain(&self.f.operands(value)[1..]).copied().collect();
        self.build_list(op, &operands, imm)
    }
}
