//! Writes and reads immediates.

use maxrec_interface::ConstantWord;

use crate::immediate::Syntax;
use crate::{Immediate, IoSlot, Location};

pub(super) fn parse_number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// The text of an immediate. It is empty if the immediate need not be written.
pub(super) fn print(syntax: Syntax, bits: u32) -> String {
    match syntax {
        Syntax::Absent => String::new(),
        Syntax::Decimal => bits.to_string(),
        Syntax::Hexadecimal => format!("{bits:#x}"),
        Syntax::Constant => {
            let ConstantWord { slot, offset } = Immediate::decode(bits);
            format!("c{slot}+{offset:#x}")
        }
        Syntax::IoSlot => {
            let slot = IoSlot::decode(bits);
            let component = slot.component();
            match slot.location() {
                Location::Generic(location) => format!("generic{location}.{component}"),
                Location::Patch(location) => format!("patch{location}.{component}"),
                Location::Target(target) => format!("target{target}.{component}"),
                Location::Moved(index) => format!("legacy{index}.{component}"),
                Location::Capture(index) => format!("capture{index}.{component}"),
                Location::Builtin(builtin) => format!("{}.{component}", builtin.name()),
            }
        }
        Syntax::Names(names) => {
            let named = names.iter().filter(|&&(_, mask, value)| bits & mask == value);
            let rest = named.clone().fold(bits, |rest, &(_, mask, _)| rest & !mask);
            let words = named.map(|&(name, ..)| name.to_owned()).chain((rest != 0).then(|| rest.to_string()));
            words.collect::<Vec<_>>().join(" ")
        }
    }
}

pub(super) fn parse(syntax: Syntax, text: &str) -> Option<u32> {
    match syntax {
        Syntax::Absent => None,
        Syntax::Decimal | Syntax::Hexadecimal => parse_number(text),
        Syntax::Constant => {
            let (slot, offset) = text.strip_prefix('c')?.split_once('+')?;
            let word = ConstantWord { slot: slot.parse().ok()?, offset: parse_number(offset)? };
            Some(word.encode()).filter(|&bits| ConstantWord::decode(bits) == word)
        }
        Syntax::IoSlot => {
            // An earlier release wrote `moved`.
            let text = text.replace("moved", "legacy");
            (0..8 * IoSlot::LOCATIONS as u32).find(|&bits| print(syntax, bits) == text)
        }
        Syntax::Names(names) => text.split_whitespace().try_fold(0, |bits, word| {
            let named = names.iter().find(|&&(name, ..)| name == word).map(|&(.., value)| value);
            Some(bits | named.or_else(|| parse_number(word))?)
        }),
    }
}
