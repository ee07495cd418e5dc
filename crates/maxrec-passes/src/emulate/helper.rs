//! The modules of an emulated pipeline that hold no program of the guest.

use maxrec_interface::emulation::{Emulation, GROUP, Role, Word};
use maxrec_interface::{Context, Error, ErrorKind};
use maxrec_ir::{Build, Function, Work};

use super::kernel::Kernel;
use super::program::NO_PATCH;
use crate::nested::nested;

/// Replaces the contents of a function with the module that a request's role names, ready for `apply_state`.
///
/// # Errors
///
/// The role is none of these, or the layout of transform feedback is impossible.
#[cold]
pub fn build_emulation_helper(f: &mut Function, cx: &Context) -> Result<(), Error> {
    f.reset(cx.stage());
    f.work = Work::new(cx.limits().work);
    f.program.emulation = cx.emulation().copied().map(Box::new);
    let mut k = Kernel::new(f, cx);
    match cx.emulation() {
        Some(Emulation { role: Role::FindStrips, records }) => k.find_strips(records.topology),
        Some(Emulation { role: Role::CountTessellation, records }) => {
            k.run_as_one_group();
            let (sums, count) = (k.word(Word::PatchSums), k.word(Word::Patches));
            k.scan(sums, count, |k, patch| {
                let patch = k.input_item(records, patch);
                let levels = k.levels(records, patch, *cx.tessellation());
                nested!(k, select(ieq(read(patch, 0), NO_PATCH), 0, tessellated_count((&levels))))
            });
        }
        Some(Emulation { role: Role::CountCaptures, records }) => k.count_captures(records)?,
        Some(Emulation { role: Role::Capture, records }) => {
            k.run_as_compute(GROUP);
            let slot = k.item(false);
            k.capture(records, slot)?;
        }
        Some(Emulation { role: Role::Draw, records }) => k.draw(records),
        _ => return Err(ErrorKind::BadRequest("the request is for a program").into()),
    }
    k.ret();
    Ok(())
}
