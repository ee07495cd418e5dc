//! The text form.
//!
//! ```text
//! .stage "fragment"
//! .interface.targets 15
//! %0 = input [frag_coord.0] ; 0x8
//! %1 = fmul %0, 0x3f000000 [flush]
//! store_output %1 [target0.0]
//! ret
//! ```
//!
//! A line with a dot gives a field of the [`Program`](crate::Program) that differs from its default, as JSON. An
//! instruction has its result, its name, its operands, its immediate in brackets and, where that changes, its Maxwell
//! address after a semicolon. An operand is a result, a literal, `true`, `false`, or `_` if it is absent.

mod immediate;
mod parse;
mod print;

pub use parse::ParseError;
