//! Under `Options::relaxed`, only what an invariant position depends on keeps its `NoContraction`.

use maxrec_ir::{Builtin, Function, IoSlot, Location, Op, Traits, Value};

use crate::writer::Writer;

fn is_position(f: &Function, value: Value) -> bool {
    f[value].op == Op::StoreOutput && f[value].immediate::<IoSlot>().location() == Location::Builtin(Builtin::Position)
}

/// Marks all that the `pending` instructions depend on.
fn mark(f: &Function, precise: &mut [bool], pending: &mut Vec<Value>) {
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut precise[value.index()], true) {
            pending.extend(f.operands(value));
        }
    }
}

impl Writer<'_> {
    #[cold]
    pub(crate) fn find_precise(&mut self) {
        let (f, precise, pending) = (self.f, &mut self.values.precise, &mut self.values.pending);
        precise.clear();
        precise.resize(f.value_count(), false);
        let body = || f.body().iter().copied();
        if !self.cx.options().invariant_position || !body().any(|value| is_position(f, value)) {
            return;
        }
        // Any branch may decide which value it gets.
        pending.extend(body().filter(|&value| is_position(f, value) || f[value].traits.contains(Traits::FLOW)));
        mark(f, precise, pending);
        // What was read back may come from any write of its kind.
        let kinds: [(&[Op], &[Op]); 3] = [
            (&[Op::Load, Op::LoadWords], &[Op::Store, Op::StoreWords]),
            (&[Op::Recall], &[Op::Remember]),
            (&[Op::Output], &[Op::StoreOutput]),
        ];
        for (reads, writes) in kinds.into_iter().cycle().take(kinds.len() * kinds.len()) {
            if body().any(|value| precise[value.index()] && reads.contains(&f[value].op)) {
                pending.extend(body().filter(|&value| writes.contains(&f[value].op)));
                mark(f, precise, pending);
            }
        }
    }

    /// Whether the driver must not contract an operation.
    pub(crate) fn is_precise(&self, value: Value) -> bool {
        !self.cx.options().relaxed || self.values.precise[value.index()]
    }

    /// Single-precision arithmetic is too common to ask that of each, so its list is made anew.
    #[cold]
    pub(crate) fn keep_only_precise(&mut self) {
        self.m.uncontracted.clear();
        for &value in self.f.body() {
            if matches!(self.f[value].op, Op::FAdd | Op::FSub | Op::FMul | Op::FFma) && self.is_precise(value) {
                self.m.uncontracted.push(self.slot(value).id);
            }
        }
    }
}
