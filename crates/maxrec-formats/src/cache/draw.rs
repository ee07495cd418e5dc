//! Gives each program of a pipeline its share of the stored state.

use maxrec_engine::DrawState;
use maxrec_interface::attribute::POSITION;
use maxrec_isa::Header;

use crate::{Program, note};

/// The programs are in the order of their stages.
pub(super) fn apply(state: &DrawState, programs: &mut [Program]) -> Result<(), &'static str> {
    let header = |code: &[u8]| Header::parse(code).ok();
    let mut requests: Vec<_> = programs.iter_mut().map(|it| (&mut it.request, header(&it.guest.code))).collect();
    state.apply(&mut requests).map_err(|_| "the tessellation mode is reserved")?;

    // No cache stores the viewport's size.
    for Program { request, guest, notes, .. } in programs {
        let reads_y = || header(&guest.code).is_some_and(|header| header.inputs().contains(POSITION + 4));
        if request.state.positions_are_pixels || request.state.mirrored_y && reads_y() {
            notes.push(note::VIEWPORT);
        }
    }
    Ok(())
}
