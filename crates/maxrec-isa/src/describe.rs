//! The table at run time, for tools that walk every form and field.

use crate::instruction::GUARD_SHIFT;
use crate::layout::{Layout, Literal, SHORT_SELECTOR};
use crate::table::FAMILIES;
use crate::table::notation::{FieldRow, FormRow, Role};
use crate::{Form, Instruction, Kind, Opcode};

/// One way to encode a family: a form, with a choice for each bit that switches the layout of a field.
///
/// ```
/// use maxrec_isa::{Opcode, decode};
///
/// let encoding = Opcode::Popc.encodings().next().unwrap();
/// let word = encoding.fields().try_fold(encoding.pattern(), |word, field| field.write(word, 1)).unwrap();
/// assert_eq!(decode(word).unwrap().to_string(), "@P0 POPC R1, ~R1;");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    opcode: Opcode,
    row: &'static FormRow,
    /// The switches that are set.
    chosen: u64,
}

/// A field as it is in one [`Encoding`].
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub(crate) row: &'static FieldRow,
    pub(crate) layout: Layout,
}

impl FieldRow {
    fn special(&self, form: Form) -> Option<Layout> {
        self.by_form.iter().find(|(forms, _)| forms.contains(&form)).map(|&(_, layout)| layout)
    }
}

impl Opcode {
    /// Whether it writes a general register, which its field `dest` names.
    #[doc(hidden)]
    pub fn has_dest(self) -> bool {
        FAMILIES[self as usize].fields.iter().any(|row| row.name == "dest")
    }

    /// Every encoding of the family.
    pub fn encodings(self) -> impl Iterator<Item = Encoding> {
        FAMILIES[self as usize].forms.iter().flat_map(move |row| {
            let first = Encoding { opcode: self, row, chosen: 0 };
            let switches = first.switches();
            std::iter::successors(Some(first), move |last| {
                let chosen = last.chosen.wrapping_sub(switches) & switches;
                (chosen != 0).then_some(Encoding { chosen, ..first })
            })
        })
    }
}

impl Instruction {
    /// The description of this instruction's encoding.
    pub fn encoding(self) -> Encoding {
        let forms = FAMILIES[self.opcode() as usize].forms;
        let row = forms.iter().find(|row| row.form == self.form()).unwrap_or(&forms[0]);
        let encoding = Encoding { opcode: self.opcode(), row, chosen: 0 };
        Encoding { chosen: self.word() & encoding.switches(), ..encoding }
    }
}

impl Encoding {
    /// The family.
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// The form.
    pub fn form(&self) -> Form {
        self.row.form
    }

    /// The mnemonic in text, such as `FADD32I`.
    pub fn mnemonic(&self) -> &'static str {
        self.row.mnemonic
    }

    /// The values of the bits in [`mask`](Self::mask).
    pub fn pattern(&self) -> u64 {
        u64::from(self.row.pattern) << 48 | self.chosen
    }

    /// The bits that identify the encoding.
    pub fn mask(&self) -> u64 {
        u64::from(self.row.mask) << 48 | self.switches()
    }

    /// The bits that neither identify the encoding nor belong to the guard or a field.
    pub fn unexplained(&self) -> u64 {
        let guard = if self.opcode.has_guard() { 15 << GUARD_SHIFT } else { 0 };
        !self.fields().fold(self.mask() | guard, |mask, field| mask | field.mask())
    }

    /// The fields that this encoding has, in the order of the text. The guard is not among them.
    pub fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        let (form, chosen) = (self.form(), self.chosen);
        FAMILIES[self.opcode as usize].fields.iter().filter_map(move |row| {
            let switched = || row.by_bit.iter().find(|&&(bit, _)| chosen >> bit & 1 != 0).map(|&(_, layout)| layout);
            match row.special(form).or_else(switched).unwrap_or(row.layout).in_form(form) {
                Layout::Absent(_) => None,
                layout => Some(Field { row, layout }),
            }
        })
    }

    fn switches(&self) -> u64 {
        let rows = FAMILIES[self.opcode as usize].fields.iter().filter(|row| row.special(self.form()).is_none());
        rows.flat_map(|row| row.by_bit).fold(0, |mask, &(bit, _)| mask | 1 << bit)
    }

    /// The word in which each of `fields` has its value, or the index of one that cannot.
    pub(crate) fn encode(&self, fields: &[(Field, u32)]) -> Result<u64, usize> {
        let mut word = self.pattern();
        for (index, &(field, value)) in fields.iter().enumerate() {
            // Fields that share bits choose them together.
            let agrees = |word: &u64| fields[..=index].iter().all(|(field, value)| field.read(*word) == *value);
            word = field
                .candidates(word, value)
                .filter(|word| word & self.mask() == self.pattern())
                .find(agrees)
                .ok_or(index)?;
        }
        Ok(word)
    }
}

impl Field {
    /// The name of its accessor. Those of the registers and predicates that are written start with `dest`.
    pub fn name(&self) -> &'static str {
        self.row.name
    }

    /// What its value stands for.
    pub fn kind(&self) -> Kind {
        match (self.layout, self.row.syntax.names) {
            (Layout::Constant(_), _) => Kind::Constant,
            (Layout::Immediate(_, Literal::Signed), _) => Kind::Signed,
            (Layout::Immediate(_, Literal::Unsigned), _) => Kind::Unsigned,
            (Layout::Immediate(_, Literal::Float), _) => Kind::Float,
            (Layout::Immediate(_, Literal::Double), _) => Kind::Double,
            (Layout::Immediate(_, Literal::Halves), _) => Kind::Halves,
            (_, Some(names)) => Kind::Choice(names),
            (_, None) => self.row.kind,
        }
    }

    /// Whether it modifies the instruction or an operand, and is no operand or part of an address itself.
    pub fn is_modifier(&self) -> bool {
        !matches!(self.row.syntax.role, Role::Operand | Role::Base(_) | Role::Offset | Role::Slot)
    }

    /// The bits that it occupies, which it may share with another field. None if the form implies its value.
    pub fn mask(&self) -> u64 {
        self.layout.mask()
    }

    /// Its value in a word, widened as its accessor does.
    pub fn read(&self, word: u64) -> u32 {
        self.layout.read(word)
    }

    /// `word` with this field set to `value`, if it can hold that.
    pub fn write(&self, word: u64, value: u32) -> Option<u64> {
        self.candidates(word, value).next()
    }

    /// Each way to give the field this value.
    fn candidates(self, word: u64, value: u32) -> impl Iterator<Item = u64> {
        let (bits, stored) = match self.layout {
            Layout::Bits(bits) | Layout::Constant(bits) | Layout::Immediate(bits, _) => (Some(bits), value..=value),
            Layout::Mapped(bits, _) => (Some(bits), 0..=bits.read(u64::MAX)),
            Layout::ShortMask => (Some(SHORT_SELECTOR), 0..=SHORT_SELECTOR.read(u64::MAX)),
            Layout::Absent(_) | Layout::Fixed(_) | Layout::Second(_) | Layout::Third => (None, 0..=0),
        };
        let words = stored.map(move |stored| word & !self.mask() | bits.map_or(0, |bits| bits.place(stored)));
        words.filter(move |&word| self.read(word) == value)
    }
}
