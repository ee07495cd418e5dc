//! The storage of a program's IR.

use std::ops::{Index, Range};

use maxrec_interface::{Approximation, ApproximationKind, Context, Error, Features, Parameter, Setting, Stage, Supply};

use crate::{Build, Immediate, Op, Program, Traits, Value, Work};

/// The bounds of a list stand where other instructions have operands. With debug assertions they are no value's index, so
/// that a pass which mistakes one for an operand fails every test, and not only on a program with long lists.
const LIST_BIAS: usize = if cfg!(debug_assertions) { 1 << 30 } else { 0 };

/// One instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inst {
    /// The operands, unless the operation has a list: then ask [`Function::operands`].
    pub args: [Value; 3],
    /// The bits of the immediate.
    pub imm: u32,
    /// The address of the Maxwell instruction that it came from.
    pub address: u32,
    /// The operation.
    pub op: Op,
    /// The operation's traits, kept here because every walk asks for them first.
    pub traits: Traits,
}

impl Inst {
    /// An instruction with the traits of its operation.
    #[inline]
    pub const fn new(op: Op, args: [Value; 3], imm: u32, address: u32) -> Self {
        Self { args, imm, address, op, traits: op.traits() }
    }

    /// The immediate, as the type that the operation's row gives.
    #[inline]
    pub fn immediate<T: Immediate>(&self) -> T {
        T::decode(self.imm)
    }

    #[inline]
    fn list(&self) -> Range<usize> {
        self.args[0].index() - LIST_BIAS..self.args[1].index() - LIST_BIAS
    }
}

const LITERAL_CACHE_BITS: u32 = 12;

/// One program as IR. Its memory is kept from one [`reset`](Self::reset) to the next.
#[derive(Clone, Debug)]
pub struct Function {
    /// All that is known of the program besides its instructions.
    pub program: Program,
    /// The Maxwell address that new instructions are given.
    pub address: u32,
    /// The work that is still allowed. The lifter sets it, and until then it is not bounded.
    #[doc(hidden)]
    pub work: Work,
    /// Where the lifter has put each label. That saves a search, but it may be stale, so it must be checked.
    #[doc(hidden)]
    pub label_positions: Vec<usize>,
    /// What [`Op::Call`] runs: long computations with no effect and no branch, which the module holds once.
    #[doc(hidden)]
    pub subroutines: Vec<Function>,
    /// Those of earlier programs, kept for their memory.
    spare_subroutines: Vec<Function>,
    insts: Vec<Inst>,
    lists: Vec<Value>,
    body: Vec<Value>,
    traits: Traits,
    /// For each operation, whether an instruction has had it. A byte is quicker to set than a bit.
    has_had: [bool; Op::ALL.len()],
    /// The last literal made with each hash. A miss only costs a duplicate, so no input can make look-ups slow, and
    /// an entry left by an earlier program cannot match: the literal that it names now would have replaced it.
    literals: Box<[Value; 1 << LITERAL_CACHE_BITS]>,
}

impl Default for Function {
    fn default() -> Self {
        Self::new(Stage::default())
    }
}

impl Function {
    /// An empty function.
    pub fn new(stage: Stage) -> Self {
        let mut function = Self {
            program: Program::default(),
            address: 0,
            work: Work::default(),
            label_positions: Vec::new(),
            subroutines: Vec::new(),
            spare_subroutines: Vec::new(),
            insts: Vec::new(),
            lists: Vec::new(),
            body: Vec::new(),
            traits: Traits::empty(),
            has_had: [false; _],
            literals: Box::new([Value::NONE; 1 << LITERAL_CACHE_BITS]),
        };
        function.reset(stage);
        function
    }

    /// Empties the function for another program.
    pub fn reset(&mut self, stage: Stage) {
        fn emptied<T>(list: &mut Vec<T>) -> Vec<T> {
            list.clear();
            std::mem::take(list)
        }
        self.program = Program {
            stage,
            storage_buffers: emptied(&mut self.program.storage_buffers),
            textures: emptied(&mut self.program.textures),
            images: emptied(&mut self.program.images),
            approximations: emptied(&mut self.program.approximations),
            ..Program::default()
        };
        (self.address, self.work) = (0, Work::default());
        (self.traits, self.has_had) = (Traits::empty(), [false; _]);
        self.lists.clear();
        self.body.clear();
        self.label_positions.clear();
        while let Some(subroutine) = self.subroutines.pop() {
            self.spare_subroutines.push(subroutine);
        }
        self.insts.clear();
        let fixed = [(Op::None, 0), (Op::Truth, 0), (Op::Truth, 1), (Op::Literal, 0)];
        self.insts.extend(fixed.map(|(op, imm)| Inst { op, imm, ..Inst::default() }));
    }

    /// An empty function that is to become one of its [`subroutines`](Self::subroutines).
    #[doc(hidden)]
    pub fn new_subroutine(&mut self) -> Self {
        let mut subroutine = self.spare_subroutines.pop().unwrap_or_default();
        subroutine.reset(Stage::default());
        subroutine
    }

    /// The number of values ever made, literals and removed instructions included.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// Checks that the values and the other [`work`](Self::work) are within their limit.
    ///
    /// # Errors
    ///
    /// [`Limit::Work`](maxrec_interface::Limit::Work), at [`address`](Self::address).
    #[doc(hidden)]
    #[inline]
    pub fn check_work(&self) -> Result<(), Error> {
        self.work.allows(self.insts.len(), self.address)
    }

    /// The instructions, in order.
    #[inline]
    pub fn body(&self) -> &[Value] {
        &self.body
    }

    /// The instructions, to reorder, remove or add.
    #[inline]
    pub fn body_mut(&mut self) -> &mut Vec<Value> {
        &mut self.body
    }

    /// All instructions, by [`Value::index`], and the body, for a pass's innermost loop. It must change only operands
    /// there.
    #[doc(hidden)]
    #[inline]
    pub fn parts_mut(&mut self) -> (&mut [Inst], &mut Vec<Value>) {
        (&mut self.insts, &mut self.body)
    }

    /// All instructions, by [`Value::index`].
    #[doc(hidden)]
    #[inline]
    pub fn insts(&self) -> &[Inst] {
        &self.insts
    }

    /// The number of values at the start of a list whose instructions have none of some traits.
    #[doc(hidden)]
    #[inline(always)]
    pub fn count_without(&self, values: &[Value], traits: Traits) -> usize {
        let insts = &self.insts[..];
        let has = |value: &Value| insts[value.index()].traits.intersects(traits);
        let mut rest = values;
        // Every pass spends much of its time here, so the loop is unrolled.
        while let [a, b, c, d, later @ ..] = rest {
            if let Some(place) = [a, b, c, d].into_iter().position(has) {
                return values.len() - rest.len() + place;
            }
            rest = later;
        }
        values.len() - rest.len() + rest.iter().position(has).unwrap_or(rest.len())
    }

    /// Calls `visit` for each instruction of the body that has one of some traits, with its position.
    #[doc(hidden)]
    #[inline(always)]
    pub fn for_each_with(&self, traits: Traits, mut visit: impl FnMut(usize, &Inst)) {
        let mut rest = &self.body[..];
        while let Some([value, later @ ..]) = rest.get(self.count_without(rest, traits)..) {
            rest = later;
            visit(self.body.len() - rest.len() - 1, &self[*value]);
        }
    }

    /// Swaps the body for an empty one, so that a pass can build it anew. The old body is left in `old`.
    /// The pass promises to leave no instruction with one of the `removed` traits.
    pub fn take_body(&mut self, old: &mut Vec<Value>, removed: Traits) {
        old.clear();
        std::mem::swap(&mut self.body, old);
        self.traits -= removed;
    }

    /// At least the traits of all instructions in the body. A pass that finds none of its own here has nothing to do.
    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits
    }

    /// False if no instruction has the operation.
    #[doc(hidden)]
    #[inline(always)]
    pub fn may_have(&self, op: Op) -> bool {
        self.has_had[op as usize]
    }

    /// Narrows [`traits`](Self::traits) after instructions were removed.
    #[doc(hidden)]
    pub fn set_traits(&mut self, traits: Traits) {
        self.traits = traits;
    }

    /// Makes an instruction without adding it to the body.
    #[inline(always)]
    pub fn create(&mut self, op: Op, args: [Value; 3], imm: u32) -> Value {
        let value = Value::from_index(self.insts.len());
        self.insts.push(Inst::new(op, args, imm, self.address));
        self.traits |= op.traits();
        self.has_had[op as usize] = true;
        value
    }

    /// Changes an instruction that has no list into another such one, so that its users see the new result.
    #[inline]
    pub fn replace(&mut self, value: Value, op: Op, args: [Value; 3], imm: u32) {
        let inst = &mut self.insts[value.index()];
        *inst = Inst::new(op, args, imm, inst.address);
        self.traits |= op.traits();
        self.has_had[op as usize] = true;
    }

    /// Gives an instruction that has a list a new one.
    pub fn set_list(&mut self, value: Value, operands: &[Value]) {
        self.insts[value.index()].args = self.add_list(operands);
    }

    #[inline]
    fn add_list(&mut self, operands: &[Value]) -> [Value; 3] {
        let start = self.lists.len();
        self.lists.extend_from_slice(operands);
        [Value::from_index(LIST_BIAS + start), Value::from_index(LIST_BIAS + self.lists.len()), Value::NONE]
    }

    /// An instruction's operands, absent ones included.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        let inst = &self[value];
        if inst.traits.contains(Traits::LIST) { &self.lists[inst.list()] } else { &inst.args }
    }

    /// An instruction's operands, to change.
    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.insts[value.index()];
        if inst.traits.contains(Traits::LIST) { &mut self.lists[inst.list()] } else { &mut inst.args }
    }

    /// The bits of a value, if it is a literal.
    #[inline]
    pub fn as_literal(&self, value: Value) -> Option<u32> {
        let inst = &self[value];
        (inst.op == Op::Literal).then_some(inst.imm)
    }

    /// A parameter, as a literal if it is baked in.
    pub fn load_parameter(&mut self, context: &Context, parameter: Parameter) -> Value {
        self.load_setting(context.parameter(parameter), parameter)
    }

    pub(crate) fn load_setting(&mut self, setting: Setting<u32>, parameter: Parameter) -> Value {
        if setting.supply == Supply::Baked { self.literal(setting.value) } else { self.parameter(parameter) }
    }

    /// Records an approximation of the instruction at [`address`](Self::address).
    pub fn approximate(&mut self, kind: ApproximationKind) {
        self.program.approximate(kind, self.address);
    }

    /// As [`approximate`](Self::approximate), where the cause is that the host lacks features.
    pub fn approximate_without(&mut self, lacking: Features, kind: ApproximationKind) {
        Approximation::note(&mut self.program.approximations, kind, self.address, lacking);
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl Build for Function {
    #[inline]
    fn build(&mut self, op: Op, operands: [Value; 3], immediate: u32) -> Value {
        let value = self.create(op, operands, immediate);
        self.body.push(value);
        value
    }

    fn build_list(&mut self, op: Op, operands: &[Value], immediate: u32) -> Value {
        let list = self.add_list(operands);
        self.build(op, list, immediate)
    }

    #[inline(always)]
    fn literal(&mut self, bits: u32) -> Value {
        if bits == 0 {
            return Value::ZERO;
        }
        let slot = (bits.wrapping_mul(0x9e37_79b1) >> (32 - LITERAL_CACHE_BITS)) as usize;
        let known = self.literals[slot];
        if self.insts.get(known.index()).is_some_and(|inst| inst.imm == bits && inst.op == Op::Literal) {
            return known;
        }
        let value = self.create(Op::Literal, [Value::NONE; 3], bits);
        self.literals[slot] = value;
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_stay_small() {
        assert_eq!(size_of::<Inst>(), 24);
    }

    #[test]
    fn a_literal_is_made_once_and_not_found_after_a_reset() {
        let mut function = Function::default();
        let seven = function.literal(7);
        assert_eq!(function.literal(7), seven);
        function.reset(Stage::Compute);
        let eight = function.literal(8);
        let seven = function.literal(7);
        assert_eq!([function.as_literal(seven), function.as_literal(eight)], [Some(7), Some(8)]);
    }
}
