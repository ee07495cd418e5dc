//! Sizes local and shared memory by what the program does, and keeps an access that is out of range off valid words.
//!
//! Games use more of both than they declare. An index is clamped to the last element, so where an access may be out of
//! range, that element is a spare one. Large shared memory gets none, as 16 bytes more can cost a GPU a whole workgroup:
//! there a branch guards the access.

use maxrec_interface::{Error, Limits};
use maxrec_ir::{Build, Function, Space, Traits, possible_bits};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::own_access::OwnAccess;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "memory_bounds",
    matches: Ops::ALL,
    applies: |program, _| program.accesses_own_memory,
    run,
};

/// The sizes for a program that declares none and computes its addresses. Every host has that much shared memory.
const USUAL_LOCAL_BYTES: u32 = 1024;
const USUAL_SHARED_BYTES: u32 = 16 << 10;
/// Room for the widest access, and the most shared memory that gets it.
const SPARE_BYTES: u32 = 16;
const MOST_SHARED_WITH_SPARE: u32 = 8 << 10;

/// How far the accesses to one space reach.
#[derive(Default)]
struct Extent {
    /// Those at literal addresses that can be made room for, those at computed ones, and all.
    fixed: u32,
    computed: u32,
    all: u32,
    /// The bits that may be set in the bases of computed addresses.
    bases: u32,
}

impl Extent {
    fn add(&mut self, f: &Function, access: OwnAccess, most: u32) {
        let end = access.end(f);
        match f.as_literal(access.base) {
            Some(_) if end <= most => self.fixed = self.fixed.max(end),
            Some(_) => {}
            None => (self.computed, self.bases) = (self.computed.max(end), self.bases | possible_bits(f, access.base)),
        }
        self.all = self.all.max(end);
    }

    /// `available` is what computed addresses may use.
    fn size(&self, declared: u32, available: u32) -> u32 {
        declared.max(self.fixed).max(self.computed.min(available))
    }
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    // The request's own limits may refuse a program, but never change it.
    let (f, limits) = (&*rw.f, Limits::default());
    let (most_local, most_shared) = (limits.local_bytes, limits.shared_bytes);
    let (mut local, mut shared) = (Extent::default(), Extent::default());
    f.for_each_with(Traits::ACCESS, |_, inst| match OwnAccess::of(f, inst) {
        Some(access) if access.space == Space::Local => local.add(f, access, most_local),
        Some(access) => shared.add(f, access, most_shared),
        None => {}
    });
    let or_usual = |bytes: u32, usual: u32| if bytes == 0 { usual } else { bytes };
    let with_spare = |bytes: u32| bytes.saturating_add(2 * SPARE_BYTES - 1) & !(SPARE_BYTES - 1);
    let (stack_bytes, execution) = (f.program.stack_bytes, &mut rw.f.program.execution);

    let available = or_usual(execution.local_bytes.saturating_add(stack_bytes), USUAL_LOCAL_BYTES);
    let size = local.size(execution.local_bytes, available.min(most_local));
    execution.local_bytes = if local.all > size { with_spare(size) } else { size };

    // A literal address past the host's room counts too, so that it is spilled or reported.
    let available = or_usual(execution.shared_bytes, USUAL_SHARED_BYTES).min(l.cx.host().shared_bytes());
    let size = shared.size(execution.shared_bytes, available);
    let (may_leave, has_spare) = (shared.all > size, size <= MOST_SHARED_WITH_SPARE);
    execution.shared_bytes = if may_leave && has_spare { with_spare(size) } else { size };
    rw.f.program.shared_reach = (!may_leave || !has_spare).then_some(size);
    // A driver keeps a small array in registers by choosing among its elements, so the fewer there are the better.
    rw.f.program.local_vector_bytes = [16, 8].into_iter().find(|bytes| local.bases != 0 && local.bases % bytes == 0);
    if may_leave && !has_spare { guard_shared(rw, size) } else { Ok(()) }
}

fn guard_shared(rw: &mut Rewriter, size: u32) -> Result<(), Error> {
    rw.visit_all(Traits::ACCESS, |rw, value, inst| {
        let access = OwnAccess::of(rw.f, &inst).filter(|it| it.space == Space::Shared && it.end(rw.f) > size);
        let Some(OwnAccess { base, displacement, bytes, .. }) = access else { return Outcome::Keep };
        let address = rw.iadd(base, displacement);
        let is_within = rw.ule(address, size - bytes);
        let words = rw.only_if(is_within, |rw| rw.with_first_operand(value, inst.args[0]));
        rw.replaced_by(&words)
    })
}
