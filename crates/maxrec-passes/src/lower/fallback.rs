//! What a fallback declares, and the walk that runs several together. All that is skipped follows from those
//! declarations.

use maxrec_interface::{Context, Error};
use maxrec_ir::{AtomicOp, Function, Inst, Op, Program, Space, Traits, Value, Width};

use super::lowering::Lowering;
use super::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

/// A pass that replaces single instructions with what the host has.
pub(crate) struct Fallback {
    pub(crate) name: &'static str,
    /// The operations that it is shown.
    pub(crate) matches: Ops,
    /// The hosts and programs that need it.
    pub(crate) applies: fn(&Program, &Context) -> bool,
    /// What it makes goes into the body as it is, and what it keeps goes on to the next fallback.
    pub(crate) lower: fn(&mut Lowering, &mut Rewriter, Value, Inst) -> Result<Outcome, Error>,
}

/// A fallback that looks at the whole function.
pub(crate) struct FunctionFallback {
    pub(crate) name: &'static str,
    /// It runs only on a function that has one of these.
    pub(crate) matches: Ops,
    pub(crate) applies: fn(&Program, &Context) -> bool,
    pub(crate) run: fn(&mut Lowering, &mut Rewriter) -> Result<(), Error>,
}

/// Fallbacks that share one walk, which gives what running them one after another would.
pub(crate) struct Group {
    pub(crate) members: &'static [Fallback],
    /// A bit for each member that may have work in a function.
    pub(crate) needed: fn(&Function, &Context) -> u64,
    /// For each operation, a bit for each member that matches it.
    pub(crate) matching: [u64; Op::ALL.len()],
}

/// Two sets of a group's members, with a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    /// Those that may have work in the function as it is.
    pub(crate) chosen: u64,
    /// Those that join them if another makes work for them.
    pub(crate) allowed: u64,
}

macro_rules! group {
    ($($member:path,)*) => {
        Group {
            members: &[$($member),*],
            needed: |f, cx| {
                let (mut needed, mut bit) = (0, 1);
                $(
                    if const { $member.matches }.may_be_in(f) && const { $member.applies }(&f.program, cx) {
                        needed |= bit;
                    }
                    bit <<= 1;
                )*
                let _ = bit;
                needed
            },
            matching: Group::matching(&[$($member),*]),
        }
    };
}
pub(crate) use group;

impl Group {
    pub(crate) const fn matching(members: &[Fallback]) -> [u64; Op::ALL.len()] {
        let (mut matching, mut index) = ([0; _], 0);
        while index < matching.len() * members.len() {
            let (op, member) = (index / members.len(), index % members.len());
            matching[op] |= (members[member].matches.contains(Op::ALL[op]) as u64) << member;
            index += 1;
        }
        matching
    }

    /// Runs some members. Afterwards no instruction has one of the `removed` traits.
    #[inline(never)]
    pub(crate) fn run(
        &self,
        lowering: &mut Lowering,
        rw: &mut Rewriter,
        which: Members,
        removed: Traits,
    ) -> Result<(), Error> {
        let chosen = which.chosen;
        let cover =
            members(chosen).try_fold(Traits::empty(), |all, index| Some(all | self.members[index].matches.cover()?));
        let Some(cover) = cover else { return self.visit_each(lowering, rw, which) };
        rw.visit_where(
            cover,
            |inst| self.matching[inst.op as usize] & chosen != 0,
            removed,
            #[inline(always)]
            |rw, value, inst| self.lower(lowering, rw, which, value, inst),
        )
    }

    #[cold]
    fn visit_each(&self, lowering: &mut Lowering, rw: &mut Rewriter, which: Members) -> Result<(), Error> {
        rw.visit_each(|rw, value, inst| self.lower(lowering, rw, which, value, inst))
    }

    #[inline(never)]
    fn applying(&self, candidates: u64, program: &Program, cx: &Context) -> u64 {
        members(candidates).filter(|&index| (self.members[index].applies)(program, cx)).map(|index| 1 << index).sum()
    }

    /// Shows an instruction to each member that matches it, as the members before have left it.
    #[inline(always)]
    fn lower(
        &self,
        lowering: &mut Lowering,
        rw: &mut Rewriter,
        Members { mut chosen, allowed }: Members,
        value: Value,
        mut inst: Inst,
    ) -> Result<Outcome, Error> {
        note_uses(rw.f, &inst);
        let mut outcome = Outcome::Keep;
        while let Some(index) = members(self.matching[inst.op as usize] & chosen).next() {
            match (self.members[index].lower)(lowering, rw, value, inst)? {
                Outcome::Keep => {}
                Outcome::Changed => outcome = Outcome::Changed,
                gone => return Ok(gone),
            }
            if rw.f[value].op != inst.op {
                let others = self.matching[rw.f[value].op as usize] & allowed & !chosen & !1 << index;
                chosen |= self.applying(others, &rw.f.program, lowering.cx);
            }
            (inst, chosen) = (rw.f[value], chosen & !1 << index);
        }
        Ok(outcome)
    }
}

/// The positions of the set bits.
#[inline(always)]
fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// A program uses what it does, whether the host or a fallback does it.
#[inline]
fn note_uses(f: &mut Function, inst: &Inst) {
    f.program.uses |= inst.op.uses();
    match inst.op {
        Op::Load | Op::Store => f.program.uses |= inst.immediate::<Width>().uses(),
        Op::Atomic | Op::LongAtomic => {
            let target = f[inst.args[0]];
            let is_shared = target.op != Op::TexelPointer && target.immediate::<Space>() == Space::Shared;
            f.program.uses |= inst.immediate::<AtomicOp>().uses(is_shared);
        }
        _ => {}
    }
}
