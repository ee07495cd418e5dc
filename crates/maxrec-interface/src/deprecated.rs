//! The names that earlier releases used. Each stays for good.

#[doc(hidden)]
#[deprecated(note = "use `Workarounds`")]
pub type Faults = crate::Workarounds;

// An alias of a type would not let its variants be imported.
#[doc(hidden)]
#[deprecated(note = "use `ConservativeDepth`")]
pub use crate::state::ConservativeDepth as DepthPromise;
