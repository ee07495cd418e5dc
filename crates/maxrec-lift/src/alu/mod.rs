//! The instructions that compute on registers and predicates alone.

mod add;
mod bits;
mod codes;
mod compare;
mod convert;
mod deferred;
mod double;
mod float;
mod half;
mod long;
mod moves;
mod multiply;
mod video;

use maxrec_ir::Rounding;
use maxrec_isa::modifiers;

pub(crate) use self::deferred::Deferred;
pub(crate) use codes::CodeUses;

const ONE: u32 = 1f32.to_bits();
const SIGN: u32 = 1 << 31;

fn direction(rounding: modifiers::Rounding) -> Rounding {
    match rounding {
        modifiers::Rounding::Nearest => Rounding::Nearest,
        modifiers::Rounding::Down => Rounding::Down,
        modifiers::Rounding::Up => Rounding::Up,
        modifiers::Rounding::Zero => Rounding::Zero,
    }
}
