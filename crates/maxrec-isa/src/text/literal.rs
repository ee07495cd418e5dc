//! Numbers, labels, registers and predicates in text.

use std::collections::HashMap;

use half::f16;

use super::source::{ParseError, Parsed, items, quote, strip_prefix_ignoring_case};
use crate::{Pred, Reg};

/// The address of each label, by its name in lower case.
pub(super) type Labels = HashMap<String, u32>;

fn numbered(text: &str, letter: &str, special: &str, last: u8) -> Option<u8> {
    if text.eq_ignore_ascii_case(special) {
        return Some(last);
    }
    let digits = strip_prefix_ignoring_case(text, letter).filter(|digits| !digits.starts_with('+'))?;
    digits.parse().ok().filter(|&number| number < last)
}

pub(super) fn register(text: &str) -> Option<u32> {
    numbered(text, "R", "RZ", Reg::ZERO.0).map(u32::from)
}

pub(super) fn predicate(text: &str) -> Option<u32> {
    numbered(text, "P", "PT", Pred::TRUE.0).map(u32::from)
}

pub(super) fn condition(text: &str) -> Option<u32> {
    match text.strip_prefix('!') {
        Some(text) => predicate(text.trim_start()).map(|index| index | 8),
        None => predicate(text),
    }
}

pub(super) fn is_label(text: &str) -> bool {
    let allowed = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$');
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(allowed)
        && register(text.split('.').next().unwrap_or(text)).or(predicate(text)).is_none()
}

pub(super) fn is_hexadecimal(text: &str) -> bool {
    strip_prefix_ignoring_case(text, "0x").is_some()
}

pub(super) fn unsigned(text: &str) -> Parsed<'_, u64> {
    let number = match strip_prefix_ignoring_case(text, "0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    number.map_err(|_| ParseError::expected("an integer of up to 64 bits", text))
}

/// A sum of numbers and labels, signed or unsigned, the bits of a float that ends in `f`, a barrier such as
/// `SB1`, or a set of bits in braces.
pub(super) fn integer<'a>(text: &'a str, labels: &Labels) -> Parsed<'a, u32> {
    if let Some(set) = text.strip_prefix('{').and_then(|set| set.strip_suffix('}')) {
        let bit = |number| match unsigned(number)? {
            bit @ ..32 => Ok(1 << bit),
            _ => Err(ParseError::expected("a bit below 32", number)),
        };
        return items(set).try_fold(0, |mask, number| Ok(mask | bit(number)?));
    }
    if let Some(barrier) = numbered(text, "SB", "SB7", 7).filter(|_| !labels.contains_key(&text.to_ascii_lowercase())) {
        return Ok(barrier.into());
    }
    let suffixed = text.strip_suffix(['f', 'F']).filter(|digits| digits.contains('.') && digits.parse::<f32>().is_ok());
    if let Some(digits) = suffixed {
        return float(digits);
    }
    let (mut sum, mut rest) = (0_i128, text);
    loop {
        let start =
            rest.trim_start_matches(|character: char| matches!(character, '+' | '-') || character.is_whitespace());
        let negative = rest[..rest.len() - start.len()].matches('-').count() % 2 == 1;
        let (term, tail) = start.split_at(start.find(['+', '-']).unwrap_or(start.len()));
        let term = term.trim_end();
        let value = if is_label(term) {
            let address = labels.get(&term.to_ascii_lowercase());
            u64::from(*address.ok_or_else(|| ParseError::new(term, format!("undefined label {}", quote(term))))?)
        } else {
            unsigned(term)?
        };
        sum += if negative { -i128::from(value) } else { i128::from(value) };
        rest = tail;
        if rest.is_empty() {
            break;
        }
    }
    let fits = (i128::from(i32::MIN)..=i128::from(u32::MAX)).contains(&sum);
    if fits { Ok(sum as u32) } else { Err(ParseError::expected("a number of up to 32 bits", text)) }
}

/// The bits of a float: in hexadecimal as they are, else as `convert` makes them.
fn float_bits<'a>(text: &'a str, width: u32, convert: fn(&str) -> Option<(u64, bool)>) -> Parsed<'a, u64> {
    let bits = if is_hexadecimal(text) {
        Some(unsigned(text)?).filter(|bits| bits.unbounded_shr(width) == 0)
    } else if let Some(sign) = ["+QNAN", "-QNAN"].iter().position(|name| name.eq_ignore_ascii_case(text)) {
        convert("NaN").map(|(bits, _)| bits | (sign as u64) << (width - 1))
    } else {
        let has_digits = text.contains(|character: char| character.is_ascii_digit());
        convert(text).filter(|&(_, finite)| finite || !has_digits).map(|(bits, _)| bits)
    };
    bits.ok_or_else(|| ParseError::expected(&format!("a {width}-bit float"), text))
}

pub(super) fn half(text: &str) -> Parsed<'_, u32> {
    let convert = |text: &str| text.parse().ok().map(f16::from_f64).map(|it| (it.to_bits().into(), it.is_finite()));
    float_bits(text, 16, convert).map(|bits| bits as u32)
}

pub(super) fn float(text: &str) -> Parsed<'_, u32> {
    let convert = |text: &str| text.parse().ok().map(|it: f32| (it.to_bits().into(), it.is_finite()));
    float_bits(text, 32, convert).map(|bits| bits as u32)
}

/// The high word of a double.
pub(super) fn double(text: &str) -> Parsed<'_, u32> {
    let bits = float_bits(text, 64, |text| text.parse().ok().map(|it: f64| (it.to_bits(), it.is_finite())))?;
    if bits as u32 == 0 {
        Ok((bits >> 32) as u32)
    } else {
        Err(ParseError::expected("a double with 44 low zero bits", text))
    }
}

pub(super) fn signed_text(value: i64) -> String {
    format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
}

/// A NaN is written as its bits, since decimals lose them.
pub(super) fn float_text(value: impl Into<f64> + Copy + std::fmt::Debug, bits: u64) -> String {
    match value.into() {
        wide if wide.is_nan() => format!("{bits:#x}"),
        f64::INFINITY => "+INF".to_owned(),
        f64::NEG_INFINITY => "-INF".to_owned(),
        _ => format!("{value:?}"),
    }
}
