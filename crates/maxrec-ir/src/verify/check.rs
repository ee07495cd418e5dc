//! The outcome of one check.

pub(super) type Check = Result<(), &'static str>;

pub(super) fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}
