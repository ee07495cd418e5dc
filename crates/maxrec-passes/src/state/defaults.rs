//! Outputs that are partly written start as (0, 0, 0, 1), and a clip distance as 0.

use maxrec_interface::Attributes;
use maxrec_interface::attribute::POSITION;
use maxrec_ir::{Build, IoSlot};

use super::survey::{CLIP_DISTANCES, Survey, run};
use crate::rewrite::Rewriter;

/// Concerns what is written on only some paths, and the rest of a position.
#[inline]
pub(super) fn write_defaults(rw: &mut Rewriter, survey: &mut Survey) {
    const WHOLE_POSITION: Attributes = run(POSITION, 4);
    let mut wanted = survey.outputs & (Attributes::VARYINGS | CLIP_DISTANCES);
    // A passthrough program takes the rest from its input.
    if survey.outputs.vector(POSITION) != 0 {
        wanted = wanted | if rw.f.program.is_passthrough { survey.outputs & WHOLE_POSITION } else { WHOLE_POSITION };
    }
    let unsure = wanted - survey.sure_outputs;
    if !unsure.is_empty() {
        let slots = unsure.iter().filter_map(|address| IoSlot::attribute(address, false));
        rw.prepend(|f| slots.for_each(|slot| _ = f.store_output(slot.default_bits(), slot)));
        survey.outputs = survey.outputs | unsure;
    }
}
