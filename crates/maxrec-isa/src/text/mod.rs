//! Assembly text. The project's `docs/assembly.md` describes it.

mod directives;
mod instruction;
mod listing;
mod literal;
mod operand;
mod print;
mod program;
mod source;

pub use instruction::assemble_word;
pub use listing::Listing;
pub use print::disassemble_word;
pub use program::{assemble, disassemble};
pub use source::SyntaxError;
