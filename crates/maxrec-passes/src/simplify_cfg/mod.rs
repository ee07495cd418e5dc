//! Simplifies control flow: branches on literals, unreachable code, empty constructs and trivial phis.
//!
//! A scan plans what becomes of each construct. If there is something to do, one walk does it and folds as it goes, so
//! that a phi which has become a literal decides later branches at once. What only the end of a loop reveals takes
//! another iteration.

mod empty;
mod plan;
pub(crate) mod run;
mod walk;
