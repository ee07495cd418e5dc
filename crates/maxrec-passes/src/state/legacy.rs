//! Fixed-function state that replaces a fragment program's legacy inputs: two-sided colour and point sprites.

use maxrec_interface::attribute::{COLORS, POINT_COORD, TEXTURE_COORDS};
use maxrec_interface::{Attributes, Context, Error};
use maxrec_ir::{Build, Builtin, FloatMode, Immediate, IoSlot, Op, Traits, Value};

use crate::changes::Changes;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};

/// The bytes from a front colour to its back colour.
const BACK: u32 = 32;
const TEXTURE_COORDS_END: u32 = TEXTURE_COORDS + 16 * 10;

/// The inputs that may be replaced, and a few between them.
pub(super) const INPUTS: Attributes = {
    let mut words = Attributes::LEGACY.words();
    words[POINT_COORD as usize / 128] |= 3 << (POINT_COORD / 4 % 32);
    Attributes::from_words(words)
};

fn point_coordinate(rw: &mut Rewriter, cx: &Context, slot: IoSlot) -> Value {
    let own = IoSlot::builtin(Builtin::PointCoord, slot.component());
    match slot.component() {
        1 if *cx.point_origin_lower_left() => nested!(rw, fsub(1.0, input(None, own), (FloatMode::LOOSE))),
        0 | 1 => rw.input(None, own),
        _ => rw.literal(slot.default_bits()),
    }
}

#[cold]
pub(super) fn replace_inputs(rw: &mut Rewriter, cx: &Context, inputs: Attributes) -> Result<(), Error> {
    let is_front = |address: &u32| (COLORS..COLORS + BACK).contains(address);
    let is_two_sided = inputs.iter().any(|address| is_front(&address)) && *cx.two_sided_color();
    if is_two_sided {
        let interface = &mut rw.f.program.interface;
        for modes in [&mut interface.flat, &mut interface.screen_linear] {
            *modes = *modes | modes.iter().filter(is_front).map(|address| address + BACK).collect();
        }
    }
    rw.visit_all(Traits::REFLECTED, |rw, _, inst| {
        let slot: IoSlot = inst.immediate();
        let Some((address, _)) = slot.address().filter(|_| matches!(inst.op, Op::Input | Op::Interpolate)) else {
            return Outcome::Keep;
        };
        let replacement = match (address, IoSlot::attribute(address + BACK, false)) {
            (_, Some(back)) if is_two_sided && is_front(&address) => {
                let [front, back] = [slot, back].map(|side| rw.build(inst.op, inst.args, side.encode()));
                nested!(rw, select(input_bool((IoSlot::builtin(Builtin::FrontFacing, 0))), front, back))
            }
            (TEXTURE_COORDS..TEXTURE_COORDS_END, _)
                if cx.point_sprite_coords() >> ((address - TEXTURE_COORDS) / 16) & 1 != 0 =>
            {
                point_coordinate(rw, cx, slot)
            }
            _ if address == POINT_COORD + 4 && *cx.point_origin_lower_left() => point_coordinate(rw, cx, slot),
            _ => return Outcome::Keep,
        };
        rw.changes |= Changes::FOLDS;
        Outcome::Replace(replacement)
    })
}
