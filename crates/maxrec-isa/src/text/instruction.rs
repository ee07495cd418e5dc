//! Assembles one instruction, by trying the text against each encoding of its mnemonic.

use super::literal::{self, Labels};
use super::operand::{Address, Operand};
use super::source::{
    self, ParseError, Parsed, Statement, SyntaxError, end_of, first_word, quote, strip_prefix_ignoring_case,
};
use crate::instruction::GUARD_SHIFT;
use crate::table::FAMILIES;
use crate::table::notation::Role;
use crate::{Encoding, Field, Kind, Opcode, Pred, Reg};

/// Assembles one instruction or `.word`, as if it stood at `address`.
///
/// ```
/// let word = maxrec_isa::assemble_word("FADD R0, R1, c[0x3][0x10];", 8)?;
/// assert_eq!(word, 0x4c58_000c_0047_0100);
/// # Ok::<(), maxrec_isa::SyntaxError>(())
/// ```
///
/// # Errors
///
/// If the text is not exactly one instruction.
pub fn assemble_word(text: &str, address: u32) -> Result<u64, SyntaxError> {
    let word = source::statements(text).and_then(|statements| match statements[..] {
        [Statement::Instruction(instruction)] => assemble(instruction, address, &Labels::new()),
        [Statement::Directive(name, value)] if name.eq_ignore_ascii_case(".word") => literal::unsigned(value),
        _ => Err(ParseError::new(text, "expected exactly one instruction")),
    });
    word.map_err(|error| error.locate(text))
}

pub(super) fn assemble<'a>(text: &'a str, address: u32, labels: &Labels) -> Parsed<'a, u64> {
    let (text, flipped) = match text.split_once('^') {
        Some((text, bits)) => (text.trim_end(), literal::unsigned(bits.trim())?),
        None => (text, 0),
    };
    let (guard, text) = match text.strip_prefix('@').map(first_word) {
        Some((guard, rest)) => (Some(guard), rest),
        None => (None, text),
    };
    let (head, rest) = first_word(text);
    let operands = source::items(rest).map(Operand::parse).collect::<Parsed<'_, Vec<_>>>()?;
    let line = Line { text, operands, address, labels };

    let mut nearest: Option<Miss<'a>> = None;
    for (encoding, modifiers) in encodings_named(head) {
        match line.matching(&encoding, modifiers) {
            Ok(word) => return Ok((word | guard_bits(encoding.opcode(), guard)?) ^ flipped),
            Err(miss) if nearest.as_ref().is_none_or(|nearest| miss.progress > nearest.progress) => {
                nearest = Some(miss)
            }
            Err(_) => {}
        }
    }
    let Miss { mut error, progress } = nearest.ok_or_else(|| ParseError::expected("a mnemonic", head))?;
    // Another form of the family may have room for what this one has not.
    let mut others = encodings_named(head)
        .flat_map(|(own, modifiers)| own.opcode().encodings().map(move |other| (other, modifiers)));
    let is_number = error.at.trim_start_matches(['-', '+']).starts_with(|first: char| first.is_ascii_digit());
    match others.find(|(other, modifiers)| line.matching(other, modifiers).is_ok()) {
        Some((other, _)) => error.message += &format!(": {} would fit", other.mnemonic()),
        None if progress.0 == Stage::Encoding && is_number => error.message += ": put it into a register with MOV32I",
        None => {}
    }
    Err(error)
}

/// The encodings whose mnemonic starts `head`, each with the modifiers that follow.
fn encodings_named(head: &str) -> impl Iterator<Item = (Encoding, &str)> {
    let modifiers = move |mnemonic| {
        strip_prefix_ignoring_case(head, mnemonic).filter(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let named = move |opcode: &&Opcode| strip_prefix_ignoring_case(head, FAMILIES[**opcode as usize].name).is_some();
    let encodings = Opcode::ALL.iter().filter(named).flat_map(|opcode| opcode.encodings());
    encodings.filter_map(move |encoding| Some((encoding, modifiers(encoding.mnemonic())?)))
}

fn guard_bits(opcode: Opcode, guard: Option<&str>) -> Parsed<'_, u64> {
    let condition = match guard {
        None if opcode.has_guard() => Pred::TRUE.0.into(),
        None => 0,
        Some(guard) if opcode.has_guard() => {
            literal::condition(guard).ok_or_else(|| ParseError::expected("a predicate", guard))?
        }
        Some(guard) => return Err(ParseError::new(guard, format!("{} cannot have a guard", opcode.name()))),
    };
    Ok(u64::from(condition) << GUARD_SHIFT)
}

/// Why an encoding does not match. The one that came furthest is reported.
struct Miss<'a> {
    error: ParseError<'a>,
    /// The stage, the operands accepted, and whether the next one had the right shape.
    progress: (Stage, usize, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Modifiers,
    Operands,
    Encoding,
}

struct Line<'a, 'l> {
    text: &'a str,
    operands: Vec<Operand<'a>>,
    address: u32,
    labels: &'l Labels,
}

/// A field, with its value and the text that gave it.
struct Slot<'a> {
    field: Field,
    given: Option<(u32, &'a str)>,
}

impl Slot<'_> {
    fn role(&self) -> Role {
        self.field.row.syntax.role
    }

    fn starts_operand(&self) -> bool {
        matches!(self.role(), Role::Operand | Role::Base(_))
    }
}

/// The value of a flag or choice that `text` names.
fn named_value(field: &Field, text: &str) -> Option<u32> {
    let syntax = &field.row.syntax;
    let text = strip_prefix_ignoring_case(text, syntax.prefix).filter(|text| !text.is_empty())?;
    let is = |name: &str| name.eq_ignore_ascii_case(text);
    match field.kind() {
        Kind::Flag => syntax.flag.into_iter().position(is).map(|value| value as u32),
        Kind::Choice(names) => names.iter().find(|(_, name)| is(name)).map(|&(value, _)| value).or_else(|| {
            let number = strip_prefix_ignoring_case(text, field.name())?.strip_prefix('=')?;
            literal::unsigned(number).ok()?.try_into().ok()
        }),
        _ => None,
    }
}

/// Gives each name to the first free field of its role that knows it.
fn fill_names<'a>(slots: &mut [Slot<'a>], role: Role, names: impl Iterator<Item = &'a str>) -> Parsed<'a, ()> {
    for name in names {
        let mut free = slots.iter_mut().filter(|slot| slot.role() == role && slot.given.is_none());
        let found = free.find_map(|slot| Some((named_value(&slot.field, name)?, slot)));
        let (value, slot) =
            found.ok_or_else(|| ParseError::new(name, format!("unexpected modifier {}", quote(name))))?;
        slot.given = Some((value, name));
    }
    Ok(())
}

fn describe(field: &Field) -> String {
    let syntax = &field.row.syntax;
    let list = |names: Vec<&str>| match names.len() {
        ..=16 => format!("one of {}{}", syntax.prefix, names.join(", ")),
        _ => format!("a name such as {}{}", syntax.prefix, names[1]),
    };
    match field.kind() {
        Kind::Flag => list(syntax.flag.to_vec()),
        Kind::Choice(names) => list(names.iter().map(|&(_, name)| name).collect()),
        Kind::Register if matches!(syntax.role, Role::Base(_)) => "an address".to_owned(),
        Kind::Register => "a register".to_owned(),
        Kind::Predicate | Kind::Condition => "a predicate".to_owned(),
        Kind::Constant => "a constant".to_owned(),
        Kind::Relative => "a label or an address".to_owned(),
        Kind::Unsigned | Kind::Signed | Kind::Float | Kind::Double | Kind::Halves => "a number".to_owned(),
    }
}

impl<'a> Line<'a, '_> {
    fn matching(&self, encoding: &Encoding, modifiers: &'a str) -> Result<u64, Miss<'a>> {
        let mut slots: Vec<_> = encoding.fields().map(|field| Slot { field, given: None }).collect();
        self.fill_modifiers(&mut slots, modifiers)
            .map_err(|error| Miss { progress: (Stage::Modifiers, error.at.as_ptr().addr(), false), error })?;
        self.fill_operands(&mut slots)?;

        let value = |slot: &Slot<'_>| slot.given.map(|(value, _)| value).or(slot.field.row.syntax.default);
        let values: Vec<_> = slots.iter().map(|slot| (slot.field, value(slot).unwrap_or(0))).collect();
        encoding.encode(&values).map_err(|index| {
            let name = slots[index].field.name();
            let error = match slots[index].given {
                Some((_, text)) => ParseError::new(
                    text,
                    format!("{} cannot encode {} as its {name}", encoding.mnemonic(), quote(text)),
                ),
                None => {
                    ParseError::new(self.text, format!("{} has no such form without its {name}", encoding.mnemonic()))
                }
            };
            Miss { error, progress: (Stage::Encoding, index, false) }
        })
    }

    fn fill_modifiers(&self, slots: &mut [Slot<'a>], modifiers: &'a str) -> Parsed<'a, ()> {
        fill_names(slots, Role::Modifier, modifiers.split('.').skip(1))?;
        let lacking = |slot: &&Slot<'_>| slot.given.is_none() && slot.field.row.syntax.default.is_none();
        match slots.iter().filter(|slot| slot.role() == Role::Modifier).find(lacking) {
            Some(slot) => {
                Err(ParseError::new(end_of(modifiers), format!("a modifier is missing: {}", describe(&slot.field))))
            }
            None => Ok(()),
        }
    }

    fn fill_operands(&self, slots: &mut [Slot<'a>]) -> Result<(), Miss<'a>> {
        let mut next = 0;
        let mut skipped = None;
        let miss = |error, next, shaped| Miss { error, progress: (Stage::Operands, next, shaped) };
        for group in slots.chunk_by_mut(|_, slot| !slot.starts_operand()).filter(|group| group[0].starts_operand()) {
            let field = group[0].field;
            let operands = &self.operands[next..];
            match self.operand_value(&field, operands) {
                Ok((value, address, count)) => {
                    group[0].given = Some((value, operands[0].text));
                    decorate(&mut group[1..], &operands[..count], address).map_err(|error| miss(error, next, true))?;
                    (next, skipped) = (next + count, None);
                }
                Err(error) if field.row.syntax.default.is_some() => skipped = Some(error),
                Err(error) => {
                    let shaped = operands.first().is_some_and(|operand| has_shape(operand, field.kind()));
                    return Err(miss(error, next, shaped));
                }
            }
        }
        match self.operands.get(next) {
            Some(extra) => {
                Err(miss(skipped.unwrap_or_else(|| ParseError::expected("no more operands", extra.text)), next, false))
            }
            None => Ok(()),
        }
    }

    /// The field's value, the address if it is one, and the number of operands used.
    fn operand_value(&self, field: &Field, operands: &[Operand<'a>]) -> Parsed<'a, (u32, Address, usize)> {
        let operand = operands.first().ok_or_else(|| ParseError::expected(&describe(field), end_of(self.text)))?;
        if let Role::Base(space) = field.row.syntax.role {
            let address = operand.address(space, self.labels)?;
            return Ok((address.base.unwrap_or(Reg::ZERO.0.into()), address, 1));
        }
        let text = operand.core;
        let or_wrong = |value: Option<u32>| value.ok_or_else(|| ParseError::expected(&describe(field), text));
        let value = match field.kind() {
            Kind::Flag | Kind::Choice(_) => or_wrong(named_value(field, text))?,
            Kind::Register => or_wrong(literal::register(text))?,
            Kind::Predicate => or_wrong(literal::predicate(text))?,
            Kind::Condition => or_wrong(literal::condition(text))?,
            Kind::Unsigned | Kind::Signed => literal::integer(text, self.labels)?,
            Kind::Float => literal::float(text)?,
            Kind::Double => literal::double(text)?,
            Kind::Halves => {
                let high = literal::half(text)?;
                let low = literal::half(operands.get(1).map_or(end_of(self.text), |low| low.core))?;
                return Ok((high << 16 | low, Address::default(), 2));
            }
            Kind::Constant => match operand.address("c", self.labels)? {
                Address { slot: slot @ ..32, base: None, offset: offset @ ..0x1_0000 } => slot << 16 | offset,
                _ => {
                    return Err(ParseError::expected(
                        "a slot below 32 and an offset below 0x10000, with no register",
                        text,
                    ));
                }
            },
            Kind::Relative => {
                let target = literal::integer(text, self.labels)?;
                let is_offset = field.row.syntax.raw_offset && is_plain_number(text);
                if is_offset { target } else { target.wrapping_sub(self.address).wrapping_sub(8) }
            }
        };
        Ok((value, Address::default(), 1))
    }
}

fn is_plain_number(text: &str) -> bool {
    literal::integer(text, &Labels::new()).is_ok()
}

/// Whether the operand looks meant for a field of this kind, though it is wrong.
fn has_shape(operand: &Operand<'_>, kind: Kind) -> bool {
    match kind {
        Kind::Constant => operand.core.contains('['),
        Kind::Register => operand.core.starts_with(['R', 'r']),
        _ => !operand.core.contains('[') && !operand.core.starts_with(['R', 'r']),
    }
}

/// Gives an operand's signs, suffixes and parts of an address to the fields that follow its own.
fn decorate<'a>(slots: &mut [Slot<'a>], operands: &[Operand<'a>], address: Address) -> Parsed<'a, ()> {
    for operand in operands {
        let parts = [
            (Role::Negate, operand.negated.into(), "be negated"),
            (Role::Absolute, operand.absolute.into(), "take an absolute value"),
            (Role::Invert, operand.inverted.into(), "be inverted"),
            (Role::Slot, address.slot, "have a slot"),
            (Role::Offset, address.offset, "have an offset"),
        ];
        for (role, value, action) in parts.into_iter().filter(|&(_, value, _)| value != 0) {
            let slot = slots.iter_mut().find(|slot| slot.role() == role);
            slot.ok_or_else(|| ParseError::new(operand.text, format!("this operand cannot {action}")))?.given =
                Some((value, operand.text));
        }
        fill_names(slots, Role::Suffix, operand.suffixes.iter().copied())?;
    }
    Ok(())
}
