//! Fragment interlock.
//!
//! NVIDIA's compiler builds it as a ticket lock in global memory: a subroutine waits until a counter shows the fragment's
//! ticket, and another adds to that counter. Whatever the code looks like, those are the accesses whose address depends on
//! the ticket. Each fragment gets ticket 0 and reads a counter of 0, as the hardware's first one does, so none waits.

use std::ops::RangeInclusive;

use maxrec_interface::{ApproximationKind, Context, Error, Features};
use maxrec_ir::{Build, Function, Immediate, Inst, Op, Scope, Space, Traits, Value, Width};

use crate::changes::Changes;
use crate::choice::{Words, word_count};
use crate::rewrite::{Outcome, Rewriter};

/// For each value, whether it is part of the lock: an access to the counter, or the fence before one.
fn find_lock(f: &Function) -> Vec<bool> {
    let (mut has_ticket, mut is_lock) = (vec![false; f.value_count()], vec![false; f.value_count()]);
    let mut last_fence = None;
    for &value in f.body() {
        let inst = f[value];
        let from_ticket = |operand: &Value| has_ticket[operand.index()];
        if inst.traits.contains(Traits::ACCESS) && f[inst.args[0]].op == Op::GlobalAddress && from_ticket(&inst.args[0])
        {
            last_fence.take().into_iter().chain([value]).for_each(|part: Value| is_lock[part.index()] = true);
        } else if inst.traits.intersects(Traits::ACCESS)
            || matches!(inst.op, Op::Fence | Op::ImageLoad | Op::ImageStore)
        {
            last_fence = (inst.op == Op::Fence).then_some(value);
        } else {
            has_ticket[value.index()] = inst.op == Op::OrderingTicket || f.operands(value).iter().any(from_ticket);
        }
    }
    is_lock
}

/// The positions of the critical section. Each invocation must enter and leave it exactly once, so it takes in whole
/// constructs, and all that may return before it.
fn critical_section(f: &Function, is_lock: &[bool]) -> Option<RangeInclusive<usize>> {
    let (mut depth, mut outermost, mut start, mut end, mut is_open) = (0u32, 0, None, None, false);
    for (position, &value) in f.body().iter().enumerate() {
        // Phis belong to the construct before them.
        if depth == 0 && !f[value].op.is_phi() {
            (outermost, is_open) = (position, false);
        }
        match f[value].op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => depth += 1,
            Op::End => depth = depth.saturating_sub(1),
            _ => {}
        }
        if is_lock[value.index()] || f[value].op == Op::Return {
            start.get_or_insert(outermost);
        }
        is_open |= is_lock[value.index()];
        end = if is_open { Some(position) } else { end };
    }
    start.zip(end).map(|(start, end)| start..=end)
}

/// What fragments write in the section, the next must see.
fn make_coherent(f: &mut Function, value: Value, inst: Inst) {
    let is_local = || f[inst.args[0]].op == Op::Address && f[inst.args[0]].immediate::<Space>() == Space::Local;
    let immediate = match inst.op {
        Op::Load | Op::Store | Op::LoadWords | Op::StoreWords if !is_local() => {
            inst.immediate::<Width>().coherent_if(true).encode()
        }
        Op::ImageLoad | Op::ImageStore => inst.imm | Op::COHERENT,
        _ => return,
    };
    f.replace(value, inst.op, inst.args, immediate);
}

#[cold]
pub(crate) fn run(rw: &mut Rewriter, cx: &Context) -> Result<(), Error> {
    let is_lock = find_lock(rw.f);
    let section = critical_section(rw.f, &is_lock);
    let locked = section.clone().filter(|_| cx.has(Features::FRAGMENT_INTERLOCK));
    let (mut positions, mut is_reported) = (0.., locked.is_some());
    rw.changes = Changes::all();
    rw.visit_each(|rw, value, inst| {
        let position = positions.next().unwrap_or_default();
        if let Some(section) = &locked {
            if position == *section.start() {
                rw.begin_interlock();
            }
            let follows = position == section.end() + 1 && inst.op != Op::Unreachable;
            if follows || section.contains(&position) && inst.op == Op::Return {
                rw.fence(Scope::Device);
                rw.end_interlock();
            } else if section.contains(&position) {
                make_coherent(rw.f, value, inst);
            }
        }
        Ok(match inst.op {
            Op::OrderingTicket => Outcome::Replace(if section.is_some() { Value::ZERO } else { rw.stand_in(0) }),
            _ if is_lock[value.index()] => {
                if !std::mem::replace(&mut is_reported, true) {
                    rw.f.approximate_without(Features::FRAGMENT_INTERLOCK, ApproximationKind::Interlock);
                }
                rw.replaced_by(&Words::from_elem(Value::ZERO, word_count(&inst) as usize))
            }
            _ => Outcome::Keep,
        })
    })
}
