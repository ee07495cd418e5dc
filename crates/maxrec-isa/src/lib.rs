//! The Maxwell (SM 5.x) instruction set, stated once in a table from which all else derives.
//!
//! [`decode`] finds a word's family, and the family's view in [`ops`] reads its fields in any form.
//!
//! ```
//! use maxrec_isa::{Opcode, Reg, Source, decode, ops};
//!
//! let instruction = decode(0x4c58_000c_0047_0100).unwrap();
//! assert_eq!(instruction.opcode(), Opcode::Fadd);
//! let fadd = ops::Fadd::from(instruction);
//! assert_eq!((fadd.a(), fadd.b()), (Reg(1), Source::Constant { slot: 3, offset: 0x10 }));
//! ```
//!
//! [`assemble`] and [`disassemble`] turn whole programs to text and back, [`Header`] reads the program header, and
//! [`Opcode::encodings`] describes the table at run time.

mod decode;
mod describe;
mod form;
mod header;
mod instruction;
mod layout;
pub mod modifiers;
mod opcode;
mod operand;
pub mod schedule;
mod table;
mod text;

#[doc(hidden)]
pub use decode::KEY_BITS;
pub use decode::decode;
pub use describe::{Encoding, Field};
pub use form::Form;
pub use header::{FragmentInputs, Header};
pub use instruction::Instruction;
pub use layout::Kind;
pub use opcode::Opcode;
pub use operand::{Condition, Pred, Reg, Source, Target};
pub use text::{Listing, SyntaxError, assemble, assemble_for_gpu, assemble_word, disassemble, disassemble_word};

pub mod ops {
    //! A typed view of each family. A field that a form lacks reads as its neutral value.
    //!
    //! Names are shared: `dest` and `dest_pred` are written; `a`, `b`, `c`, `data` and `condition` are read; `cc`
    //! writes the condition codes and `x` reads them; `sat` saturates; `ftz` flushes denormals.

    pub use crate::table::{
        float::*, flow::*, graphics::*, half::*, integer::*, memory::*, moves::*, texture::*, video::*,
    };
}
