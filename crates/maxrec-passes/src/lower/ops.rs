//! Sets of operations, and the quick test of a function that follows from one.

use maxrec_interface::Uses;
use maxrec_ir::{Function, Op, Traits};

/// The traits by which an operation is looked for, the rarest in programs first.
const BY_RARITY: [Traits; 9] = [
    Traits::COMPOUND,
    Traits::OPTIONAL,
    Traits::ACCESS,
    Traits::PINNED,
    Traits::LIST,
    Traits::EFFECT,
    Traits::FLOAT,
    Traits::REFLECTED,
    Traits::CSE,
];

#[derive(Clone, Copy)]
pub(crate) struct Ops {
    members: [u64; Op::ALL.len().div_ceil(64)],
    /// Traits of which each member has one, unless some member has none.
    cover: Option<Traits>,
    /// The first members, and the number of all. A few are looked for one by one.
    first: [Op; 6],
    count: usize,
}

macro_rules! ops_where {
    ($op:ident in $candidates:expr, $condition:expr) => {{
        let (mut ops, mut index) =
            (Ops { members: [0; _], cover: Some(Traits::empty()), first: [Op::None; _], count: 0 }, 0);
        while index < $candidates.len() {
            let $op = $candidates[index];
            if $condition {
                ops.insert($op);
            }
            index += 1;
        }
        ops
    }};
}

impl Ops {
    pub(crate) const ALL: Self = Self::of(Op::ALL);

    pub(crate) const fn of(ops: &[Op]) -> Self {
        ops_where!(op in ops, true)
    }

    pub(crate) const fn with_traits(traits: Traits) -> Self {
        ops_where!(op in Op::ALL, op.traits().contains(traits))
    }

    pub(crate) const fn using(uses: Uses) -> Self {
        ops_where!(op in Op::ALL, op.uses().contains(uses))
    }

    const fn insert(&mut self, op: Op) {
        self.members[op as usize / 64] |= 1 << (op as usize % 64);
        if self.count < self.first.len() {
            self.first[self.count] = op;
        }
        self.count += 1;
        let mut rank = 0;
        while rank < BY_RARITY.len() && !op.traits().contains(BY_RARITY[rank]) {
            rank += 1;
        }
        self.cover = match self.cover {
            Some(cover) if rank < BY_RARITY.len() => Some(cover.union(BY_RARITY[rank])),
            _ => None,
        };
    }

    #[inline(always)]
    pub(crate) const fn contains(&self, op: Op) -> bool {
        self.members[op as usize / 64] >> (op as usize % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn cover(&self) -> Option<Traits> {
        self.cover
    }

    /// False if the function is known to have no member.
    #[inline(always)]
    pub(crate) fn may_be_in(&self, f: &Function) -> bool {
        self.cover.is_none_or(|cover| f.traits().intersects(cover))
            && self.first.get(..self.count).is_none_or(|all| all.iter().any(|&op| f.may_have(op)))
    }

    pub(crate) fn is_in(&self, f: &Function) -> bool {
        // Of a few operations, one that the function may have is nearly always there, and the search ends at it.
        let Some(cover) = self.cover.filter(|_| self.count > self.first.len()) else {
            return self.may_be_in(f) && f.body().iter().any(|&value| self.contains(f[value].op));
        };
        let mut is_found = false;
        if self.may_be_in(f) {
            f.for_each_with(cover, |_, inst| is_found |= self.contains(inst.op));
        }
        is_found
    }
}
