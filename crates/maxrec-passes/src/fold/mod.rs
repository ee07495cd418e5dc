//! Folding: what one instruction can be replaced with, given the definitions of its operands.

pub(crate) mod constant;
mod idiom;
pub(crate) mod level;
pub(crate) mod notation;
pub(crate) mod rules;
#[cfg(test)]
mod tests;
pub(crate) mod walk;
