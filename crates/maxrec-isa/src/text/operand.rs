//! Takes an operand's text apart, before its field is known.

use super::literal::{self, Labels};
use super::source::{ParseError, Parsed, end_of, strip_prefix_ignoring_case};

#[derive(Clone, Default)]
pub(super) struct Operand<'a> {
    pub(super) text: &'a str,
    /// The text without signs, bars and suffixes.
    pub(super) core: &'a str,
    pub(super) negated: bool,
    pub(super) absolute: bool,
    pub(super) inverted: bool,
    pub(super) suffixes: Vec<&'a str>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    pub(super) slot: u32,
    pub(super) base: Option<u32>,
    pub(super) offset: u32,
}

/// A minus before a number is part of the number.
fn is_number(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
        || text.parse::<f32>().is_ok()
        || text.eq_ignore_ascii_case("QNAN")
}

impl<'a> Operand<'a> {
    pub(super) fn parse(text: &'a str) -> Parsed<'a, Self> {
        // nvdisasm writes a label as `` `(name) ``.
        let text = text.strip_prefix('`').unwrap_or(text);
        let mut operand = Self { text, core: text, ..Self::default() };
        if let Some(rest) = text.strip_prefix('-').map(str::trim_start).filter(|rest| !is_number(rest)) {
            (operand.negated, operand.core) = (true, rest);
        } else if let Some(rest) = text.strip_prefix('~') {
            (operand.inverted, operand.core) = (true, rest.trim_start());
        }
        for (open, close) in [('|', '|'), ('(', ')')] {
            if let Some(rest) = operand.core.strip_prefix(open) {
                let missing = || ParseError::expected(&format!("`{close}`"), end_of(rest));
                let (inside, after) = rest.split_once(close).ok_or_else(missing)?;
                operand.absolute |= open == '|';
                operand.core = inside.trim();
                operand.take_suffixes(after)?;
            }
        }
        // Floats, labels and some names have dots of their own.
        let core = operand.core;
        let head = core.split('.').next().unwrap_or(core);
        let plain = literal::register(head).is_some() || literal::is_hexadecimal(head.trim_start_matches('-'));
        let end = core.rfind(']').map_or(if plain { head.len() } else { core.len() }, |bracket| bracket + 1);
        operand.core = &core[..end];
        operand.take_suffixes(&core[end..])?;
        Ok(operand)
    }

    fn take_suffixes(&mut self, text: &'a str) -> Parsed<'a, ()> {
        match text.trim().strip_prefix('.') {
            // Reuse is a hint in the scheduling word.
            Some(suffixes) => self.suffixes.extend(suffixes.split('.').filter(|it| !it.eq_ignore_ascii_case("reuse"))),
            None if text.trim().is_empty() => {}
            None => return Err(ParseError::expected("a comma", text.trim())),
        }
        Ok(())
    }

    /// Reads `[R1+0x10]` after the letter of `space`, and for constants after a slot in brackets.
    pub(super) fn address(&self, space: &str, labels: &Labels) -> Parsed<'a, Address> {
        let wrong = || {
            let shape = if space == "c" { "c[slot][offset]".to_owned() } else { format!("{space}[address]") };
            ParseError::expected(&format!("`{shape}`"), self.core)
        };
        let bracketed = |text: &'a str| text.trim_start().strip_prefix('[')?.split_once(']');
        let mut rest = strip_prefix_ignoring_case(self.core, space).ok_or_else(wrong)?;
        let mut address = Address::default();
        if space == "c" {
            let (slot, after) = bracketed(rest).ok_or_else(wrong)?;
            (address.slot, rest) = (literal::integer(slot.trim(), labels)?, after);
        }
        let inside = bracketed(rest).filter(|(_, after)| after.is_empty()).ok_or_else(wrong)?.0.trim();
        let (head, tail) = inside.split_at(inside.find(['+', '-']).unwrap_or(inside.len()));
        address.base = literal::register(head.trim_end());
        address.offset = match address.base {
            Some(_) if tail.is_empty() => 0,
            Some(_) => literal::integer(tail, labels)?,
            None => literal::integer(inside, labels)?,
        };
        Ok(address)
    }
}
