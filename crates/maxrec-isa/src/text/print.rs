//! Disassembles one instruction.

use std::fmt;

use half::f16;

use super::instruction;
use super::literal::{Labels, float_text, signed_text};
use crate::table::notation::Role;
use crate::{Condition, Field, Instruction, Kind, Pred, Reg, decode};

/// Where a lone instruction is taken to stand: first, after the scheduling word.
const FIRST_ADDRESS: u32 = 8;

/// The text of the word at `address`, which [`assemble_word`](crate::assemble_word) turns into the same 64 bits.
pub fn disassemble_word(word: u64, address: u32) -> String {
    labelled(word, address, &|_| None)
}

impl fmt::Display for Instruction {
    /// Disassembles the instruction as if it stood at address 8.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&disassemble_word(self.word(), FIRST_ADDRESS))
    }
}

/// The address that the word at `address` names by an offset, if it does.
pub(super) fn relative_target(word: u64, address: u32) -> Option<i64> {
    let field = decode(word)?.encoding().fields().find(|field| field.kind() == Kind::Relative)?;
    Some(target(address, field.read(word)))
}

fn target(address: u32, offset: u32) -> i64 {
    address.wrapping_add(8).wrapping_add(offset).cast_signed().into()
}

pub(super) fn labelled(word: u64, address: u32, label: &dyn Fn(i64) -> Option<String>) -> String {
    let text = decode(word).and_then(|instruction| {
        // Assembling the text shows which bits it does not explain.
        let plain = Printer { instruction, address, label: &|_| None }.text();
        let unexplained = word ^ instruction::assemble(&plain, address, &Labels::new()).ok()?;
        let text = if relative_target(word, address).is_some() {
            Printer { instruction, address, label }.text()
        } else {
            plain
        };
        Some(if unexplained == 0 { format!("{text};") } else { format!("{text} ^{unexplained:#x};") })
    });
    text.unwrap_or_else(|| format!(".word {word:#018x}"))
}

struct Printer<'a> {
    instruction: Instruction,
    address: u32,
    label: &'a dyn Fn(i64) -> Option<String>,
}

impl Printer<'_> {
    fn text(&self) -> String {
        let encoding = self.instruction.encoding();
        let fields: Vec<_> = encoding.fields().collect();
        let guard = self.instruction.guard();
        let mut text = if guard == Condition::ALWAYS { String::new() } else { format!("@{guard} ") };
        text += encoding.mnemonic();
        text += &self.names(&fields, Role::Modifier);

        let groups = fields.chunk_by(|_, next| !matches!(next.row.syntax.role, Role::Operand | Role::Base(_)));
        let mut operands = Vec::new();
        let mut following = None;
        for group in groups.rev().filter(|group| !group[0].is_modifier()) {
            // An optional operand stays if the next one could be taken for it.
            if group.iter().any(|field| self.is_shown(field)) || following == Some(group[0].kind()) {
                operands.push(self.operand(group));
                following = Some(group[0].kind());
            }
        }
        for (index, operand) in operands.iter().rev().enumerate() {
            text += if index == 0 { " " } else { ", " };
            text += operand;
        }
        text
    }

    fn value(&self, field: &Field) -> u32 {
        field.read(self.instruction.word())
    }

    fn is_shown(&self, field: &Field) -> bool {
        field.row.syntax.always || field.row.syntax.default != Some(self.value(field))
    }

    fn names(&self, fields: &[Field], role: Role) -> String {
        let shown = fields.iter().filter(|field| field.row.syntax.role == role && self.is_shown(field));
        shown.flat_map(|field| [".".to_owned(), self.core(field)]).collect()
    }

    fn operand(&self, group: &[Field]) -> String {
        let part = |role| group.iter().find(|field| field.row.syntax.role == role);
        let is_set = |role| part(role).is_some_and(|field| self.value(field) != 0);
        let core = match group[0].row.syntax.role {
            Role::Base(space) => {
                let slot = part(Role::Slot).map(|slot| format!("[{}]", self.core(slot))).unwrap_or_default();
                let offset = part(Role::Offset).map_or_else(|| "0x0".to_owned(), |offset| self.core(offset));
                match Reg(self.value(&group[0]) as u8) {
                    base if !is_set(Role::Offset) && (space.is_empty() || !base.is_zero()) => {
                        format!("{space}{slot}[{base}]")
                    }
                    Reg::ZERO => format!("{space}{slot}[{offset}]"),
                    base if offset.starts_with('-') => format!("{space}{slot}[{base}{offset}]"),
                    base => format!("{space}{slot}[{base}+{offset}]"),
                }
            }
            _ => self.core(&group[0]),
        };
        let sign = if is_set(Role::Negate) {
            "-"
        } else if is_set(Role::Invert) {
            "~"
        } else {
            ""
        };
        let suffixes = self.names(group, Role::Suffix);
        let is_number = !matches!(group[0].kind(), Kind::Register | Kind::Constant);
        if is_set(Role::Absolute) {
            format!("{sign}|{core}|{suffixes}")
        } else if is_set(Role::Negate) && is_number {
            format!("-({core}){suffixes}")
        } else {
            format!("{sign}{core}{suffixes}")
        }
    }

    fn core(&self, field: &Field) -> String {
        let (syntax, value) = (&field.row.syntax, self.value(field));
        let half = |bits: u32| float_text(f16::from_bits(bits as u16).to_f32(), bits.into());
        match field.kind() {
            Kind::Flag => syntax.flag[usize::from(value != 0)].to_owned(),
            Kind::Choice(names) => match names.iter().find(|&&(named, _)| named == value) {
                Some((_, name)) => format!("{}{name}", syntax.prefix),
                None => format!("{}={value}", field.name().to_ascii_uppercase()),
            },
            Kind::Unsigned => format!("{value:#x}"),
            Kind::Signed => signed_text(value.cast_signed().into()),
            Kind::Register => Reg(value as u8).to_string(),
            Kind::Predicate => Pred(value as u8).to_string(),
            Kind::Condition => Condition::from_bits(value).to_string(),
            Kind::Constant => format!("c[{:#x}][{:#x}]", value >> 16, value & 0xffff),
            Kind::Float => float_text(f32::from_bits(value), value.into()),
            Kind::Double => float_text(f64::from_bits(u64::from(value) << 32), u64::from(value) << 32),
            Kind::Halves => format!("{}, {}", half(value >> 16), half(value & 0xffff)),
            Kind::Relative => {
                let target = target(self.address, value);
                let number = if syntax.raw_offset { value.cast_signed().into() } else { target };
                (self.label)(target).unwrap_or_else(|| signed_text(number))
            }
        }
    }
}
