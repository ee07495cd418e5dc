//! Assembly text. The project's `docs/assembly.md` describes it.

mod directives;
mod disassembly;
mod header_check;
mod instruction;
mod listing;
mod literal;
mod operand;
mod print;
mod program;
mod source;

pub use disassembly::disassemble;
pub use instruction::assemble_word;
pub use listing::Listing;
pub use print::disassemble_word;
pub use program::{assemble, assemble_for_gpu};
pub use source::SyntaxError;
