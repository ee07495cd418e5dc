//! The walk that passes share: it builds the body anew, redirects the users of replaced instructions, folds what is
//! made, and reuses equal results that dominate.

use maxrec_interface::Error;
use maxrec_ir::{Build, Function, Inst, Op, Traits, Value};

use crate::Folding;

const SHARED_BITS: u32 = 11;
/// Folds make instructions, which are folded in turn. This bounds that recursion.
const FOLD_DEPTH: u32 = 8;

/// An arm of a construct. Its number is never used again, so entries from closed arms and earlier walks lapse unaided.
#[derive(Clone, Copy, Debug, Default)]
struct Arm {
    number: u64,
    depth: u32,
}

#[derive(Debug)]
pub(crate) struct Memory {
    old_body: Vec<Value>,
    /// What stands for each of the old values. It is filled at the first replacement.
    replacements: Vec<Value>,
    /// The last shared instruction with each hash. A miss only costs a repeated computation.
    shared: Box<[(Value, Arm); 1 << SHARED_BITS]>,
    open_arms: Vec<u64>,
    arm: Arm,
    arms_made: u64,
    /// Phis are looked at again after the walk, as those of loops name later instructions.
    phis: Vec<Value>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            old_body: Vec::new(),
            replacements: Vec::new(),
            shared: Box::new([Default::default(); 1 << SHARED_BITS]),
            open_arms: Vec::new(),
            arm: Arm::default(),
            arms_made: 0,
            phis: Vec::new(),
        }
    }
}

/// What becomes of a visited instruction.
pub(crate) enum Outcome {
    /// It goes into the new body.
    Keep,
    /// It is left out. Its users are the visitor's concern.
    Drop,
    /// Its users get this value instead.
    Replace(Value),
}

pub(crate) struct Rewriter<'a> {
    pub(crate) f: &'a mut Function,
    pub(crate) folding: Folding,
    memory: &'a mut Memory,
    fold_depth: u32,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(f: &'a mut Function, memory: &'a mut Memory, folding: Folding) -> Self {
        Self { f, folding, memory, fold_depth: 0 }
    }

    /// Shows `visit` the instructions that have one of the `wanted` traits, and copies the others.
    #[inline(always)]
    pub(crate) fn visit(
        &mut self,
        wanted: Traits,
        mut visit: impl FnMut(&mut Self, Value, Inst) -> Result<Outcome, Error>,
    ) -> Result<(), Error> {
        let old_body = self.begin();
        let result = old_body.iter().try_for_each(|&value| {
            if !self.memory.replacements.is_empty() {
                self.redirect(value);
            }
            let op = self.f[value].op;
            if op.traits().intersects(wanted | Traits::FLOW | Traits::LIST) {
                if op.traits().intersects(wanted) {
                    let inst = self.f[value];
                    self.f.address = inst.address;
                    match visit(self, value, inst)? {
                        Outcome::Keep => {}
                        Outcome::Drop => return Ok(()),
                        Outcome::Replace(replacement) => {
                            self.replace(value, replacement);
                            return Ok(());
                        }
                    }
                }
                self.note_placed(value, op);
            }
            self.f.place(value);
            Ok(())
        });
        self.finish(old_body);
        result
    }

    /// Folds every instruction but those with one of the `taken` traits, which `take` must place or replace.
    #[inline(always)]
    pub(crate) fn fold_all(&mut self, taken: Traits, mut take: impl FnMut(&mut Self, Value, Inst)) {
        let old_body = self.begin();
        self.track_replacements();
        for &value in &old_body {
            self.redirect(value);
            let inst = self.f[value];
            self.f.address = inst.address;
            if inst.op.traits().intersects(taken) {
                take(self, value, inst);
            } else {
                self.fold_old(value, inst);
            }
        }
        self.finish(old_body);
    }

    fn begin(&mut self) -> Vec<Value> {
        let mut old_body = std::mem::take(&mut self.memory.old_body);
        self.f.take_body(&mut old_body);
        self.memory.replacements.clear();
        self.memory.phis.clear();
        self.memory.open_arms.clear();
        self.open_arm();
        old_body
    }

    fn finish(&mut self, old_body: Vec<Value>) {
        self.memory.old_body = old_body;
        while let Some(phi) = self.memory.phis.pop() {
            self.redirect(phi);
        }
    }

    fn track_replacements(&mut self) {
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

    #[inline(always)]
    fn redirect(&mut self, value: Value) {
        let replacements = &self.memory.replacements[..];
        let current = |operand: Value| replacements.get(operand.index()).copied().unwrap_or(operand);
        match self.f.fixed_operands_mut(value) {
            Some(operands) => *operands = operands.map(current),
            None => self.f.operands_mut(value).iter_mut().for_each(|operand| *operand = current(*operand)),
        }
    }

    #[inline(always)]
    fn fold_old(&mut self, value: Value, inst: Inst) {
        let traits = inst.op.traits();
        if self.folding != Folding::Off {
            let simpler = if traits.contains(Traits::LIST) { self.simplify_list(value) } else { self.simplify(inst) };
            if let Some(simpler) = simpler {
                return self.replace(value, simpler);
            }
            if traits.contains(Traits::SHARED) {
                match self.find_shared(inst) {
                    Ok(earlier) => return self.replace(value, earlier),
                    Err(slot) => self.memory.shared[slot] = (value, self.memory.arm),
                }
            }
        }
        self.place(value);
    }

    /// Puts an old instruction into the new body as it is.
    #[inline(always)]
    pub(crate) fn place(&mut self, value: Value) {
        let op = self.f[value].op;
        if op.traits().intersects(Traits::FLOW | Traits::LIST) {
            self.note_placed(value, op);
        }
        self.f.place(value);
    }

    /// An equal instruction that dominates this point, or else the slot for one.
    #[inline(always)]
    fn find_shared(&self, inst: Inst) -> Result<Value, usize> {
        let [a, b, _] = inst.args.map(|operand| operand.index() as u32);
        let key = (a << 8 ^ b << 20 ^ inst.op as u32).wrapping_add(inst.imm.wrapping_mul(0x0101_0101));
        let slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - SHARED_BITS)) as usize;
        let (earlier, arm) = self.memory.shared[slot];
        let is_equal = |other: &Inst| other.imm == inst.imm && other.op == inst.op && other.args == inst.args;
        let is_open = self.memory.open_arms.get(arm.depth as usize) == Some(&arm.number);
        if is_open && is_equal(&self.f[earlier]) { Ok(earlier) } else { Err(slot) }
    }

    fn note_placed(&mut self, value: Value, op: Op) {
        match op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => self.open_arm(),
            Op::Else | Op::Case | Op::Label => {
                self.memory.open_arms.pop();
                self.open_arm();
            }
            Op::End => {
                let arms = &mut self.memory.open_arms;
                arms.pop();
                let number = arms.last().copied().unwrap_or_default();
                self.memory.arm = Arm { number, depth: arms.len().saturating_sub(1) as u32 };
            }
            Op::Phi | Op::PhiFlag => self.memory.phis.push(value),
            _ => {}
        }
    }

    fn open_arm(&mut self) {
        let memory = &mut *self.memory;
        memory.arms_made += 1;
        memory.arm = Arm { number: memory.arms_made, depth: memory.open_arms.len() as u32 };
        memory.open_arms.push(memory.arms_made);
    }
}

impl Build for Rewriter<'_> {
    #[inline(never)]
    fn build(&mut self, op: Op, args: [Value; 3], imm: u32) -> Value {
        let inst = Inst { args, imm, address: self.f.address, op };
        let mut slot = None;
        if self.folding != Folding::Off && self.fold_depth < FOLD_DEPTH {
            self.fold_depth += 1;
            let simpler = self.simplify(inst);
            self.fold_depth -= 1;
            if let Some(simpler) = simpler {
                return simpler;
            }
            if op.traits().contains(Traits::SHARED) {
                match self.find_shared(inst) {
                    Ok(earlier) => return earlier,
                    Err(free) => slot = Some(free),
                }
            }
        }
        let value = self.f.build(op, args, imm);
        match slot {
            Some(slot) => self.memory.shared[slot] = (value, self.memory.arm),
            None if op.traits().contains(Traits::FLOW) => self.note_placed(value, op),
            None => {}
        }
        value
    }

    fn build_list(&mut self, op: Op, operands: &[Value], imm: u32) -> Value {
        let value = self.f.build_list(op, operands, imm);
        if op == Op::Switch {
            self.open_arm();
        }
        value
    }

    #[inline]
    fn literal(&mut self, bits: u32) -> Value {
        self.f.literal(bits)
    }
}
