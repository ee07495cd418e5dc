//! Runs one of several forms of an instruction, and merges what they yield.

use maxrec_interface::{ApproximationKind, Error, Features};
use maxrec_ir::{Build, Inst, Op, Traits, Type, Value, Width};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::rewrite::{Outcome, Rewriter};

/// A sample whose level comes from its quad runs on each of up to so many textures, and the right result is selected.
const MOST_SAMPLED_TOGETHER: u32 = 4;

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
        self.if_then(condition);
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

/// Copies the instructions that use a texture or an image, once for each that it may be.
#[derive(Debug, Default)]
pub(crate) struct Descriptors {
    /// For each merged result of sparse reads, a word that is not 0 if they were resident.
    residencies: FxHashMap<Value, Value>,
}

impl Descriptors {
    /// Walks the function. `choice` gives a selector and the number of arms for a descriptor that is one of several, and
    /// `arm` makes one of them.
    pub(crate) fn spread(
        &mut self,
        rw: &mut Rewriter,
        choice: impl Fn(&Rewriter, Value) -> Option<(Value, u32)>,
        arm: impl Fn(&mut Rewriter, Value, u32) -> Value,
    ) -> Result<(), Error> {
        self.residencies.clear();
        rw.visit_each(|rw, value, inst| {
            let operand = rw.f.operands(value).first().copied().unwrap_or_default();
            if let (Op::Resident, Some(&word)) = (inst.op, self.residencies.get(&operand)) {
                return Ok(Outcome::Replace(rw.ine(word, 0)));
            }
            let pointer = Some(operand).filter(|&operand| rw.f[operand].op == Op::TexelPointer);
            let descriptor = pointer.map_or(operand, |pointer| rw.f[pointer].args[0]);
            let is_used = matches!(rw.f[descriptor].op, Op::Texture | Op::Image) && inst.op != Op::TexelPointer;
            let Some((selector, count)) = is_used.then(|| choice(rw, descriptor)).flatten() else {
                return Ok(Outcome::Keep);
            };
            self.copy(rw, value, selector, count, |rw, index| {
                let own = arm(rw, descriptor, index);
                pointer.map_or(own, |pointer| rw.with_first_operand(pointer, own))
            })
        })
    }

    fn copy(
        &mut self,
        rw: &mut Rewriter,
        value: Value,
        selector: Value,
        count: u32,
        first_operand: impl Fn(&mut Rewriter, u32) -> Value,
    ) -> Result<Outcome, Error> {
        let inst = rw.f[value];
        let is_sparse = inst.traits.contains(Traits::LIST) && inst.imm & Op::SPARSE != 0;
        let run = |rw: &mut Rewriter, index: u32| {
            let first = first_operand(rw, index);
            let result = rw.with_first_operand(value, first);
            let mut words = rw.yielded(result);
            if is_sparse {
                let resident = rw.resident(result);
                words.push(rw.select(resident, 1, 0));
            }
            words
        };
        let needs_quad = matches!(inst.op, Op::Sample | Op::QueryLevel);
        let mut words = if needs_quad && count <= MOST_SAMPLED_TOGETHER {
            (1..count).fold(run(rw, 0), |others, index| {
                let (is_meant, own) = (rw.ieq(selector, index), run(rw, index));
                own.into_iter().zip(others).map(|(own, other)| rw.select(is_meant, own, other)).collect()
            })
        } else {
            if needs_quad {
                rw.f.approximate_without(Features::NON_UNIFORM_INDEXING, ApproximationKind::UniformIndex);
            }
            rw.choose(selector, count, |rw, index| Ok(run(rw, index)))?
        };
        let residency = if is_sparse { words.pop() } else { None };
        let outcome = rw.replaced_by(&words);
        if let (Outcome::Replace(vector), Some(word)) = (&outcome, residency) {
            self.residencies.insert(*vector, word);
        }
        Ok(outcome)
    }
}
