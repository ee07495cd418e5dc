//! One instruction, drawn field by field from the table.

use maxrec_isa::{Encoding, Field, Instruction, Kind, Opcode, Pred, Reg, decode, disassemble_word};

use super::forms::{Group, encoding_left_out, left_out};
use super::generator::Generator;
use super::program::{DATA_PREDICATES, DATA_REGISTERS, DATA_SLOTS, Part, Statement, text};
use super::values::Number;

const GUARD_SHIFT: u32 = 16;
const TRUE: u32 = Pred::TRUE.0 as u32;
const ZERO: u32 = Reg::ZERO.0 as u32;

/// A word whose fields can be read and changed by name.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    pub(super) encoding: Encoding,
    word: u64,
}

impl Draft {
    fn field(self, name: &str) -> Option<Field> {
        self.encoding.fields().find(|field| field.name() == name)
    }

    pub(super) fn get(self, name: &str) -> Option<u32> {
        self.field(name).map(|field| field.read(self.word))
    }

    pub(super) fn is_register(self, name: &str) -> bool {
        self.field(name).is_some_and(|field| field.kind() == Kind::Register)
    }

    /// The name of a choice's value.
    pub(super) fn choice(self, name: &str) -> Option<&'static str> {
        let Kind::Choice(names) = self.field(name)?.kind() else { return None };
        names.iter().find(|&&(value, _)| Some(value) == self.get(name)).map(|&(_, name)| name)
    }

    /// Changes nothing if there is no such field, or it cannot hold the value.
    pub(super) fn set(&mut self, name: &str, value: u32) {
        self.word = self.field(name).and_then(|field| field.write(self.word, value)).unwrap_or(self.word);
    }

    pub(super) fn set_guard(&mut self, condition: u32) {
        if self.encoding.opcode().has_guard() {
            self.word = self.word & !(15 << GUARD_SHIFT) | u64::from(condition) << GUARD_SHIFT;
        }
    }

    pub(super) fn instruction(self) -> Instruction {
        decode(self.word).expect("a draft keeps its encoding's pattern")
    }

    pub(super) fn text(self) -> Part {
        Part::Text(disassemble_word(self.word, 8))
    }

    fn is_reserved(self, field: Field) -> bool {
        matches!(field.kind(), Kind::Choice(_)) && self.choice(field.name()).is_none()
    }

    /// How many registers an operand has, and so what its number must be a multiple of.
    fn registers(self, operand: &str) -> u32 {
        let is_64_bit = |name| self.choice(name).is_some_and(|name| name.ends_with("64"));
        let packed = operand == "data" && self.choice("cas_operands") == Some("PACKED");
        match (Group::of(self.encoding.opcode()), operand) {
            (Group::Double, _) => 2,
            (Group::Conversion, "dest") => 1 + u32::from(is_64_bit("dest_type")),
            (Group::Conversion, _) => 1 + u32::from(is_64_bit("source_type")),
            (Group::Memory, _) => self.bytes().div_ceil(4) << u32::from(packed),
            _ => 1,
        }
    }

    /// The bytes of a memory access.
    pub(super) fn bytes(self) -> u32 {
        let name = self.choice("size").or(self.choice("data_type")).unwrap_or("32");
        name.trim_start_matches(char::is_alphabetic).parse().map_or(4, |bits: u32| bits / 8)
    }

    /// What its sources are read as.
    pub(super) fn reads(self) -> Number {
        self.number("source_type")
    }

    fn number(self, type_field: &str) -> Number {
        let name = self.choice(type_field).or(self.choice("data_type"));
        match (Group::of(self.encoding.opcode()), name) {
            (Group::Single, _) | (_, Some("F32")) => Number::Single,
            (Group::Double, _) | (_, Some("F64")) => Number::Double,
            (Group::Halves, _) | (_, Some("F16" | "F16x2")) => Number::Halves,
            (Group::Function, _) => Number::Ordinary,
            _ => Number::Integer,
        }
    }
}

/// Whether a modifier has no value that is more usual than the others.
fn is_required(field: Field) -> bool {
    let name = field.name();
    name.contains("type") || ["compare", "op", "test", "function", "size", "register", "combine"].contains(&name)
}

impl Generator {
    pub(super) fn encoding_of(&mut self, opcode: Opcode) -> Encoding {
        let encodings: Vec<_> = opcode.encodings().filter(|&it| encoding_left_out(it).is_none()).collect();
        self.pick(&encodings)
    }

    pub(super) fn encoding_in(&mut self, group: Group) -> Encoding {
        let opcode = self.pick(&group.opcodes().collect::<Vec<_>>());
        self.encoding_of(opcode)
    }

    /// An instruction with random modifiers, and with no operands yet.
    pub(super) fn modifiers(&mut self, encoding: Encoding) -> Draft {
        // Compilers use few modifiers, and the translator has short ways for that.
        let rarity = self.pick(&[1, 2, 6]);
        loop {
            let mut draft = Draft { encoding, word: encoding.pattern() };
            for field in encoding
                .fields()
                .filter(|field| field.is_modifier() || matches!(field.kind(), Kind::Flag | Kind::Choice(_)))
            {
                let free = field.mask() & !encoding.mask();
                let mut draws = free != 0 && (is_required(field) || self.one_in(rarity) || draft.is_reserved(field));
                while draws {
                    draft.word = draft.word & !free | self.rng.u64(..) & free;
                    draws = draft.is_reserved(field);
                }
            }
            if !encoding.fields().any(|field| draft.is_reserved(field)) && left_out(draft.instruction()).is_none() {
                return draft;
            }
        }
    }

    /// Fills in the operands and the guard, and notes what is written.
    pub(super) fn operands(&mut self, mut draft: Draft) -> Draft {
        let mut written = self.last_written;
        for field in draft.encoding.fields().filter(|field| !field.is_modifier()) {
            let (name, count) = (field.name(), draft.registers(field.name()));
            let value = match field.kind() {
                Kind::Flag | Kind::Choice(_) => continue,
                Kind::Register if self.one_in(16) && self.data != Number::Ordinary => ZERO,
                Kind::Register if name == "dest" => {
                    written = self.destination(count);
                    written
                }
                Kind::Register if self.one_in(3) => self.last_written & !(count - 1),
                Kind::Register => self.register() & !(count - 1),
                Kind::Predicate if self.one_in(4) => TRUE,
                Kind::Predicate => {
                    let predicate = self.rng.u32(0..DATA_PREDICATES);
                    self.written_predicates |= 1 << predicate;
                    predicate
                }
                Kind::Condition => self.condition(),
                Kind::Constant => {
                    let step = if self.one_in(16) { 4 } else { 4 * count };
                    (self.pick(&DATA_SLOTS) << 16) | (self.rng.u32(0..8) * step)
                }
                _ if name == "lanes" && !self.one_in(8) => 15,
                _ => self.immediate(field, draft),
            };
            draft.word = field.write(draft.word, value).expect("the field holds the value");
        }
        self.last_written = written;
        if draft.encoding.opcode() == Opcode::R2p {
            self.written_predicates |= (1 << DATA_PREDICATES) - 1;
        }
        self.writes_cc |= draft.get("cc") == Some(1) || draft.encoding.opcode() == Opcode::R2p;
        let guard = if self.one_in(5) { self.condition() } else { TRUE };
        draft.set_guard(guard);
        draft
    }

    fn immediate(&mut self, field: Field, draft: Draft) -> u32 {
        let (kind, fitted): (_, &[u32]) = match field.kind() {
            Kind::Float | Kind::Double | Kind::Halves => (draft.reads(), &[u32::MAX, 0xffff_f000, 0xffc0_ffc0]),
            _ => (Number::Integer, &[u32::MAX]),
        };
        let value = kind.word(&mut self.rng);
        let fitting = fitted.iter().map(|mask| value & mask).find(|&value| field.write(0, value).is_some());
        fitting.unwrap_or_else(|| field.read(self.rng.u64(..)))
    }

    /// An instruction that touches only registers. Most NaNs that it computes are then given fixed bits.
    pub(super) fn arithmetic(&mut self, draft: Draft) -> Statement {
        let draft = self.operands(draft);
        let mut statement = vec![draft.text()];
        if let Some(dest) = draft.get("dest").filter(|&dest| dest != ZERO && !self.one_in(4)) {
            let high = dest + 1;
            match draft.number("dest_type") {
                _ if draft.get("compare").is_some() => {}
                Number::Single => {
                    statement.push(text!("FSETP.NAN P5, R{dest}, R{dest}; SEL R{dest}, R{dest}, -2, !P5"))
                }
                Number::Double => statement.push(text!(
                    "DSETP.NAN P5, R{dest}, R{dest}; SEL R{dest}, R{dest}, 0, !P5; SEL R{high}, R{high}, -2, !P5"
                )),
                _ => {}
            }
        }
        statement
    }

    pub(super) fn register(&mut self) -> u32 {
        self.rng.u32(0..DATA_REGISTERS)
    }

    /// The first of `count` registers to write, which seldom hold an earlier result.
    pub(super) fn destination(&mut self, count: u32) -> u32 {
        let candidates = [0; 3].map(|_| self.register() & !(count - 1));
        let first =
            candidates.into_iter().find(|first| self.written_registers >> first & 1 == 0).unwrap_or(candidates[0]);
        self.written_registers |= ((1 << count) - 1) << first;
        first
    }

    /// A predicate and a negation, as the bits of a guard.
    pub(super) fn condition(&mut self) -> u32 {
        let predicate = if self.one_in(4) { TRUE } else { self.rng.u32(0..DATA_PREDICATES) };
        predicate | u32::from(self.one_in(3)) << 3
    }
}
