//! Accesses to local and shared memory, and the bytes that they may reach.

use maxrec_ir::{Function, Inst, Op, Space, Traits, Value, Width, upper_bound};

/// An access to local or shared memory.
#[derive(Clone, Copy)]
pub(crate) struct OwnAccess {
    pub(crate) space: Space,
    pub(crate) base: Value,
    pub(crate) displacement: u32,
    pub(crate) bytes: u32,
}

impl OwnAccess {
    pub(crate) fn of(f: &Function, inst: &Inst) -> Option<Self> {
        let address =
            inst.traits.contains(Traits::ACCESS).then(|| f[inst.args[0]]).filter(|it| it.op == Op::Address)?;
        let bytes = match inst.op {
            Op::Atomic => 4,
            Op::LongAtomic => 8,
            _ => inst.immediate::<Width>().bytes(),
        };
        let access =
            Self { space: address.immediate(), base: address.args[0], displacement: f[address.args[1]].imm, bytes };
        matches!(access.space, Space::Local | Space::Shared).then_some(access)
    }

    /// The address after the last byte that it may reach.
    pub(crate) fn end(self, f: &Function) -> u32 {
        let last = f.as_literal(self.base).map(|base| base.wrapping_add(self.displacement));
        last.unwrap_or_else(|| upper_bound(f, self.base).saturating_add(self.displacement)).saturating_add(self.bytes)
    }

    /// Whether it lies in a range that another access cannot meet.
    pub(crate) fn is_apart_from(self, f: &Function, other: Self) -> bool {
        // A computed base that may wrap round can reach any address.
        let start = |it: Self| match f.as_literal(it.base) {
            _ if it.end(f) == u32::MAX => 0,
            base => it.displacement.wrapping_add(base.unwrap_or(0)),
        };
        self.space != other.space || self.end(f) <= start(other) || other.end(f) <= start(self)
    }
}
