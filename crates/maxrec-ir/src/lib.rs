//! maxrec's intermediate representation.
//!
//! A [`Function`] is an arena of small instructions and a body that lists them in order. An instruction is named by
//! the [`Value`] that it yields. [`Op`] comes from one table, which also gives the methods of [`Build`].
//!
//! The lifter writes *labelled blocks* that jump to each other and pass values through variables. Structuring turns
//! those into nested *constructs*, and the SSA pass removes the variables. [`verify`] accepts each of these forms.
//!
//! Registers have no type, so neither have 32-bit values: an integer may stand where a float is wanted, and the
//! emitter adds the bitcast.
//!
//! ```
//! use maxrec_interface::Stage;
//! use maxrec_ir::{Build, Builtin, FloatMode, Function, IoSlot, verify};
//!
//! let mut function = Function::new(Stage::Fragment);
//! let x = function.input(None, IoSlot::builtin(Builtin::FragCoord, 0));
//! let half = function.fmul(x, 0.5, FloatMode::FLUSH);
//! function.store_output(half, IoSlot::target(0, 0));
//! function.ret();
//! assert_eq!(verify(&function), Ok(()));
//! ```
//!
//! The `text` feature adds `Display` and `FromStr` to [`Function`].

mod access;
mod cursor;
mod deprecated;
mod function;
mod immediate;
mod io;
mod known_bits;
mod notation;
mod op;
mod operand;
mod program;
mod renamed;
mod row;
mod table;
#[cfg(feature = "text")]
mod text;
mod value;
mod varying;
mod verify;
mod work;

pub use access::{Array, Space, View, Width};
pub use cursor::Cursor;
#[doc(hidden)]
pub use deprecated::*;
pub use function::{Function, Inst};
pub use immediate::{
    AtomicOp, Bits, Field, FloatMode, HalfOp, Immediate, Lookup, PrivateVariable, Rounding, Scope, ShuffleMode, Table,
    Variable, XmadMode,
};
pub use io::{Builtin, IoSlot, Location};
pub use op::TextureOperands;
pub use program::Program;
pub use row::{Traits, Type};
pub use table::{Build, Op, Operand};
#[cfg(feature = "text")]
pub use text::ParseError;
pub use value::Value;
pub use verify::{VerifyError, verify};
// What only maxrec's own stages need.
#[doc(hidden)]
pub use {
    io::Shape,
    known_bits::{possible_bits, upper_bound},
    work::Work,
};
