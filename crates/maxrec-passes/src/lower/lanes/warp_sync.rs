//! Finds programs whose lanes exchange words of shared memory with no barrier, which works within one of Maxwell's warps.

use maxrec_interface::Error;
use maxrec_ir::{Build, Function, Inst, Op, Space, Traits, Value, possible_bits};
use smallvec::SmallVec;

use crate::conditions::are_equal;
use crate::own_access::OwnAccess;
use crate::rewrite::{Outcome, Rewriter};

/// The writes since a barrier that are compared one by one, and how far into a loop's next iteration reads are sought.
const MOST_WRITES: usize = 32;
const NEXT_ITERATION: usize = 256;

fn shared_access(f: &Function, inst: &Inst) -> Option<OwnAccess> {
    OwnAccess::of(f, inst).filter(|access| access.space == Space::Shared)
}

/// The writes since the last barrier, each with the number of the straight code that has it.
#[derive(Default)]
struct Writes {
    list: SmallVec<[(OwnAccess, bool, u32); MOST_WRITES]>,
    has_more: bool,
    block: u32,
}

impl Writes {
    /// Takes the next instruction, and returns whether it may read what another lane has written.
    fn reads_another_lane(&mut self, f: &Function, inst: &Inst) -> bool {
        self.block += u32::from(inst.traits.contains(Traits::FLOW));
        if inst.op == Op::Barrier {
            self.list.clear();
            self.has_more = false;
        }
        let Some(access) = shared_access(f, inst) else { return false };
        let is_atomic = matches!(inst.op, Op::Atomic | Op::LongAtomic);
        // Atomics alone need no order.
        let sees = |&(write, was_atomic, block): &(OwnAccess, bool, u32)| {
            let is_own = block == self.block && is_own(f, write, access);
            !(is_atomic && was_atomic || is_own || write.is_apart_from(f, access))
        };
        let is_exchange =
            !matches!(inst.op, Op::Store | Op::StoreWords) && (self.has_more || self.list.iter().any(sees));
        if inst.traits.contains(Traits::EFFECT) {
            match self.list.len() < MOST_WRITES {
                true => self.list.push((access, is_atomic, self.block)),
                false => self.has_more = true,
            }
        }
        is_exchange
    }
}

/// Whether two accesses lie in one record of an array that a base selects, so that a lane reads what it wrote itself.
fn is_own(f: &Function, a: OwnAccess, b: OwnAccess) -> bool {
    let record = |it: OwnAccess| it.displacement.unbounded_shr(possible_bits(f, it.base).trailing_zeros());
    are_equal(f, a.base, b.base) && record(a) == record(b)
}

pub(super) fn has_exchange_without_barrier(f: &Function) -> bool {
    let (mut writes, mut open) = (Writes::default(), SmallVec::<[usize; 32]>::new());
    let scan = |writes: &mut Writes, code: &[Value]| code.iter().any(|&value| writes.reads_another_lane(f, &f[value]));
    f.program.accesses_own_memory
        && f.body().iter().enumerate().any(|(position, &value)| match f[value].op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                open.push(position);
                scan(&mut writes, &[value])
            }
            Op::End => match open.pop().filter(|&start| f[f.body()[start]].op == Op::Loop) {
                Some(start) => {
                    let mut again = Writes { list: writes.list.clone(), ..writes };
                    scan(&mut again, &f.body()[start..position.min(start + NEXT_ITERATION)])
                        || scan(&mut writes, &[value])
                }
                None => scan(&mut writes, &[value]),
            },
            _ => scan(&mut writes, &[value]),
        })
}

/// Puts a barrier before each access to shared memory. The workgroup must then run in lockstep.
pub(super) fn order_accesses(rw: &mut Rewriter) -> Result<(), Error> {
    rw.visit_all(Traits::ACCESS, |rw, _, inst| {
        if shared_access(rw.f, &inst).is_some() {
            rw.barrier();
        }
        Outcome::Keep
    })
}
