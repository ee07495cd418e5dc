//! Links the per-patch words of the tessellation stages.

use maxrec_interface::{Attributes, Context, Error, Stage};
use maxrec_ir::{Build, Function, IoSlot, Location, Op, Traits, Value};

use crate::changes::Changes;
use crate::io_access::slot_words;
use crate::rewrite::Rewriter;

/// The address of a generic per-patch word.
fn address(slot: IoSlot) -> Option<u32> {
    matches!(slot.location(), Location::Patch(_)).then(|| slot.address())?.map(|(address, _)| address)
}

/// The words that the instructions with some operation access.
fn accessed(f: &Function, op: Op) -> Attributes {
    let mut words = Attributes::default();
    f.for_each_with(Traits::REFLECTED, |_, inst| {
        if let Some(first) = (inst.op == op).then(|| address(inst.immediate())).flatten() {
            (0..slot_words(f, inst)).for_each(|word| words.insert(first + 4 * word));
        }
    });
    words
}

#[cold]
pub(super) fn link(rw: &mut Rewriter, cx: &Context) -> Result<(), Error> {
    if rw.f.program.stage == Stage::TessControl {
        let missing = cx.next_patch_inputs().unwrap_or_default() - accessed(rw.f, Op::StoreOutput);
        let slots = missing.iter().filter_map(|at| IoSlot::attribute(at, true)).filter(|&slot| address(slot).is_some());
        rw.prepend(|f| slots.for_each(|slot| _ = f.store_output(0, slot)));
        return Ok(());
    }
    let read = accessed(rw.f, Op::Input);
    let missing = (!read.is_empty()).then(|| *cx.previous_patch_outputs()).flatten().map(|written| read - written);
    let Some(missing) = missing.filter(|missing| !missing.is_empty()) else { return Ok(()) };
    rw.changes |= Changes::FOLDS;
    rw.visit_all(Traits::REFLECTED, |_, _, inst| {
        let is_missing = inst.op == Op::Input && address(inst.immediate()).is_some_and(|at| missing.contains(at));
        is_missing.then_some(Value::ZERO).into()
    })
}
