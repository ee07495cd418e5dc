//! Value numbering: finds an earlier equal instruction that dominates the place being written.

use maxrec_ir::{Inst, Op, Value};

const SLOT_BITS: u32 = 11;

/// An arm of a construct. Its number is never used again, so entries from closed arms and earlier walks lapse unaided.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arm {
    number: u64,
    depth: u32,
}

#[derive(Debug)]
pub(crate) struct ValueNumbering {
    /// The last instruction with each hash. A miss only costs a repeated computation, so no input can make this slow.
    slots: Box<[(Value, Arm); 1 << SLOT_BITS]>,
    open_arms: Vec<u64>,
    pub(crate) arm: Arm,
    arms_made: u64,
}

impl Default for ValueNumbering {
    fn default() -> Self {
        let slots = Box::new([Default::default(); 1 << SLOT_BITS]);
        Self { slots, open_arms: Vec::new(), arm: Arm::default(), arms_made: 0 }
    }
}

impl ValueNumbering {
    pub(crate) fn reset(&mut self) {
        self.open_arms.clear();
        self.open_arm();
    }

    #[inline]
    pub(crate) fn arm(&self) -> u64 {
        self.arm.number
    }

    pub(crate) fn open_arm(&mut self) {
        self.arms_made += 1;
        self.arm = Arm { number: self.arms_made, depth: self.open_arms.len() as u32 };
        self.open_arms.push(self.arms_made);
    }

    pub(crate) fn close_arm(&mut self) {
        self.open_arms.pop();
        let number = self.open_arms.last().copied().unwrap_or_default();
        self.arm = Arm { number, depth: self.open_arms.len().saturating_sub(1) as u32 };
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, arm: Arm) -> bool {
        self.open_arms.get(arm.depth as usize) == Some(&arm.number)
    }

    /// An equal instruction from an arm that is still open, or else the slot for this one.
    #[inline(always)]
    pub(crate) fn find(&self, insts: &[Inst], op: Op, args: [Value; 3], imm: u32) -> Result<Value, usize> {
        let [a, b, _] = args.map(|operand| operand.index() as u32);
        let key = (a << 8 ^ b << 20 ^ op as u32).wrapping_add(imm.wrapping_mul(0x0101_0101));
        let slot = (key.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize;
        let (earlier, arm) = self.slots[slot];
        let is_equal = |other: &Inst| other.imm == imm && other.op == op && other.args == args;
        if self.is_open(arm) && is_equal(&insts[earlier.index()]) { Ok(earlier) } else { Err(slot) }
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, slot: usize, value: Value) {
        self.slots[slot] = (value, self.arm);
    }
}
