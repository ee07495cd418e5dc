//! The walk that passes share: it builds the body anew, redirects the users of replaced instructions, folds what is
//! made, and reuses equal results that dominate.

use std::slice::Iter;

use maxrec_interface::Error;
use maxrec_ir::{Build, Function, Inst, Op, Traits, Value};

use crate::changes::Changes;
use crate::fold::level::Folding;
use crate::fold::notation::Builder;
use crate::fold::rules;
use crate::value_numbering::ValueNumbering;

/// Folds make instructions, which are folded in turn. This bounds that recursion.
const FOLD_DEPTH: u32 = 8;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    old_body: Vec<Value>,
    /// What stands for each of the old values. It is filled at the first replacement.
    pub(crate) replacements: Vec<Value>,
    pub(crate) numbering: ValueNumbering,
    /// Where loops start in the new body. Their phis name later instructions, so they are redirected after the walk.
    loop_heads: Vec<usize>,
}

/// What becomes of a visited instruction.
pub(crate) enum Outcome {
    /// It goes into the new body.
    Keep,
    /// It goes into the new body, and no longer uses some of its old operands.
    Changed,
    /// It is left out. Its users are the visitor's concern.
    Drop,
    /// Its users get this value instead.
    Replace(Value),
}

/// A replacement, if there is one.
impl From<Option<Value>> for Outcome {
    #[inline]
    fn from(replacement: Option<Value>) -> Self {
        replacement.map_or(Self::Keep, Self::Replace)
    }
}

pub(crate) struct Rewriter<'a> {
    pub(crate) f: &'a mut Function,
    pub(crate) folding: Folding,
    pub(crate) memory: &'a mut Memory,
    /// What the outcomes so far have left to clean up.
    pub(crate) changes: Changes,
    fold_depth: u32,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(f: &'a mut Function, memory: &'a mut Memory, folding: Folding) -> Self {
        Self { f, folding, memory, changes: Changes::empty(), fold_depth: 0 }
    }

    /// Shows `visit` the instructions that have one of the `wanted` traits, and copies the others. Afterwards none has
    /// one of the `removed` traits.
    #[inline(always)]
    pub(crate) fn visit(
        &mut self,
        wanted: Traits,
        removed: Traits,
        visit: impl FnMut(&mut Self, Value, Inst) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        self.visit_where(wanted, |inst| inst.traits.intersects(wanted), removed, visit)
    }

    /// Shows `visit` the `wanted` instructions, each of which must have one of the traits of `cover`.
    #[inline(always)]
    pub(crate) fn visit_where(
        &mut self,
        cover: Traits,
        wanted: impl Fn(&Inst) -> bool,
        removed: Traits,
        mut visit: impl FnMut(&mut Self, Value, Inst) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        self.visit_in_body(
            cover,
            wanted,
            removed,
            #[inline(always)]
            |rw, _, value, inst| visit(rw, value, inst),
        )
    }

    /// The same, for a visitor that looks at the whole old body too.
    #[inline(always)]
    pub(crate) fn visit_in_body(
        &mut self,
        cover: Traits,
        wanted: impl Fn(&Inst) -> bool,
        removed: Traits,
        mut visit: impl FnMut(&mut Self, &[Value], Value, Inst) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        let old_body = self.begin(removed);
        let mut rest = old_body.iter();
        while let Some(value) = copy_until(self.f, &self.memory.replacements, &mut rest, cover | Traits::FLOW) {
            let inst = self.f[value];
            self.f.address = inst.address;
            let mut outcome = Outcome::Keep;
            if wanted(&inst) {
                outcome = visit(self, &old_body, value, inst)?;
                self.f.check_work()?;
            }
            self.settle(value, outcome);
        }
        self.finish(old_body);
        Ok(())
    }

    /// As [`visit`](Self::visit), for a visitor that removes no trait. Only the limit on work can fail it.
    pub(crate) fn visit_all(
        &mut self,
        wanted: Traits,
        mut visit: impl FnMut(&mut Self, Value, Inst) -> Outcome,
    ) -> Result<(), Error> {
        self.visit(wanted, Traits::empty(), |rw, value, inst| Ok(visit(rw, value, inst)))
    }

    /// Shows `visit` every instruction, pure ones too.
    pub(crate) fn visit_each(
        &mut self,
        mut visit: impl FnMut(&mut Self, Value, Inst) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        let old_body = self.begin(Traits::empty());
        for &value in &old_body {
            redirect(self.f.operands_mut(value), &self.memory.replacements);
            self.f.address = self.f[value].address;
            let outcome = visit(self, value, self.f[value])?;
            self.f.check_work()?;
            self.settle(value, outcome);
        }
        self.finish(old_body);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn settle(&mut self, value: Value, outcome: Outcome) {
        match outcome {
            Outcome::Keep => return self.place(value),
            Outcome::Changed => self.place(value),
            Outcome::Drop => {}
            Outcome::Replace(replacement) => {
                // The old users are not folded in this walk, and now they can see what they get.
                if matches!(self.f[replacement].op, Op::Vector | Op::Literal | Op::Truth) {
                    self.changes |= Changes::FOLDS;
                }
                self.replace(value, replacement);
            }
        }
        self.changes |= Changes::DEAD_CODE;
    }

    /// Puts what `write` makes before all other instructions.
    pub(crate) fn prepend(&mut self, write: impl FnOnce(&mut Function)) {
        let length = self.f.body().len();
        self.f.address = 0;
        write(self.f);
        self.f.body_mut().rotate_left(length);
    }

    /// A number for the arm being written. What was made under the same number dominates what is made now.
    #[inline]
    pub(crate) fn arm(&self) -> u64 {
        self.memory.numbering.arm()
    }

    /// Starts a new body, in which nothing will have one of the `removed` traits, and gives the old one.
    pub(crate) fn begin(&mut self, removed: Traits) -> Vec<Value> {
        let mut old_body = std::mem::take(&mut self.memory.old_body);
        self.f.take_body(&mut old_body, removed);
        self.memory.replacements.clear();
        self.memory.loop_heads.clear();
        self.memory.numbering.reset();
        old_body
    }

    pub(crate) fn finish(&mut self, old_body: Vec<Value>) {
        self.memory.old_body = old_body;
        while let Some(head) = self.memory.loop_heads.pop() {
            for position in head.. {
                match self.f.body().get(position).map(|&value| (value, self.f[value].op)) {
                    Some((phi, Op::Phi | Op::PhiFlag)) => redirect(self.f.operands_mut(phi), &self.memory.replacements),
                    _ => break,
                }
            }
        }
    }

    pub(crate) fn track_replacements(&mut self) {
        self.memory.replacements.extend((0..self.f.value_count()).map(Value::from_index));
    }

    /// Gives the later users of an old instruction another value.
    #[inline]
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        if self.memory.replacements.is_empty() {
            self.track_replacements();
        }
        self.memory.replacements[old.index()] = new;
    }

    /// Puts an old instruction that does not shape control flow into the new body, or else what it folds to.
    #[inline(always)]
    pub(crate) fn place_folded(&mut self, value: Value) {
        let inst = self.f[value];
        let traits = inst.traits;
        if self.folding != Folding::Off {
            let simpler = match traits.contains(Traits::LIST) {
                true => trivial_phi(self.f, value),
                false => rules::simplify(self, self.folding, &inst),
            };
            if let Some(simpler) = simpler {
                return self.replace(value, simpler);
            }
            if traits.contains(Traits::CSE) {
                match self.memory.numbering.find(self.f.insts(), inst.op, inst.args, inst.imm) {
                    Ok(earlier) => return self.replace(value, earlier),
                    Err(slot) => self.memory.numbering.insert(slot, value),
                }
            }
        }
        self.f.body_mut().push(value);
    }

    /// Puts an old instruction into the new body as it is.
    #[inline(always)]
    pub(crate) fn place(&mut self, value: Value) {
        self.f.body_mut().push(value);
        if self.f[value].traits.contains(Traits::FLOW) {
            self.note_flow(value);
        }
    }

    fn note_flow(&mut self, value: Value) {
        if branches_on_literal(self.f, value) {
            self.changes |= Changes::CONTROL_FLOW;
        }
        match self.f[value].op {
            Op::If | Op::Scope | Op::Switch => self.memory.numbering.open_arm(),
            Op::Loop => {
                self.memory.numbering.open_arm();
                self.memory.loop_heads.push(self.f.body().len());
            }
            Op::Else | Op::Case | Op::Label => {
                self.memory.numbering.close_arm();
                self.memory.numbering.open_arm();
            }
            Op::End => self.memory.numbering.close_arm(),
            _ => {}
        }
    }
}

#[inline]
pub(crate) fn branches_on_literal(f: &Function, marker: Value) -> bool {
    match f[marker].op {
        Op::Switch => f.operands(marker).first().is_some_and(|&selector| f[selector].op == Op::Literal),
        _ => matches!(f[marker].args[0], Value::TRUE | Value::FALSE),
    }
}

/// The one value that a phi has on all its edges, apart from itself.
pub(crate) fn trivial_phi(f: &Function, value: Value) -> Option<Value> {
    let (first, others) = f.operands(value).split_first()?;
    (f[value].op.is_phi() && others.iter().all(|other| other == first || *other == value)).then_some(*first)
}

#[inline(always)]
pub(crate) fn redirect(operands: &mut [Value], replacements: &[Value]) {
    for operand in operands {
        *operand = replacements.get(operand.index()).copied().unwrap_or(*operand);
    }
}

/// Copies instructions to the new body, and returns the first that has one of the `stops`.
#[inline(always)]
fn copy_until(f: &mut Function, replacements: &[Value], rest: &mut Iter<Value>, stops: Traits) -> Option<Value> {
    if !replacements.is_empty() {
        let stop = redirect_until(f, replacements, rest, stops | Traits::LIST)?;
        redirect(f.operands_mut(stop), replacements);
        return Some(stop);
    }
    let run = rest.as_slice();
    let length = f.count_without(run, stops);
    if length > 0 {
        f.body_mut().extend_from_slice(&run[..length]);
    }
    rest.nth(length).copied()
}

#[inline(always)]
fn redirect_until(f: &mut Function, replacements: &[Value], rest: &mut Iter<Value>, stops: Traits) -> Option<Value> {
    let ((insts, body), mut values) = (f.parts_mut(), rest.clone());
    let stop = loop {
        let Some(&value) = values.next() else { break None };
        let inst = &mut insts[value.index()];
        if inst.traits.intersects(stops) {
            break Some(value);
        }
        inst.args = inst.args.map(|operand| replacements[operand.index()]);
        body.push(value);
    };
    *rest = values;
    stop
}

impl Rewriter<'_> {
    #[inline(never)]
    fn build_folded(&mut self, op: Op, args: [Value; 3], imm: u32) -> Value {
        let mut slot = None;
        if self.folding != Folding::Off && self.fold_depth < FOLD_DEPTH {
            let inst = Inst::new(op, args, imm, self.f.address);
            if rules::may_apply(self.f.insts(), &inst) {
                self.fold_depth += 1;
                let simpler = rules::simplify(self, self.folding, &inst);
                self.fold_depth -= 1;
                if let Some(simpler) = simpler {
                    return simpler;
                }
            }
            if op.traits().contains(Traits::CSE) {
                match self.memory.numbering.find(self.f.insts(), op, args, imm) {
                    Ok(earlier) => return earlier,
                    Err(free) => slot = Some(free),
                }
            }
        }
        let value = self.f.build(op, args, imm);
        match slot {
            Some(slot) => self.memory.numbering.insert(slot, value),
            None if op.traits().contains(Traits::FLOW) => self.note_flow(value),
            None => {}
        }
        value
    }
}

impl Build for Rewriter<'_> {
    #[inline(always)]
    fn build(&mut self, op: Op, args: [Value; 3], imm: u32) -> Value {
        match !rules::has_rules(op) && !op.traits().intersects(Traits::CSE | Traits::FLOW) {
            true => self.f.build(op, args, imm),
            false => self.build_folded(op, args, imm),
        }
    }

    fn build_list(&mut self, op: Op, operands: &[Value], imm: u32) -> Value {
        let value = self.f.build_list(op, operands, imm);
        if op == Op::Switch {
            self.note_flow(value);
        }
        value
    }

    #[inline]
    fn literal(&mut self, bits: u32) -> Value {
        self.f.literal(bits)
    }
}

impl Builder for Rewriter<'_> {
    #[inline(always)]
    fn function(&self) -> &Function {
        self.f
    }
}
