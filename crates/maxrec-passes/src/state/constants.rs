//! The words of constant memory that the guest knows.

use maxrec_interface::{ConstantWord, Context, DrawParameter, Stage};
use maxrec_ir::{Builtin, Function};

use crate::trace::resources::{COMPILER_SLOT, DRIVER_SLOT};

/// What the guest says a word of constant memory is.
pub(super) enum Known {
    Literal(u32),
    Builtin(Builtin),
}

#[inline]
pub(super) fn known(f: &Function, cx: &Context, word: ConstantWord) -> Option<Known> {
    match word.slot {
        COMPILER_SLOT if cx.options().bake_constants => cx.constant(word).map(Known::Literal),
        DRIVER_SLOT if f.program.stage == Stage::Vertex => Some(Known::Builtin(match cx.draw_parameter(word)? {
            DrawParameter::BaseVertex => Builtin::BaseVertex,
            DrawParameter::BaseInstance => Builtin::BaseInstance,
            DrawParameter::DrawIndex => Builtin::DrawIndex,
            _ => return None,
        })),
        _ => None,
    }
}
