//! The instructions that compute on registers and predicates alone.

mod add;
mod bits;
mod cc_state;
mod compare;
mod condition_codes;
mod convert;
mod deferred;
mod double;
mod float;
mod half;
mod int64;
mod moves;
mod multiply;
mod parts;
mod video;

use maxrec_ir::Rounding;
use maxrec_isa::modifiers;

pub(crate) use self::cc_state::{CcUses, Deferred};

const ONE: u32 = 1f32.to_bits();
const SIGN: u32 = 1 << 31;
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: u32 = ONE >> FRACTION_BITS;

fn direction(rounding: modifiers::Rounding) -> Rounding {
    match rounding {
        modifiers::Rounding::Nearest => Rounding::Nearest,
        modifiers::Rounding::Down => Rounding::Down,
        modifiers::Rounding::Up => Rounding::Up,
        modifiers::Rounding::Zero => Rounding::Zero,
    }
}
