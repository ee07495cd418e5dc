//! Writes and reads immediates.

use maxrec_interface::ConstantWord;

use crate::immediate::Syntax;
use crate::{Immediate, Place, Port};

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
        Syntax::Port => {
            let port = Port::decode(bits);
            let component = port.component();
            match port.place() {
                Place::Generic(location) => format!("generic{location}.{component}"),
                Place::Patch(location) => format!("patch{location}.{component}"),
                Place::Target(target) => format!("target{target}.{component}"),
                Place::Moved(index) => format!("moved{index}.{component}"),
                Place::Capture(index) => format!("capture{index}.{component}"),
                Place::Builtin(builtin) => format!("{}.{component}", builtin.name()),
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
        Syntax::Port => (0..8 * Port::PLACES as u32).find(|&bits| print(syntax, bits) == text),
        Syntax::Names(names) => text.split_whitespace().try_fold(0, |bits, word| {
            let named = names.iter().find(|&&(name, ..)| name == word).map(|&(.., value)| value);
            Some(bits | named.or_else(|| parse_number(word))?)
        }),
    }
}
