//! Reads off the instructions that compute a handle how a renderer can do the same.

use maxrec_interface::{ConstantWord, Context, Handle, HandlePart};
use maxrec_ir::{Build, Field, Inst, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::index::Index;
use super::resources::COMPILER_SLOT;
use super::spill::Spills;
use crate::rewrite::Rewriter;

const MOST_ALTERNATIVES: usize = 16;
/// The instructions that are looked at for one recipe.
pub(super) const STEPS: u32 = 32;

/// The bits of a value when a handle's two words are all zeros, then when the first, the second and both are all ones.
type Table = [u32; 4];

type Recipes = SmallVec<[Recipe; MOST_ALTERNATIVES]>;

/// A handle as far as it has been read off the instructions that compute it.
#[derive(Default)]
pub(super) struct Recipe {
    pub(super) handle: Handle,
    /// For each part, its computed byte offset if it is in an array.
    pub(super) offsets: [Option<Index>; 2],
    /// A choice, with the word that it is taken to be.
    chosen: Option<(Value, Value)>,
    /// The first other choice that was met.
    open: Option<Value>,
    steps: u32,
}

impl Recipe {
    /// Any logic will do that comes to an OR of a literal and two masked and shifted words. With a guest, the
    /// compiler's constants count as literals. The error is the choice that stands in the way, if one does.
    fn of(
        rw: &Rewriter,
        guest: Option<&Context>,
        chosen: Option<(Value, Value)>,
        value: Value,
    ) -> Result<Self, Option<Value>> {
        let mut recipe = Self { chosen, ..Self::default() };
        let [literal, first, second, both] = recipe.table(rw, guest, value, 0).ok_or(recipe.open)?;
        if literal & !(first & second) != 0 || both != first | second || recipe.offsets.iter().all(Option::is_some) {
            return Err(None);
        }
        recipe.handle.literal = literal;
        for (part, bits) in recipe.handle.parts.iter_mut().flatten().zip([first, second]) {
            part.mask = (bits & !literal) >> part.shift;
        }
        if recipe.offsets[1].is_some() {
            recipe.offsets.reverse();
            recipe.handle.parts.reverse();
        }
        Ok(recipe)
    }

    /// The table of `value << shift`.
    fn table(&mut self, rw: &Rewriter, guest: Option<&Context>, value: Value, shift: u32) -> Option<Table> {
        self.steps = Some(self.steps + 1).filter(|&steps| steps <= STEPS)?;
        let value = self.chosen.filter(|&(choice, _)| choice == value).map_or(value, |(_, word)| word);
        let Inst { op, args: [a, b, _], imm, .. } = rw.f[value];
        let known = |value: Value| match rw.f[value].op {
            Op::Constant => {
                guest?.constant(Some(rw.f[value].immediate()).filter(|word: &ConstantWord| word.slot == COMPILER_SLOT)?)
            }
            _ => rw.f.as_literal(value),
        };
        if let Some(bits) = known(value) {
            return Some([bits << shift; 4]);
        }
        let mut operand = |value, more: u32| {
            let shift = shift.checked_add(more).filter(|&shift| shift < 32)?;
            self.table(rw, guest, value, shift)
        };
        let join = |a: Table, b: Table, op: &dyn Fn(u32, u32) -> u32| Some([0, 1, 2, 3].map(|row| op(a[row], b[row])));
        match op {
            Op::Constant => self.word(rw.f[value].immediate(), None, shift),
            Op::ConstantAt => {
                let (index, offset) = Index::of(rw, rw.f[value].args)?;
                self.word(ConstantWord { slot: imm as u8, offset }, Some(index), shift)
            }
            Op::Or => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a | b),
            Op::And => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a & b),
            Op::Xor => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a ^ b),
            Op::Not => Some(operand(a, 0)?.map(|bits| !bits & u32::MAX << shift)),
            Op::Shl => operand(a, known(b)?),
            Op::UField | Op::Insert => {
                let field: Field = rw.f[value].immediate();
                let mask = field.mask() << shift;
                match op {
                    Op::Insert => join(operand(a, 0)?, operand(b, field.low())?, &|a, b| a & !mask | b & mask),
                    _ => Some(operand(a, 0).filter(|_| field.low() == 0)?.map(|bits| bits & mask)),
                }
            }
            Op::Select | Op::Phi | Op::Load | Op::Extract => {
                self.open = self.open.or(Some(value));
                None
            }
            _ => None,
        }
    }

    /// The table of a shifted word, which becomes a part unless it is one.
    fn word(&mut self, word: ConstantWord, offset: Option<Index>, shift: u32) -> Option<Table> {
        let new = HandlePart { word, mask: 0, shift: shift as u8 };
        let fits = |&at: &usize| self.handle.parts[at].is_none_or(|part| part == new && self.offsets[at] == offset);
        let place = (0..2).find(fits)?;
        (self.handle.parts[place], self.offsets[place]) = (Some(new), offset);
        Some([0, 1, 2, 3].map(|row| if row >> place & 1 != 0 { u32::MAX << shift } else { 0 }))
    }
}

/// The memory of the search for the words that a choice may be.
#[derive(Debug, Default)]
pub(super) struct Handles {
    /// For each value: the last search that visited it.
    visited_by: Vec<u32>,
    searches: u32,
    pending: Vec<Value>,
    leaves: Vec<Value>,
}

impl Handles {
    pub(super) fn reset(&mut self) {
        self.visited_by.clear();
        self.searches = 0;
    }

    /// The words that a select, a phi or a spill may be, if there are few enough and all are known.
    fn alternatives(&mut self, rw: &Rewriter, spills: &mut Spills, choice: Value) -> Option<&[Value]> {
        self.visited_by.resize(rw.f.value_count(), 0);
        self.searches += 1;
        self.leaves.clear();
        self.pending.clear();
        self.pending.push(choice);
        while let Some(value) = self.pending.pop() {
            spills.visit(1)?;
            match rw.f[value].op {
                _ if std::mem::replace(&mut self.visited_by[value.index()], self.searches) == self.searches => {}
                op @ (Op::Select | Op::Phi) => {
                    self.pending.extend(&rw.f.operands(value)[usize::from(op == Op::Select)..])
                }
                Op::Load | Op::Extract => spills.follow(rw, value, &mut self.pending)?,
                _ => self.leaves.push(value),
            }
        }
        (self.leaves.len() <= MOST_ALTERNATIVES).then_some(&self.leaves)
    }

    /// The recipes of which one gives a handle. If there are several, none is in an array.
    pub(super) fn recipes(
        &mut self,
        rw: &Rewriter,
        cx: &Context,
        spills: &mut Spills,
        handle: Value,
    ) -> Option<Recipes> {
        let of = |chosen| Recipe::of(rw, None, chosen, handle).or_else(|_| Recipe::of(rw, Some(cx), chosen, handle));
        let choice = match of(None) {
            Ok(recipe) => return Some(smallvec![recipe]),
            Err(choice) => choice?,
        };
        let mut recipes = Recipes::new();
        for &alternative in self.alternatives(rw, spills, choice)? {
            spills.visit(STEPS as usize / 2)?;
            // An index that only one path computes may not be there on the others.
            let recipe = of(Some((choice, alternative))).ok().filter(|recipe| recipe.offsets == [None; 2])?;
            if recipes.iter().all(|known| known.handle != recipe.handle) {
                recipes.push(recipe);
            }
        }
        (!recipes.is_empty()).then_some(recipes)
    }
}

/// Computes a handle as the renderer does.
pub(super) fn compute_handle(rw: &mut Rewriter, handle: &Handle) -> Value {
    handle.parts.iter().flatten().fold(rw.literal(handle.literal), |bits, part| {
        let word = rw.constant(part.word);
        let masked = rw.and(word, part.mask);
        let shifted = rw.shl(masked, u32::from(part.shift));
        rw.or(bits, shifted)
    })
}
