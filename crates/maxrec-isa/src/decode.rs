//! From a word to its family and form, by one look-up.

use crate::table::FAMILIES;
use crate::{Condition, Form, Opcode};

/// The number of top bits that tell all forms apart.
pub const KEY_BITS: u32 = 13;
/// The lowest bit of the guard.
pub(crate) const GUARD_SHIFT: u32 = 16;

static FORMS: [Option<(Opcode, Form)>; 1 << KEY_BITS] = {
    let mut table = [None; 1 << KEY_BITS];
    let mut family = 0;
    while family < FAMILIES.len() {
        let mut index = 0;
        while index < FAMILIES[family].forms.len() {
            let row = &FAMILIES[family].forms[index];
            let free = (!row.mask >> (16 - KEY_BITS)) as usize;
            let mut subset = free;
            loop {
                let key = (row.pattern >> (16 - KEY_BITS)) as usize | subset;
                assert!(table[key].is_none(), "two forms share an encoding");
                table[key] = Some((Opcode::ALL[family], row.form));
                if subset == 0 {
                    break;
                }
                subset = (subset - 1) & free;
            }
            index += 1;
        }
        family += 1;
    }
    table
};

/// A word whose family is known. Read its fields through a view in [`ops`](crate::ops).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    word: u64,
    opcode: Opcode,
    form: Form,
}

/// Finds a word's family. Its other fields are not checked, so they may hold reserved values.
#[inline]
pub const fn decode(word: u64) -> Option<Instruction> {
    let Some((opcode, form)) = FORMS[(word >> (64 - KEY_BITS)) as usize] else { return None };
    Some(Instruction { word, opcode, form })
}

impl Instruction {
    /// The 64 bits.
    #[inline]
    pub const fn word(self) -> u64 {
        self.word
    }

    /// The family.
    #[inline]
    pub const fn opcode(self) -> Opcode {
        self.opcode
    }

    /// The encoding within the family.
    #[inline]
    pub const fn form(self) -> Form {
        self.form
    }

    /// Calls `read` from a place of its own for each common form. Where it is inlined, fields then cost no test of the form.
    #[inline(always)]
    pub fn by_form(self, read: impl FnOnce(Self)) {
        match self.form {
            Form::Reg => read(Self { form: Form::Reg, ..self }),
            Form::Imm => read(Self { form: Form::Imm, ..self }),
            _ => read(self),
        }
    }

    /// The condition under which a lane runs the instruction.
    #[inline]
    pub const fn guard(self) -> Condition {
        match Condition::from_bits((self.word >> GUARD_SHIFT) as u32) {
            Condition::ALWAYS => Condition::ALWAYS,
            guard => {
                std::hint::cold_path();
                if self.opcode.has_guard() { guard } else { Condition::ALWAYS }
            }
        }
    }
}
