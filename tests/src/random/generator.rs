//! What the generator knows of the program that it is drawing from the instruction table.

use fastrand::Rng;

use super::values::Number;

#[derive(Clone)]
pub(super) struct Generator {
    pub(super) rng: Rng,
    /// What the inputs are.
    pub(super) data: Number,
    /// A bit for each that has a result to store.
    pub(super) written_registers: u32,
    pub(super) written_predicates: u32,
    pub(super) writes_cc: bool,
    pub(super) last_written: u32,
    pub(super) uses_shared: bool,
    pub(super) uses_local: bool,
    pub(super) labels: u32,
    /// The flow constructs that may still be made.
    pub(super) constructs: u32,
    /// The pops that have an entry on the control stack.
    pub(super) pops: Vec<&'static str>,
}

impl Generator {
    pub(super) fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(0..odds) == 0
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(0..choices.len())]
    }
}
