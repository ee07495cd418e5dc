//! Instructions that concern one lane's registers alone. Reserved modifiers are refused before these run.

pub(crate) mod bits;
pub(crate) mod convert;
pub(crate) mod float;
mod float_doubts;
pub(crate) mod half;
pub(crate) mod ieee;
pub(crate) mod integer;
pub(crate) mod moves;
pub(crate) mod video;

use std::cmp::Ordering;

use maxrec_isa::modifiers::{IntCompare, Select};

/// The low `bits` of a value, as a number.
pub(crate) fn extend(value: impl Into<i128>, bits: u32, signed: bool) -> i128 {
    let top = value.into() << (128 - bits);
    if signed { top >> (128 - bits) } else { (top.cast_unsigned() >> (128 - bits)).cast_signed() }
}

/// The nearest number that has `bits`.
pub(crate) fn clamp(value: i128, bits: u32, signed: bool) -> i128 {
    if signed { value.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { value.clamp(0, (1 << bits) - 1) }
}

fn part(word: u32, select: Select, signed: bool) -> i128 {
    match select {
        Select::B0 | Select::B1 | Select::B2 | Select::B3 => extend(word >> (8 * select as u32), 8, signed),
        Select::H0 => extend(word, 16, signed),
        Select::H1 => extend(word >> 16, 16, signed),
        Select::Word | Select::Reserved => extend(word, 32, signed),
    }
}

fn accepts(compare: IntCompare, order: Ordering) -> bool {
    compare as u8 >> (order as i8 + 1) & 1 != 0
}

fn negate_if(value: i128, negate: bool) -> i128 {
    if negate { -value } else { value }
}
