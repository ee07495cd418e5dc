//! maxrec's passes over the IR.
//!
//! [`Passes`] is one pipeline of named passes. Each takes a function that verifies and leaves one that does, and reads
//! the request, the guest and the profile through a [`Context`](maxrec_interface::Context), which makes the record.
//!
//! ```
//! use maxrec_interface::{Context, Profile, Request, Snapshot};
//! use maxrec_ir::Function;
//! use maxrec_passes::Passes;
//!
//! let mut function: Function = "
//!     %sum = iadd 2, 3
//!     store_output %sum [generic0.0]
//!     ret".parse()?;
//! let (request, guest, profile) = (Request::default(), Snapshot::default(), Profile::desktop());
//! Passes::new().run_range("fold", "fold", &mut function, &Context::new(&request, &guest, &profile))?;
//! assert_eq!(function.to_string(), "store_output 5 [generic0.0]\nret\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod choice;
mod conditions;
mod dead_code;
mod emulate;
mod float_range;
mod fold;
mod info;
mod interlock;
mod io_access;

mod layer;
mod loop_budget;
mod lower;
mod methods;
mod nested;
mod own_access;
mod passes;
mod pipeline;
mod quad;
mod rewrite;

mod simplify_cfg;
mod spread;
mod ssa;
mod state;
mod structure;
mod trace;
mod value_numbering;
mod wide;
mod xmad;

#[doc(hidden)]
pub use emulate::helper::build_emulation_helper;
pub use fold::level::Folding;
pub use layer::build_layer_stage;
pub use methods::write_layer_stage;
#[doc(hidden)]
pub use passes::verify;
pub use passes::{Pass, Passes};
