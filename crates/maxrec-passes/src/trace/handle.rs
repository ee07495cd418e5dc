//! Reads off the instructions that compute a handle how a renderer can do the same.

use maxrec_interface::{ConstantWord, Context, Handle, HandlePart};
use maxrec_ir::{Build, Field, Inst, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::index::Index;
use super::origins::{Origins, is_choice};
use super::resources::COMPILER_SLOT;
use crate::conditions::Path;
use crate::rewrite::Rewriter;

const MOST_ALTERNATIVES: usize = 16;
/// The choices that one recipe may meet, and the steps through one after which no more conditions are added.
const MOST_CHOICES: usize = 4;
const MOST_CONDITIONAL_STEPS: usize = 128;
/// The instructions that are looked at for one recipe.
pub(super) const STEPS: u32 = 32;

/// The bits of a value when a handle's two words are all zeros, then when the first, the second and both are all ones.
type Table = [u32; 4];

/// A value that is no choice, and the conditions under which a choice is that.
#[derive(Clone, Copy, Debug)]
struct Leaf {
    value: Value,
    path: Path,
    /// It can be used wherever the choice can, as only selects lie between them.
    dominates: bool,
}

type Recipes = SmallVec<[Recipe; MOST_ALTERNATIVES]>;

/// A handle as far as it has been read off the instructions that compute it.
#[derive(Default)]
pub(super) struct Recipe {
    pub(super) handle: Handle,
    /// For each part, its computed byte offset if it is in an array.
    pub(super) offsets: [Option<Index>; 2],
}

struct Reader<'a> {
    rw: &'a Rewriter<'a>,
    /// With a guest, the compiler's constants count as literals.
    guest: Option<&'a Context<'a>>,
    recipe: Recipe,
    /// What the choices are taken to be, in the order in which they are met.
    chosen: std::slice::Iter<'a, Leaf>,
    /// The first choice past those.
    open: Option<Leaf>,
    steps: u32,
}

impl Reader<'_> {
    /// Any logic will do that comes to an OR of a literal and two masked and shifted words. The error is the choice that
    /// stands in the way, if one does.
    fn read(rw: &Rewriter, guest: Option<&Context>, chosen: &[Leaf], root: Leaf) -> Result<Recipe, Option<Leaf>> {
        let mut reader = Reader { rw, guest, recipe: Recipe::default(), chosen: chosen.iter(), open: None, steps: 0 };
        let [literal, first, second, both] = reader.table(root, 0).ok_or(reader.open)?;
        let mut recipe = reader.recipe;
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
    fn table(&mut self, leaf: Leaf, shift: u32) -> Option<Table> {
        let Self { rw, guest, .. } = *self;
        self.steps = Some(self.steps + 1).filter(|&steps| steps <= STEPS)?;
        let mut leaf = leaf;
        if is_choice(rw.f[leaf.value].op) {
            self.open = self.open.or(Some(leaf).filter(|_| self.chosen.len() == 0));
            leaf = *self.chosen.next()?;
        }
        let value = leaf.value;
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
            self.table(Leaf { value, ..leaf }, shift)
        };
        let join = |a: Table, b: Table, op: &dyn Fn(u32, u32) -> u32| Some([0, 1, 2, 3].map(|row| op(a[row], b[row])));
        match op {
            Op::Constant => self.word(rw.f[value].immediate(), None, shift),
            Op::ConstantAt => {
                let (index, offset) = Index::of(rw, rw.f[value].args).filter(|_| leaf.dominates)?;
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
            _ => None,
        }
    }

    /// The table of a shifted word, which becomes a part unless it is one.
    fn word(&mut self, word: ConstantWord, offset: Option<Index>, shift: u32) -> Option<Table> {
        let new = HandlePart { word, mask: 0, shift: shift as u8 };
        let Recipe { handle, offsets } = &mut self.recipe;
        let index = (0..2).find(|&at| handle.parts[at].is_none_or(|part| part == new && offsets[at] == offset))?;
        (handle.parts[index], offsets[index]) = (Some(new), offset);
        Some([0, 1, 2, 3].map(|row| if row >> index & 1 != 0 { u32::MAX << shift } else { 0 }))
    }
}

/// The memory of the search for the words that a choice may be.
#[derive(Debug, Default)]
pub(super) struct Handles {
    visited: FxHashSet<(Value, Path)>,
    pending: Vec<Leaf>,
}

impl Handles {
    /// What a choice may be, if that is known and not too much.
    fn leaves(&mut self, rw: &Rewriter, origins: &mut Origins, choice: Leaf) -> Option<SmallVec<[Leaf; 32]>> {
        let mut leaves = SmallVec::new();
        self.visited.clear();
        // Clearing takes as long as the largest search did.
        self.visited.shrink_to(2 * MOST_CONDITIONAL_STEPS);
        self.pending.clear();
        self.pending.push(choice);
        while let Some(leaf) = self.pending.pop() {
            let op = rw.f[leaf.value].op;
            if !self.visited.insert((leaf.value, leaf.path)) {
                continue;
            }
            if !is_choice(op) {
                (leaves.len() < leaves.inline_size()).then(|| leaves.push(leaf))?;
                continue;
            }
            let path = (self.visited.len() < MOST_CONDITIONAL_STEPS).then_some(leaf.path);
            let dominates = leaf.dominates && matches!(op, Op::Select | Op::Assume);
            let alternatives = origins.alternatives(rw.f, leaf.value, path)?.into_iter();
            self.pending.extend(alternatives.map(|it| Leaf { value: it.value, path: it.path, dominates }));
        }
        Some(leaves)
    }

    /// The recipes of which one gives the handle of a look-up. If there are several, none is in an array.
    pub(super) fn recipes(
        &mut self,
        rw: &Rewriter,
        cx: &Context,
        origins: &mut Origins,
        (find, handle): (Value, Value),
    ) -> Option<Recipes> {
        let read = |chosen: &[Leaf], root| {
            Reader::read(rw, None, chosen, root).or_else(|_| Reader::read(rw, Some(cx), chosen, root))
        };
        let mut root = Leaf { value: handle, path: Path::default(), dominates: true };
        match read(&[], root) {
            Ok(recipe) => return Some(smallvec![recipe]),
            Err(choice) => root.path = choice.map(|_| origins.path_to(rw.f, find))?,
        }
        let mut recipes = Recipes::new();
        // Each leaf that is still to be tried, with the number of choices before its own.
        let (mut chosen, mut untried) = (SmallVec::<[Leaf; MOST_CHOICES]>::new(), SmallVec::<[_; 64]>::new());
        loop {
            origins.visit(STEPS as usize / 2)?;
            match read(&chosen, root) {
                Ok(recipe) if recipes.iter().any(|it| (it.handle, it.offsets) == (recipe.handle, recipe.offsets)) => {}
                Ok(recipe) => (recipes.len() < MOST_ALTERNATIVES).then(|| recipes.push(recipe))?,
                Err(choice) => {
                    let leaves = self.leaves(rw, origins, choice.filter(|_| chosen.len() < MOST_CHOICES)?)?;
                    untried.extend(leaves.into_iter().rev().map(|leaf| (chosen.len(), leaf)));
                }
            }
            let Some((before, leaf)) = untried.pop() else { break };
            chosen.truncate(before);
            chosen.push(leaf);
        }
        let is_usable = recipes.len() == 1 || recipes.iter().all(|recipe| recipe.offsets == [None; 2]);
        (is_usable && !recipes.is_empty()).then_some(recipes)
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
