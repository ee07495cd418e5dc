//! A decoded word.

use crate::{Condition, Form, Opcode};

/// The lowest bit of the guard.
pub(crate) const GUARD_SHIFT: u32 = 16;

/// A word whose family is known. Read its fields through a view in [`ops`](crate::ops).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    word: u64,
    opcode: Opcode,
    form: Form,
}

impl Instruction {
    #[inline]
    pub(crate) const fn new(word: u64, opcode: Opcode, form: Form) -> Self {
        Self { word, opcode, form }
    }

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
