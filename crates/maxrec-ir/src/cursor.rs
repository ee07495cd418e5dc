//! The plain way to change a function: a walk that inserts, replaces and removes instructions.

use std::ops::{Deref, DerefMut};

use crate::{Function, Traits, Value};

/// A position in the walk of [`Function::edit`]. It dereferences to the function, whose [`Build`](crate::Build) methods
/// insert before the instruction that is being visited.
#[derive(Debug)]
pub struct Cursor<'a> {
    function: &'a mut Function,
    value: Value,
    /// The instruction has neither been placed nor removed.
    is_pending: bool,
    replacement: &'a mut Value,
}

impl Cursor<'_> {
    /// From now on, inserts after the instruction.
    pub fn after(&mut self) -> &mut Self {
        if std::mem::take(&mut self.is_pending) {
            self.function.body_mut().push(self.value);
        }
        self
    }

    /// Gives the instruction's users another value. What this walk inserts is not affected.
    pub fn replace_uses(&mut self, new: Value) {
        *self.replacement = new;
    }

    /// Leaves the instruction out, unless [`after`](Self::after) has placed it.
    pub fn remove(&mut self) {
        self.is_pending = false;
    }
}

impl Deref for Cursor<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.function
    }
}

impl DerefMut for Cursor<'_> {
    fn deref_mut(&mut self) -> &mut Function {
        self.function
    }
}

impl Function {
    /// Visits each instruction in order. What is inserted gets the Maxwell address of the one that is being visited.
    ///
    /// ```
    /// use maxrec_ir::{Build, FloatMode, Function, IoSlot, Op};
    ///
    /// let mut function = Function::default();
    /// let slot = IoSlot::target(0, 0);
    /// let angle = function.input(None, slot);
    /// let sine = function.fsin(angle);
    /// let store = function.store_output(sine, slot);
    /// function.ret();
    ///
    /// // Halves every sine.
    /// function.edit(|at, value| {
    ///     if at[value].op == Op::FSin {
    ///         let half = at.after().fmul(value, 0.5, FloatMode::FLUSH);
    ///         at.replace_uses(half);
    ///     }
    /// });
    /// assert_eq!(function[function[store].args[0]].op, Op::FMul);
    /// assert_eq!(maxrec_ir::verify(&function), Ok(()));
    /// ```
    pub fn edit(&mut self, mut visit: impl FnMut(&mut Cursor, Value)) {
        let mut old_body = Vec::new();
        self.take_body(&mut old_body, Traits::empty());
        // An instruction has none until it is visited.
        let mut replacements = vec![Value::NONE; self.value_count()];
        // The operands that are not visited yet, such as those on a loop's back edges.
        let mut ahead = Vec::new();
        for value in old_body {
            let is_phi = self[value].op.is_phi();
            for (index, operand) in self.operands_mut(value).iter_mut().enumerate() {
                match replacements.get(operand.index()).and_then(|replacement| replacement.present()) {
                    Some(replacement) => *operand = replacement,
                    None if is_phi => ahead.push((value, index)),
                    None => {}
                }
            }
            self.address = self[value].address;
            let mut replacement = value;
            let mut cursor = Cursor { function: self, value, is_pending: true, replacement: &mut replacement };
            visit(&mut cursor, value);
            cursor.after();
            replacements[value.index()] = replacement;
        }
        for (phi, index) in ahead {
            if let Some(operand) = self.operands_mut(phi).get_mut(index) {
                *operand = replacements.get(operand.index()).and_then(|it| it.present()).unwrap_or(*operand);
            }
        }
    }
}
