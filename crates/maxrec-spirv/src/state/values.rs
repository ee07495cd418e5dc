//! The ids of the IR's values.

use maxrec_ir::{Function, Value};

use crate::module::Id;
use crate::ty::Ty;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    /// The id in the value's own type. Literals and vectors of words have none.
    pub(crate) id: Id,
    /// The ids as an unsigned integer and as a float that are valid here, or 0.
    pub(crate) views: [Id; 2],
    pub(crate) ty: Ty,
}

#[derive(Debug, Default)]
pub(crate) struct Values {
    pub(crate) slots: Vec<Slot>,
    /// The casts made in the open arms, each with its view.
    pub(crate) casts: Vec<(Value, usize)>,
    /// Where the first block of a portable module starts.
    pub(crate) entry: usize,
    /// With relaxed floats: whether an invariant position depends on each value, and the work list that finds that.
    pub(crate) precise: Vec<bool>,
    pub(crate) pending: Vec<Value>,
}

impl Values {
    pub(crate) fn reset(&mut self, function: &Function) {
        self.slots.clear();
        self.slots.resize(function.value_count(), Slot::default());
        self.casts.clear();
    }

    /// Forgets the casts after the first `count`, which do not dominate what follows.
    pub(crate) fn forget_casts(&mut self, count: usize) {
        for (value, view) in self.casts.drain(count..) {
            self.slots[value.index()].views[view] = 0;
        }
    }
}
