//! The table of every form and field. See [`notation`] for how to read it.

pub(crate) mod float;
pub(crate) mod flow;
pub(crate) mod graphics;
pub(crate) mod half;
pub(crate) mod integer;
pub(crate) mod memory;
pub(crate) mod moves;
pub(crate) mod notation;
pub(crate) mod texture;
pub(crate) mod video;

use notation::Family;

use crate::opcode::{Opcode, with_opcodes};
use crate::ops;

macro_rules! rows {
    ($($group:ident: $($name:ident)*;)*) => {
        const NAMES: &[&str] = &[$($(ops::$name::FAMILY.name,)*)*];
        pub(crate) static FAMILIES: [Family; Opcode::ALL.len()] = [$($(ops::$name::FAMILY,)*)*];
    };
}

with_opcodes!(rows);

impl Opcode {
    /// The family's mnemonic, such as `FADD`.
    pub const fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

impl ops::Ldc {
    /// What is added to the register. Without one, it is unsigned and reaches the whole buffer.
    #[doc(hidden)]
    #[inline]
    pub fn displacement(self) -> u32 {
        self.offset().cast_unsigned() & if self.a().is_zero() { 0xffff } else { u32::MAX }
    }
}
